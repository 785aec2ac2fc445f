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

absl::StatusOr<std::unique_ptr<RouteIndex>> RouteIndex::Build(const JumpTables& tables,
                                                              const IndexBudget& budget) {
  const Corners& corners = tables.corners;
  if (corners.count() >= (1U << kHubBits)) return TooIntricate();
  bool stopped = false;
  const auto graph =
      CornerGraph::Build(tables.ground, corners, [&](size_t /*steps*/, size_t edges) {
        stopped = budget.should_stop();
        return !stopped && edges * 3 * sizeof(CornerGraph::Edge) <= budget.max_bytes;
      });
  if (stopped) return absl::CancelledError("the index build was abandoned");
  if (!graph)
    return absl::ResourceExhaustedError("the index needs more memory than is left for it");

  LabelDraft draft(*graph, budget);
  AddAllHubs(draft);
  auto index = std::make_unique<RouteIndex>();
  if (!draft.WithinBudget(draft.entries() * sizeof(Entry))) return draft.status();
  if (draft.entries() > std::numeric_limits<uint32_t>::max()) return TooIntricate();
  JERBOA_RETURN_IF_ERROR(index->out_.Freeze(draft, Heading::kOut));
  if (!graph->two_way()) JERBOA_RETURN_IF_ERROR(index->in_.Freeze(draft, Heading::kIn));
  for (const uint32_t hub : draft.hubs()) index->place_of_hub_.push_back(PlaceOf(graph->cell(hub)));
  return index;
}

absl::Status RouteIndex::Side::Freeze(LabelDraft& draft, Heading heading) {
  const uint32_t corners = draft.graph().size();
  first_entry.assign(corners + 1, 0);
  for (uint32_t corner = 0; corner < corners; ++corner) {
    if (draft.LabelOf(corner, heading).size() > kLongestLabel) return TooIntricate();
    first_entry[corner + 1] = first_entry[corner] + draft.LabelOf(corner, heading).size();
  }
  entries = LargeArray<Entry>(first_entry.back());

  // From the highest hub down, so that the shortcuts of every hub in a label are known. An entry
  // that none of them explains is a shortcut itself.
  std::vector<uint32_t> shortcut_costs;
  std::vector<uint16_t> position_of(corners);
  first_shortcut.assign(1, 0);
  for (const uint32_t corner : draft.hubs()) {
    if (first_shortcut.size() % 64 == 0 && !draft.WithinBudget(Bytes())) return draft.status();
    const std::vector<LabelDraft::Entry>& label = draft.LabelOf(corner, heading);
    const auto own = static_cast<uint32_t>(label.size() - 1);
    Entry* const frozen = &entries[first_entry[corner]];
    for (uint32_t i = 0; i <= own; ++i) {
      frozen[i] = {label[i].hub | own << kHubBits, label[i].distance};
      position_of[label[i].hub] = static_cast<uint16_t>(i);
    }
    for (uint32_t via = 0; via < own; ++via) {
      const auto [hub, distance] = label[via];
      for (uint32_t s = first_shortcut[hub]; s < first_shortcut[hub + 1]; ++s) {
        Entry& entry = frozen[std::min<uint32_t>(position_of[shortcuts[s].to], own)];
        if (entry.distance == distance + shortcut_costs[s] && entry.hub() == shortcuts[s].to) {
          entry.bits = entry.hub() | via << kHubBits;
        }
      }
    }
    for (uint32_t i = 0; i < own; ++i) {
      if (frozen[i].via() != own) continue;
      shortcuts.push_back({label[i].hub, static_cast<uint32_t>(turns.size())});
      shortcut_costs.push_back(label[i].distance);
      AppendTurns(draft, heading, corner, label[i].hub, label[i].distance);
    }
    first_shortcut.push_back(static_cast<uint32_t>(shortcuts.size()));
    // Only lower corners lie inside a shortcut, so this label is not read again.
    draft.LabelOf(corner, heading) = std::vector<LabelDraft::Entry>();
  }
  shortcuts.push_back({0, static_cast<uint32_t>(turns.size())});
  shortcuts.shrink_to_fit();
  turns.shrink_to_fit();
  return absl::OkStatus();
}

// Follows the labels downhill: some neighbour is always nearer the hub by just the edge's cost.
void RouteIndex::Side::AppendTurns(LabelDraft& draft, Heading heading, uint32_t corner,
                                   uint32_t hub, uint32_t distance) {
  const CornerGraph& graph = draft.graph();
  const EvenGround& ground = graph.ground();
  const uint32_t end = draft.hubs()[hub];
  const auto leads_there = [&](const CornerGraph::Edge& edge) {
    if (edge.to == end) return edge.cost == distance;
    if (edge.cost + ground.LowerBound(graph.cell(edge.to), graph.cell(end)) > distance)
      return false;
    const std::vector<LabelDraft::Entry>& label = draft.LabelOf(edge.to, heading);
    const auto entry = std::ranges::lower_bound(label, hub, {}, &LabelDraft::Entry::hub);
    return entry != label.end() && entry->hub == hub && entry->distance + edge.cost == distance;
  };
  constexpr uint32_t kBent = 8;
  for (uint32_t course = kBent; corner != end;) {
    const CornerGraph::Edge edge =
        *std::ranges::find_if(graph.EdgesOf(corner, heading), leads_there);
    const Cell from = graph.cell(corner);
    const Cell to = graph.cell(edge.to);
    const Cell bend = BendBetween(from, to);
    const bool is_line =
        (bend == from || bend == to) && !(ground.IsGate(from) && ground.IsGate(to));
    const uint32_t onward = is_line ? Towards(from, to) : kBent;
    if (onward == kBent || onward != course) turns.push_back(PlaceOf(from));
    course = onward;
    distance -= edge.cost;
    corner = edge.to;
  }
}

void RouteIndex::AppendWayFromHub(Label label, Heading heading, size_t position, Way& way) const {
  const Side& side = SideFor(heading);
  for (; position + 1 < label.size(); position = label[position].via()) {
    const Shortcut* shortcut =
        &side.shortcuts[side.first_shortcut[label[label[position].via()].hub()]];
    while (shortcut->to != label[position].hub()) ++shortcut;
    for (uint32_t turn = shortcut[1].first_turn; turn-- > shortcut->first_turn;) {
      way.push_back({CellOf(side.turns[turn])});
    }
  }
}

size_t RouteIndex::Side::Bytes() const {
  return entries.Bytes() + shortcuts.capacity() * sizeof(Shortcut) +
         (first_entry.size() + first_shortcut.size() + turns.capacity()) * sizeof(uint32_t);
}

size_t RouteIndex::Bytes() const {
  return sizeof(*this) + out_.Bytes() + in_.Bytes() + place_of_hub_.size() * sizeof(Place);
}

}  // namespace jerboa
