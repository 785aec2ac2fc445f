#pragma once

#include <cmath>

namespace jerboa::npc {

// A position, velocity or force on the ground plan, in the map's units.
struct Vec2 {
  float x = 0;
  float y = 0;

  bool operator==(const Vec2&) const = default;

  Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
  Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
  Vec2 operator-() const { return {-x, -y}; }
  Vec2 operator*(float factor) const { return {x * factor, y * factor}; }
  Vec2 operator/(float divisor) const { return {x / divisor, y / divisor}; }
  Vec2& operator+=(Vec2 other) { return *this = *this + other; }
};

inline float Dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
inline float LengthSquared(Vec2 v) { return Dot(v, v); }
inline float Length(Vec2 v) { return std::sqrt(LengthSquared(v)); }
inline float Distance(Vec2 a, Vec2 b) { return Length(a - b); }

// A quarter turn from x towards y.
inline Vec2 Perpendicular(Vec2 v) { return {-v.y, v.x}; }

// Of length 1; zero stays zero.
inline Vec2 Normalized(Vec2 v) {
  const float length = Length(v);
  return length > 0 ? v / length : Vec2{};
}

// Shortened, if need be, to `limit`.
inline Vec2 Clamped(Vec2 v, float limit) {
  return LengthSquared(v) > limit * limit ? v * (limit / Length(v)) : v;
}

}  // namespace jerboa::npc
