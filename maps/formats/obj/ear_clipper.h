#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "maps/formats/obj/level.h"

namespace jerboa::navmesh {

// Cuts a face into triangles by ear clipping, as a fan would pave over the notch of an L-shaped
// floor. On a convex face the two are the same.
class EarClipper {
 public:
  // `face` holds indices into `points`, and is used up.
  EarClipper(std::span<const Point> points, std::vector<uint32_t>& face)
      : points_(points), face_(face) {}

  void AppendTo(std::vector<Level::Triangle>& triangles, uint8_t terrain) && {
    Vec normal;
    for (size_t i = 2; i < face_.size(); ++i) normal = normal + Cross(Corner(i - 1), Corner(i));
    size_t i = 0;
    size_t misses = 0;
    while (face_.size() >= 3) {
      // A face that crosses itself may have no ear, and is then cut up as it comes.
      if (face_.size() > 3 && misses < face_.size() && !IsEar(i, normal)) {
        i = (i + 1) % face_.size();
        ++misses;
        continue;
      }
      const size_t ear = (i + 1) % face_.size();
      triangles.push_back({{face_[i], face_[ear], face_[(i + 2) % face_.size()]}, terrain});
      if (misses < face_.size()) misses = 0;
      face_.erase(face_.begin() + static_cast<ptrdiff_t>(ear));
      if (ear < i) --i;
    }
  }

 private:
  // Corner i of the face, counted round it, from its first.
  Vec Corner(size_t i) const {
    const Point p = points_[face_[i % face_.size()]] - points_[face_[0]];
    return {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)};
  }

  // Whether corner i + 1 can be cut off without covering anything that is outside the face.
  bool IsEar(size_t i, Vec normal) const {
    const auto inward = [&](Vec a, Vec b, Vec p) { return Dot(Cross(b - a, p - a), normal) >= 0; };
    const Vec a = Corner(i);
    const Vec b = Corner(i + 1);
    const Vec c = Corner(i + 2);
    if (!inward(a, b, c)) return false;
    for (size_t k = 3; k < face_.size(); ++k) {
      const Vec p = Corner(i + k);
      if (p != a && p != b && p != c && inward(a, b, p) && inward(b, c, p) && inward(c, a, p)) {
        return false;
      }
    }
    return true;
  }

  std::span<const Point> points_;
  std::vector<uint32_t>& face_;
};

}  // namespace jerboa::navmesh
