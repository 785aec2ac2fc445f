#include "maps/navmesh/seams.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/checkpoint.h"

namespace jerboa::navmesh {
namespace {

constexpr float kSeamSlack = 0.01F;
constexpr size_t kMostSeamsOfAnEdge = 32;

// A rim edge by its distance along its side.
struct Stretch {
  explicit Stretch(const RimEdge& rim)
      : along_z(rim.place[2] % 4 == 0), low(rim.edge.left), high(rim.edge.right) {
    if (Along(low) > Along(high)) std::swap(low, high);
  }
  float Along(Vec point) const { return along_z ? point.z : point.x; }
  float Across(Vec point) const { return along_z ? point.x : point.z; }
  float HeightAt(float at) const {
    return std::lerp(low.y, high.y, (at - Along(low)) / (Along(high) - Along(low)));
  }

  bool along_z;
  Vec low;
  Vec high;
};

bool AreJoined(const RimEdge& one, const RimEdge& other) {
  const Stretch a(one);
  const Stretch b(other);
  const float first = std::max(a.Along(a.low), a.Along(b.low)) + kSeamSlack;
  const float last = std::min(a.Along(a.high), a.Along(b.high)) - kSeamSlack;
  if (!(first < last) || std::abs(a.Across(one.edge.left) - a.Across(other.edge.left)) > kSeamSlack)
    return false;
  const float at_first = b.HeightAt(first) - a.HeightAt(first);
  const float at_last = b.HeightAt(last) - a.HeightAt(last);
  return at_first * at_last < 0 ||
         std::min(std::abs(at_first), std::abs(at_last)) <= 2 * other.climb;
}

// The part of `own` that it shares with all the edges `across`, of which it is joined to `joined`.
Arc ArcOver(const RimEdge& own, const RimEdge& joined, std::span<const RimEdge* const> across) {
  const Stretch side(own);
  const auto [left, right] = own.edge;
  const auto share = [&](Vec point) {
    return std::clamp(
        (side.Along(point) - side.Along(left)) / (side.Along(right) - side.Along(left)), 0.0F,
        1.0F);
  };
  // On the very vertex of the other tile, so that no line can pass between two portals.
  const auto end_at = [&](Vec point) {
    if (share(point) == 0 || share(point) == 1) return share(point) == 0 ? left : right;
    Vec end = Lerp(left, right, share(point));
    (side.along_z ? end.z : end.x) = side.Along(point);
    return end;
  };
  Vec first = joined.edge.left;
  Vec last = first;
  for (const RimEdge* rim : across) {
    for (const Vec end : {rim->edge.left, rim->edge.right}) {
      if (share(end) < share(first)) first = end;
      if (share(end) > share(last)) last = end;
    }
  }
  // Detour keeps a portal's ends to a 255th of the edge, and prices corridors by that middle.
  const float middle =
      std::floor(share(joined.edge.left) * 255) + std::floor(share(joined.edge.right) * 255);
  return {{end_at(first), end_at(last)}, Lerp(left, right, middle / 510), joined.polygon};
}

}  // namespace

std::vector<Seam> FindSeams(std::span<const RimEdge> rims) {
  std::vector<const RimEdge*> by_place(rims.size());
  std::iota(by_place.begin(), by_place.end(), rims.data());
  std::ranges::stable_sort(by_place, {}, &RimEdge::place);

  // Detour puts each new link first.
  using Order = std::tuple<uint32_t, int64_t, int32_t, int64_t, int64_t>;
  std::vector<std::pair<Order, Seam>> found;
  size_t work = 0;
  for (const RimEdge& own : rims) {
    const auto [x, z, side] = own.place;
    const size_t most = found.size() + kMostSeamsOfAnEdge;
    for (const int32_t away : {0, 1}) {  // The layers of its own place, and the next place.
      const int32_t step = side < 4 ? away : -away;
      const std::array place{side % 4 == 0 ? x + step : x, side % 4 == 0 ? z : z + step,
                             (side + 4) % 8};
      const std::span<const RimEdge* const> facing =
          std::ranges::equal_range(by_place, place, {}, &RimEdge::place);
      work += facing.size() + 16;
      if (work > 100'000) {
        work = 0;
        CheckpointIfFull(found, 100'000);
      }
      for (size_t i = 0, end = 0; i < facing.size() && found.size() < most; i = end) {
        while (end < facing.size() && facing[end]->polygon == facing[i]->polygon) ++end;
        const auto edges = facing.subspan(i, end - i);
        const auto joined = std::ranges::find_if(edges, [&](const RimEdge* rim) {
          return rim->tile != own.tile && AreJoined(own, *rim);
        });
        if (joined == edges.end()) continue;
        found.emplace_back(
            Order{own.polygon, -int64_t{std::max(own.tile, (*joined)->tile)}, -away * (side + 1),
                  rims.data() - &own, -int64_t{(*joined)->polygon}},
            Seam{own.polygon, side, ArcOver(own, **joined, edges)});
      }
    }
  }
  std::ranges::sort(found, {}, [](const auto& each) { return each.first; });
  std::vector<Seam> seams(found.size());
  std::ranges::transform(found, seams.begin(), [](const auto& each) { return each.second; });
  return seams;
}

}  // namespace jerboa::navmesh
