#include "maps/graph/point_tree.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/vector.h"

namespace jerboa {
namespace {

constexpr size_t kLeafEntries = 8;
constexpr std::array kAxes = {&Point::x, &Point::y, &Point::z};

constexpr auto kNearer = [](const PointTree::Hit& a, const PointTree::Hit& b) {
  return a.squared_distance != b.squared_distance ? a.squared_distance < b.squared_distance
                                                  : a.entry->id < b.entry->id;
};

}  // namespace

struct PointTree::Search {
  void Offer(const Entry& entry) {
    const double squared = Dot(entry.at - to, entry.at - to);
    if (squared > squared_reach) return;
    hits.push_back({squared, &entry});
    // Selecting now and then is cheaper than keeping a heap.
    if (hits.size() >= 2 * count) Trim();
  }

  void Trim() {
    if (hits.size() < count) return;
    std::ranges::nth_element(hits, hits.begin() + static_cast<ptrdiff_t>(count) - 1, kNearer);
    hits.resize(count);
    squared_reach = hits.back().squared_distance;
  }

  Point to;
  size_t count;
  double squared_reach;
  std::vector<Hit>& hits;
};

PointTree::PointTree(std::vector<Entry> entries) : entries_(std::move(entries)) {
  entries_.shrink_to_fit();
  Arrange(0, entries_.size());
}

void PointTree::Arrange(size_t begin, size_t end) {
  if (end - begin <= kLeafEntries) return;
  const std::span part(entries_.data() + begin, end - begin);
  uint8_t widest = 0;
  double widest_spread = 0;
  for (uint8_t axis = 0; axis < 3; ++axis) {
    const auto along = [&](const Entry& entry) { return entry.at.*kAxes[axis]; };
    const auto ends = std::ranges::minmax(part, {}, along);
    if (const double spread = along(ends.max) - along(ends.min); spread > widest_spread) {
      widest = axis;
      widest_spread = spread;
    }
  }
  const size_t middle = (begin + end) / 2;
  std::ranges::nth_element(part, part.begin() + static_cast<ptrdiff_t>(middle - begin), {},
                           [&](const Entry& entry) { return entry.at.*kAxes[widest]; });
  entries_[middle].axis = widest;
  Arrange(begin, middle);
  Arrange(middle + 1, end);
}

void PointTree::Visit(size_t begin, size_t end, Search& search) const {
  if (end - begin <= kLeafEntries) {
    for (size_t i = begin; i < end; ++i) search.Offer(entries_[i]);
    return;
  }
  const size_t middle = (begin + end) / 2;
  const Entry& split = entries_[middle];
  const double beyond = search.to.*kAxes[split.axis] - split.at.*kAxes[split.axis];
  beyond < 0 ? Visit(begin, middle, search) : Visit(middle + 1, end, search);
  if (beyond * beyond > search.squared_reach) return;
  search.Offer(split);
  beyond < 0 ? Visit(middle + 1, end, search) : Visit(begin, middle, search);
}

void PointTree::Nearest(const Point& to, size_t count, double radius,
                        std::vector<Hit>& hits) const {
  hits.clear();
  if (count == 0) return;
  Search search{to, count, radius * radius, hits};
  Visit(0, entries_.size(), search);
  search.Trim();
  std::ranges::sort(hits, kNearer);
}

}  // namespace jerboa
