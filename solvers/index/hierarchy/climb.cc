#include "solvers/index/hierarchy/climb.h"

#include <algorithm>
#include <limits>

#include "base/cpu.h"

namespace jerboa {

void Climb::Reset(const Hierarchy& hierarchy) {
  hierarchy_ = &hierarchy;
  ends_.clear();
  vias.clear();
  for (Side& side : sides_) {
    // A run that was stopped leaves some.
    if (least_ < 0) side.keys.clear();
    if (side.keys.size() < hierarchy.height()) side.keys.resize(hierarchy.height(), kUnreached);
    side.reached.clear();
  }
  least_ = std::numeric_limits<double>::infinity();
}

template <Heading kHeading>
void Climb::Settle(uint32_t rank, uint32_t depth, uint64_t key) {
  Side& side = sides_[kHeading == Heading::kIn];
  const uint64_t number = side.reached.size();
  const Reached reached{rank, depth, key};
  side.reached.push_back(reached);
  const double cost = reached.cost();
  uint64_t* const keys = side.keys.data();
  for (const Hierarchy::Arc& arc : hierarchy_->ArcsOf(rank, kHeading)) {
    const uint64_t further = (std::bit_cast<uint64_t>(cost + arc.cost) & ~kBefore) | number;
    keys[arc.depth] = std::min(keys[arc.depth], further);
  }
}

void Climb::ClimbCut(uint32_t number) {
  const uint32_t end = hierarchy_->cut(number + 1).first;
  const auto& [first, parent, deepest] = hierarchy_->cut(number);
  uint64_t* const out_keys = sides_[0].keys.data();
  uint64_t* const in_keys = sides_[1].keys.data();
  for (uint32_t rank = first, depth = deepest; rank < end; ++rank, --depth) {
    const uint64_t out = std::exchange(out_keys[depth], kUnreached);
    const uint64_t in = std::exchange(in_keys[depth], kUnreached);
    const auto bound = std::bit_cast<uint64_t>(least_);
    if (out < bound) Settle<Heading::kOut>(rank, depth, out);
    if (in < bound) Settle<Heading::kIn>(rank, depth, in);
    if (std::max(out, in) >= bound) continue;
    const double cost = sides_[0].reached.back().cost() + sides_[1].reached.back().cost();
    if (cost >= least_) continue;
    least_ = cost;
    for (size_t i = 0; i < 2; ++i) meeting_[i] = sides_[i].reached.size() - 1;
  }
}

// Cuts are taken in their order. One that is left for a later end's sake has left keys only at the
// depths that the two lines share.
SearchEnd Climb::Run(const Workspace& workspace) {
  std::ranges::sort(ends_, {},
                    [](const End& end) { return std::tuple(end.rank, end.cost, end.tag); });
  const SearchEnd end = RunTuned([&] {
    auto next = ends_.begin();
    size_t next_poll = 4096;
    for (uint32_t number = Hierarchy::kTop;; number = hierarchy_->cut(number).parent) {
      if (next != ends_.end()) number = std::min(number, hierarchy_->CutOf(next->rank));
      if (number == Hierarchy::kTop) return SearchEnd::kExhausted;
      const Hierarchy::Cut& cut = hierarchy_->cut(number);
      for (; next != ends_.end() && next->rank < hierarchy_->cut(number + 1).first; ++next) {
        uint64_t& key = sides_[next->is_goal].keys[cut.depth - (next->rank - cut.first)];
        key = std::min(key, std::bit_cast<uint64_t>(next->cost) | kBefore);
      }
      ClimbCut(number);
      const size_t reached = sides_[0].reached.size() + sides_[1].reached.size();
      if (reached < next_poll) continue;
      next_poll = reached + 4096;
      if (reached > kBefore / 2 || Bytes() > workspace.max_bytes()) return SearchEnd::kLimit;
      if (workspace.ShouldStop()) return SearchEnd::kStopped;
    }
  });
  if (end != SearchEnd::kExhausted) least_ = -1;
  if (end != SearchEnd::kExhausted || std::isinf(least_)) return end;
  start = Follow(Heading::kOut);
  for (const Hierarchy::Arc* arc : arcs_ | std::views::reverse)
    hierarchy_->Unpack(*arc, Heading::kOut, vias);
  goal = Follow(Heading::kIn);
  for (const Hierarchy::Arc* arc : arcs_) hierarchy_->Unpack(*arc, Heading::kIn, vias);
  return SearchEnd::kGoal;
}

// Lists the arcs from the meeting down to an end, and gives its tag.
uint32_t Climb::Follow(Heading heading) {
  const bool is_goal = heading == Heading::kIn;
  const std::vector<Reached>& reached = sides_[is_goal].reached;
  arcs_.clear();
  const Reached* node = &reached[meeting_[is_goal]];
  while ((node->key & kBefore) != kBefore) {
    const uint32_t depth = node->depth;
    node = &reached[node->key & kBefore];
    arcs_.push_back(&*std::ranges::partition_point(
        hierarchy_->ArcsOf(node->rank, heading),
        [&](const Hierarchy::Arc& arc) { return arc.depth > depth; }));
  }
  auto end = std::ranges::lower_bound(ends_, node->rank, {}, &End::rank);
  while (end->is_goal != is_goal) ++end;
  return end->tag;
}

size_t Climb::Bytes() const {
  size_t bytes =
      sizeof(*this) + ends_.capacity() * sizeof(End) + vias.capacity() * sizeof(uint32_t);
  for (const Side& side : sides_)
    bytes += side.keys.capacity() * sizeof(uint64_t) + side.reached.capacity() * sizeof(Reached);
  return bytes;
}

}  // namespace jerboa
