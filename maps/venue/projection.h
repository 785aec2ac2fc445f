#pragma once

#include <cmath>
#include <numbers>

#include "maps/venue/plane.h"

namespace jerboa::indoor {

// Between a venue's own coordinates and metres east and north of a point in it. It is linear, so
// what is straight in the file is straight here.
class Projection {
 public:
  // For longitude and latitude on WGS 84.
  static Projection Geographic(Vec origin) {
    constexpr double kRadian = std::numbers::pi / 180;
    constexpr double kEquatorRadius = 6378137;
    constexpr double kSquaredEccentricity = 0.00669437999014;
    const double sine = std::sin(origin.y * kRadian);
    const double w = 1 - kSquaredEccentricity * sine * sine;
    const double degree = kRadian * kEquatorRadius / std::sqrt(w);
    return {origin,
            {degree * std::cos(origin.y * kRadian), degree * (1 - kSquaredEccentricity) / w},
            true};
  }

  // For a file that is already in metres.
  Projection() = default;

  bool geographic() const { return geographic_; }

  Vec ToMetres(Vec own) const {
    return {Wrap(own.x - origin_.x) * scale_.x, (own.y - origin_.y) * scale_.y};
  }
  Vec FromMetres(Vec metres) const {
    return {Wrap(origin_.x + metres.x / scale_.x), origin_.y + metres.y / scale_.y};
  }

 private:
  Projection(Vec origin, Vec scale, bool geographic)
      : origin_(origin), scale_(scale), geographic_(geographic) {}

  double Wrap(double x) const {
    return geographic_ && std::abs(x) > 180 && std::abs(x) <= 360 ? x - std::copysign(360, x) : x;
  }

  Vec origin_;
  Vec scale_{1, 1};
  bool geographic_ = false;
};

}  // namespace jerboa::indoor
