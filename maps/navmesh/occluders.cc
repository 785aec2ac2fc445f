#include "maps/navmesh/occluders.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <utility>

#include "base/checkpoint.h"

namespace jerboa::navmesh {
namespace {

using Exact = Vector<double, 3>;

Exact Between(Vec from, Vec to) {
  return {double{to.x} - from.x, double{to.y} - from.y, double{to.z} - from.z};
}

Exact Normal(const Exact& a, const Exact& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

struct Bin {
  void Add(const Bin& other) {
    if (other.count == 0) return;
    box.Add(other.box.min);
    box.Add(other.box.max);
    count += other.count;
  }
  // In proportion to the triangles that a random line is tried against.
  float Burden() const {
    const Vec size = box.max - box.min;
    return count == 0
               ? kInfinity
               : static_cast<float>(count) * (size.x * size.y + size.y * size.z + size.z * size.x);
  }

  Bounds box;
  uint32_t count = 0;
};

}  // namespace

SightLine::SightLine(Vec from, Vec to, float slack)
    : from_(from),
      to_(to),
      per_way_(EachAxis(
          [](float way) { return 1 / std::copysign(std::max(std::abs(way), 1e-20F), way); },
          to - from)),
      slack_(slack) {}

float SightLine::Hit(Vec a, Vec b, Vec c) const {
  const Exact way = Between(from_, to_);
  const std::array corners = {Between(from_, a), Between(from_, b), Between(from_, c)};
  const double ab = Dot(way, Normal(corners[0], corners[1]));
  const double bc = Dot(way, Normal(corners[1], corners[2]));
  const double ca = Dot(way, Normal(corners[2], corners[0]));
  if (std::min({ab, bc, ca}) < 0 && std::max({ab, bc, ca}) > 0) return kInfinity;
  const Exact normal = Normal(Between(a, b), Between(a, c));
  const double before = Dot(normal, corners[0]);
  const double after = Dot(normal, way) - before;
  if (before * after <= 0 || std::min(std::abs(before), std::abs(after)) <= slack_ * Length(normal))
    return kInfinity;
  return static_cast<float>(before / (before + after));
}

struct Occluders::Entry {
  Vec middle() const { return box.min + box.max; }  // Doubled.

  Bounds box;
  std::array<uint32_t, 3> triangle;
};

Occluders::Occluders(Triangles level) : branches_(1) {
  Checkpoint(level.triangles.size() * (sizeof(Entry) + sizeof(Branch)));
  level_.vertices = std::move(level.vertices);
  level_.triangles.reserve(level.triangles.size());
  std::vector<Entry> entries;
  entries.reserve(level.triangles.size());
  for (const auto& triangle : level.triangles) {
    Entry& entry = entries.emplace_back(Entry{{}, triangle});
    for (const uint32_t corner : triangle) entry.box.Add(level_.vertices[corner]);
  }
  Grow(0, entries, 1);
  branches_.shrink_to_fit();
}

// Splits by the surface area heuristic, over bins along the longest axis.
void Occluders::Grow(uint32_t branch, std::span<Entry> entries, int depth) {
  constexpr size_t kLeaf = 4;
  constexpr int kBins = 12;
  if (entries.size() >= 1024) Checkpoint();
  Bin all;
  Bounds middles;
  for (const Entry& entry : entries) {
    all.Add({entry.box, 1});
    middles.Add(entry.middle());
  }
  // A box with no thickness would be missed by a line that runs in its plane, as rounding has it.
  const float hair = 1e-6F * (1 + std::max(Length(all.box.min), Length(all.box.max)));
  branches_[branch].box = all.box.Grown({hair, hair, hair});
  const std::array sizes = TripleOf(middles.max - middles.min);
  const auto axis = std::ranges::max_element(sizes) - sizes.begin();
  if (entries.size() <= kLeaf || depth == kDeepest || sizes[axis] < 1e-12F) {
    branches_[branch].first = level_.triangles.size();
    branches_[branch].count = entries.size();
    for (const Entry& entry : entries) level_.triangles.push_back(entry.triangle);
    return;
  }
  const float per_bin = kBins / sizes[axis];
  const auto bin_of = [&](const Entry& entry) {
    return std::min(static_cast<int>(TripleOf(entry.middle() - middles.min)[axis] * per_bin),
                    kBins - 1);
  };
  std::array<Bin, kBins> below;
  for (const Entry& entry : entries) below[bin_of(entry)].Add({entry.box, 1});
  std::array<Bin, kBins> above = below;
  for (int i = 1; i < kBins; ++i) {
    below[i].Add(below[i - 1]);
    above[kBins - 1 - i].Add(above[kBins - i]);
  }
  const int split = std::ranges::min(std::views::iota(1, kBins), {}, [&](int i) {
    return below[i - 1].Burden() + above[i].Burden();
  });
  std::ranges::partition(entries, [&](const Entry& entry) { return bin_of(entry) < split; });
  const auto first = static_cast<uint32_t>(branches_.size());
  branches_[branch].first = first;
  branches_.resize(first + 2);
  Grow(first, entries.first(below[split - 1].count), depth + 1);
  Grow(first + 1, entries.subspan(below[split - 1].count), depth + 1);
}

float Occluders::FirstHit(const SightLine& line) const {
  float hit = kInfinity;
  std::array<std::pair<float, uint32_t>, kDeepest + 1> pending;
  pending[0] = {0, 0};
  for (size_t count = 1; count > 0;) {
    const auto [entry, number] = pending[--count];
    if (entry >= hit) continue;
    const Branch& branch = branches_[number];
    if (branch.count > 0) {
      for (const auto [a, b, c] : std::span(level_.triangles).subspan(branch.first, branch.count))
        hit = std::min(hit, line.Hit(level_.vertices[a], level_.vertices[b], level_.vertices[c]));
      continue;
    }
    std::pair near(line.Entry(branches_[branch.first].box), branch.first);
    std::pair far(line.Entry(branches_[branch.first + 1].box), branch.first + 1);
    if (far.first < near.first) std::swap(near, far);
    if (far.first < hit) pending[count++] = far;
    if (near.first < hit) pending[count++] = near;
  }
  return hit;
}

size_t Occluders::Bytes() const {
  return std::span(level_.vertices).size_bytes() + std::span(level_.triangles).size_bytes() +
         std::span(branches_).size_bytes();
}

}  // namespace jerboa::navmesh
