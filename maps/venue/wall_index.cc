#include "maps/venue/wall_index.h"

namespace jerboa::indoor {
namespace {

constexpr double kMaxCellsAcross = 1024;
constexpr double kMaxCellsPerSegment = 64;  // So that memory follows the file, not the acreage.

// Whether the segment from p to q meets the x axis between 0 and `length`.
bool MeetsAxis(Vec p, Vec q, double length) {
  if ((p.y > 0) == (q.y > 0)) return false;
  const double x = p.x + (q.x - p.x) * p.y / (p.y - q.y);
  return x >= 0 && x <= length;
}

// Whether it comes within `clearance` of that stretch of the axis, given that it does not meet it.
bool NearsAxis(Vec p, Vec q, double length, double clearance) {
  const auto near = [&](Vec offset) { return Dot(offset, offset) < clearance * clearance; };
  const Segment wall{p, q};
  return near({p.x - std::clamp(p.x, 0.0, length), p.y}) ||
         near({q.x - std::clamp(q.x, 0.0, length), q.y}) || near(wall.NearestTo({})) ||
         near(wall.NearestTo({length, 0}) - Vec{length, 0});
}

}  // namespace

int WallIndex::Column(double x) const {
  return static_cast<int>(std::clamp((x - origin_.x) / cell_size_, 0.0, columns_ - 1.0));
}

int WallIndex::Row(double y) const {
  return static_cast<int>(std::clamp((y - origin_.y) / cell_size_, 0.0, rows_ - 1.0));
}

template <class Visit>
bool WallIndex::VisitCells(const Segment& way, double margin, Visit visit) const {
  const Vec span = way.b - way.a;
  const int row_step = span.y < 0 ? -1 : 1;
  const int column_step = span.x < 0 ? -1 : 1;
  const int last_row = Row(way.b.y + row_step * margin);
  for (int row = Row(way.a.y - row_step * margin); row != last_row + row_step; row += row_step) {
    double enters = 0;
    double leaves = 1;
    if (span.y != 0) {
      const double middle = origin_.y + (row + 0.5) * cell_size_ - way.a.y;
      const double half = row_step * (cell_size_ / 2 + margin);
      enters = std::clamp((middle - half) / span.y, 0.0, 1.0);
      leaves = std::clamp((middle + half) / span.y, 0.0, 1.0);
    }
    const int end = Column(way.a.x + span.x * leaves + column_step * margin) + column_step;
    for (int column = Column(way.a.x + span.x * enters - column_step * margin); column != end;
         column += column_step) {
      if (!visit(static_cast<size_t>(row) * columns_ + column)) return false;
    }
  }
  return true;
}

WallIndex::WallIndex(std::vector<Segment> walls, const std::vector<Segment>& thresholds,
                     double reach)
    : segments_(std::move(walls)), wall_count_(segments_.size()), reach_(reach) {
  segments_.insert(segments_.end(), thresholds.begin(), thresholds.end());
  segments_.shrink_to_fit();
  Bounds bounds;
  for (const Segment& segment : segments_) {
    bounds.Add(segment.a);
    bounds.Add(segment.b);
  }
  if (segments_.empty()) bounds.Add({});
  origin_ = bounds.min - Vec{reach, reach};
  const Vec size = bounds.max + Vec{reach, reach} - origin_;
  const double max_cells = kMaxCellsPerSegment * static_cast<double>(segments_.size() + 16);
  cell_size_ = std::max({1.0, 2 * reach, std::sqrt(size.x * size.y / max_cells),
                         size.x / kMaxCellsAcross, size.y / kMaxCellsAcross});
  columns_ = static_cast<int>(size.x / cell_size_) + 1;
  rows_ = static_cast<int>(size.y / cell_size_) + 1;
  cells_ = Lists<uint32_t>(static_cast<size_t>(columns_) * rows_, [&](auto put) {
    for (uint32_t i = 0; i < segments_.size(); ++i) {
      VisitCells(segments_[i], reach * 1.001, [&](size_t cell) {
        put(cell, i);
        return true;
      });
    }
  });
}

bool WallIndex::IsClear(const Segment& way, double clearance) const {
  const double length = way.length();
  const Vec along = way.direction();
  return VisitCells(way, 0, [&](size_t cell) {
    for (const uint32_t index : cells_[cell]) {
      // In the frame where the way runs along the x axis, most walls fail a cheap test.
      const Vec a = segments_[index].a - way.a;
      const Vec b = segments_[index].b - way.a;
      const double a_y = Cross(along, a);
      const double b_y = Cross(along, b);
      if (std::min(a_y, b_y) >= clearance || std::max(a_y, b_y) <= -clearance) continue;
      const Vec p{Dot(along, a), a_y};
      const Vec q{Dot(along, b), b_y};
      if (std::max(p.x, q.x) <= -clearance || std::min(p.x, q.x) >= length + clearance) continue;
      if (MeetsAxis(p, q, length)) return false;
      if (index < wall_count_ && NearsAxis(p, q, length, clearance)) return false;
    }
    return true;
  });
}

std::span<const uint32_t> WallIndex::SegmentsNear(Vec point) const {
  return cells_[static_cast<size_t>(Row(point.y)) * columns_ + Column(point.x)];
}

std::optional<Vec> WallIndex::NearestWall(Vec point) const {
  std::optional<Vec> nearest;
  double least = reach_ * reach_;
  for (const uint32_t index : SegmentsNear(point)) {
    if (index >= wall_count_) break;
    const Vec on_wall = segments_[index].NearestTo(point);
    if (const double squared = Dot(on_wall - point, on_wall - point); squared < least) {
      least = squared;
      nearest = on_wall;
    }
  }
  return nearest;
}

double WallIndex::ClearanceAt(Vec point) const {
  const std::optional<Vec> wall = NearestWall(point);
  return wall ? Length(*wall - point) : reach_;
}

std::optional<Vec> WallIndex::AcrossThresholdAt(Vec point, double distance) const {
  for (const uint32_t index : SegmentsNear(point)) {
    if (index >= wall_count_ && segments_[index].DistanceTo(point) <= distance) {
      return LeftOf(segments_[index].direction());
    }
  }
  return std::nullopt;
}

}  // namespace jerboa::indoor
