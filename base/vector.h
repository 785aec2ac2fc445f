#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>
#include <type_traits>

// Vectors of two or three floating-point numbers. The operations take any struct of just x, y and
// perhaps z, so they also serve the API's Point.

namespace jerboa {

template <class T, int kAxes>
struct Vector {
  static_assert(kAxes == 3);
  T x = 0, y = 0, z = 0;
  bool operator==(const Vector&) const = default;
};

template <class T>
struct Vector<T, 2> {
  T x = 0, y = 0;
  bool operator==(const Vector&) const = default;
};

template <class V>
concept Spatial = std::floating_point<decltype(V::x)> && sizeof(V) <= 3 * sizeof(V::y);

// The vector of combine(a, b, ...) on each axis.
template <class Combine, Spatial V, class... More>
V EachAxis(Combine combine, const V& first, const More&... more) {
  if constexpr (requires { first.z; }) {
    return {combine(first.x, more.x...), combine(first.y, more.y...), combine(first.z, more.z...)};
  } else {
    return {combine(first.x, more.x...), combine(first.y, more.y...)};
  }
}

template <Spatial V>
V operator+(const V& a, const V& b) {
  return EachAxis([](auto p, auto q) { return p + q; }, a, b);
}

template <Spatial V>
V operator-(const V& a, const V& b) {
  return EachAxis([](auto p, auto q) { return p - q; }, a, b);
}

template <Spatial V>
V operator*(const V& a, decltype(V::x) factor) {
  return EachAxis([factor](auto p) { return p * factor; }, a);
}

template <Spatial V>
auto Dot(const V& a, const std::type_identity_t<V>& b) {
  if constexpr (requires { a.z; }) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
  } else {
    return a.x * b.x + a.y * b.y;
  }
}

template <Spatial V>
auto Length(const V& a) {
  return std::sqrt(Dot(a, a));
}

template <Spatial V>
auto Distance(const V& a, const std::type_identity_t<V>& b) {
  return Length(b - a);
}

template <Spatial V>
V Lerp(const V& a, const V& b, decltype(V::x) share) {
  return a + (b - a) * share;
}

// A box along the axes, faces included. Empty until it is given a point.
template <Spatial V>
struct BoundsOf {
  static V Everywhere(int sign) {
    return EachAxis([&](auto p) { return sign * std::numeric_limits<decltype(p)>::infinity(); },
                    V{});
  }

  V min = Everywhere(1);
  V max = Everywhere(-1);

  bool operator==(const BoundsOf&) const = default;

  void Add(const V& point) {
    min = EachAxis([](auto p, auto q) { return std::min(p, q); }, min, point);
    max = EachAxis([](auto p, auto q) { return std::max(p, q); }, max, point);
  }
  BoundsOf Grown(const V& margin) const { return {min - margin, max + margin}; }
  V Clamp(const V& point) const {
    return EachAxis([](auto p, auto low, auto high) { return std::clamp(p, low, high); }, point,
                    min, max);
  }
  bool Meets(const BoundsOf& other) const {
    if constexpr (requires { min.z; }) {
      if (!(min.z <= other.max.z && max.z >= other.min.z)) return false;
    }
    return min.x <= other.max.x && max.x >= other.min.x && min.y <= other.max.y &&
           max.y >= other.min.y;
  }
  bool Contains(const V& point) const { return Meets({point, point}); }
};

}  // namespace jerboa
