#include "solvers/index/route_index.h"

#include <algorithm>
#include <limits>

#include "base/status_macros.h"
#include "solvers/index/label_draft.h"
#include "solvers/jps/corner_graph.h"

namespace jerboa {
namespace {

constexpr size_t kLongestLabel = size_t{1} << (32 - RouteIndex::kHubBits);

absl::Status TooIntricate() {
  return absl::ResourceExhaustedError("the map has too many corners for an index");
}

}  // namespace

absl::StatusOr<std::unique_ptr<RouteIndex>> RouteIndex::Build(const Bitmap& free,
                                                              const Corners& corners,
                                                              const IndexBudget& budget) {
  if (corners.count() >= (1U << kHubBits)) return TooIntricate();
  bool stopped = false;
  const auto graph = CornerGraph::Build(free, corners, [&](size_t /*steps*/, size_t edges) {
    stopped = budget.should_stop();
    return !stopped && edges * 3 * sizeof(CornerGraph::Edge) <= budget.max_bytes;
  });
  if (stopped) return absl::CancelledError("the index build was abandoned");
  if (!graph)
    return absl::ResourceExhaustedError("the index needs more memory than is left for it");

  LabelDraft draft(*graph, budget);
  AddAllHubs(draft);
  auto index = std::make_unique<RouteIndex>();
  JERBOA_RETURN_IF_ERROR(index->Freeze(draft));
  return index;
}

absl::Status RouteIndex::Freeze(LabelDraft& draft) {
  if (!draft.WithinBudget(draft.entries() * sizeof(Entry))) return draft.status();
  if (draft.entries() > std::numeric_limits<uint32_t>::max()) return TooIntricate();
  const uint32_t corners = draft.graph().size();
  first_entry_.assign(corners + 1, 0);
  for (uint32_t corner = 0; corner < corners; ++corner) {
    if (draft.LabelOf(corner).size() > kLongestLabel) return TooIntricate();
    first_entry_[corner + 1] = first_entry_[corner] + draft.LabelOf(corner).size();
  }
  entries_ = LargeArray<Entry>(draft.entries());

  // From the highest hub down, so that the shortcuts of every hub in a label are known. An entry
  // that none of them explains is a shortcut itself.
  std::vector<uint32_t> shortcut_costs;
  std::vector<uint16_t> position_of(corners);
  first_shortcut_.assign(1, 0);
  for (const uint32_t corner : draft.hubs()) {
    if (first_shortcut_.size() % 64 == 0 && !draft.WithinBudget(Bytes())) return draft.status();
    const std::vector<LabelDraft::Entry>& label = draft.LabelOf(corner);
    place_of_hub_.push_back(PlaceOf(draft.graph().cell(corner)));
    const auto own = static_cast<uint32_t>(label.size() - 1);
    Entry* const entries = &entries_[first_entry_[corner]];
    for (uint32_t i = 0; i <= own; ++i) {
      entries[i] = {label[i].hub | own << kHubBits, label[i].distance};
      position_of[label[i].hub] = static_cast<uint16_t>(i);
    }
    for (uint32_t via = 0; via < own; ++via) {
      const auto [hub, distance] = label[via];
      for (uint32_t s = first_shortcut_[hub]; s < first_shortcut_[hub + 1]; ++s) {
        Entry& entry = entries[std::min<uint32_t>(position_of[shortcuts_[s].to], own)];
        if (entry.distance == distance + shortcut_costs[s] && entry.hub() == shortcuts_[s].to) {
          entry.bits = entry.hub() | via << kHubBits;
        }
      }
    }
    for (uint32_t i = 0; i < own; ++i) {
      if (entries[i].via() != own) continue;
      shortcuts_.push_back({label[i].hub, static_cast<uint32_t>(turns_.size())});
      shortcut_costs.push_back(label[i].distance);
      AppendTurns(draft, corner, label[i].hub, label[i].distance);
    }
    first_shortcut_.push_back(static_cast<uint32_t>(shortcuts_.size()));
    // Only lower corners lie inside a shortcut, so this label is not read again.
    draft.LabelOf(corner) = std::vector<LabelDraft::Entry>();
  }
  shortcuts_.push_back({0, static_cast<uint32_t>(turns_.size())});
  shortcuts_.shrink_to_fit();
  turns_.shrink_to_fit();
  return absl::OkStatus();
}

// Follows the labels downhill: some neighbour is always nearer the hub by just the edge's cost.
void RouteIndex::AppendTurns(LabelDraft& draft, uint32_t corner, uint32_t hub, uint32_t distance) {
  const CornerGraph& graph = draft.graph();
  const uint32_t end = draft.hubs()[hub];
  const auto leads_there = [&](const CornerGraph::Edge& edge) {
    if (edge.to == end) return true;
    if (edge.cost + OctileCost(graph.cell(edge.to), graph.cell(end)) > distance) return false;
    const std::vector<LabelDraft::Entry>& label = draft.LabelOf(edge.to);
    const auto entry = std::ranges::lower_bound(label, hub, {}, &LabelDraft::Entry::hub);
    return entry != label.end() && entry->hub == hub && entry->distance + edge.cost == distance;
  };
  constexpr uint32_t kBent = 8;
  for (uint32_t heading = kBent; corner != end;) {
    const CornerGraph::Edge edge = *std::ranges::find_if(graph.EdgesOf(corner), leads_there);
    const Cell from = graph.cell(corner);
    const Cell to = graph.cell(edge.to);
    const Cell bend = BendBetween(from, to);
    const uint32_t onward = bend == from || bend == to ? Towards(from, to) : kBent;
    if (onward == kBent || onward != heading) turns_.push_back(PlaceOf(from));
    heading = onward;
    distance -= edge.cost;
    corner = edge.to;
  }
}

void RouteIndex::AppendWayFromHub(Label label, size_t position, Way& way) const {
  for (; position + 1 < label.size(); position = label[position].via()) {
    const Shortcut* shortcut = &shortcuts_[first_shortcut_[label[label[position].via()].hub()]];
    while (shortcut->to != label[position].hub()) ++shortcut;
    for (uint32_t turn = shortcut[1].first_turn; turn-- > shortcut->first_turn;) {
      way.push_back({CellOf(turns_[turn])});
    }
  }
}

size_t RouteIndex::Bytes() const {
  return sizeof(*this) + entries_.Bytes() + shortcuts_.capacity() * sizeof(Shortcut) +
         (first_entry_.size() + first_shortcut_.size() + place_of_hub_.size() + turns_.capacity()) *
             sizeof(uint32_t);
}

}  // namespace jerboa
