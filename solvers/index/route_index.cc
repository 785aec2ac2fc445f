#include "solvers/index/route_index.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>
#include <vector>

#include "base/status_macros.h"
#include "solvers/index/label_draft.h"
#include "solvers/jps/corner_graph.h"

namespace jerboa {
namespace {

constexpr size_t kLongestLabel = size_t{1} << (32 - RouteIndex::kHubBits);
constexpr size_t kMostTurns = kLongestLabel - 1;  // Of one listing of a shortcut.

absl::Status TooIntricate() {
  return absl::ResourceExhaustedError("the map has too many corners for an index");
}

// In sixteenths of a turn: twice a direction, or between two.
uint8_t BearingOf(Cell from, Cell to) {
  const Direction first = Towards(from, to);
  const Cell bend = BendBetween(from, to);
  if (bend == from || bend == to) return 2 * first;
  return (2 * first + (Towards(bend, to) == Turn(first, 1) ? 1 : 15)) % 16;
}

// Whether a way that has come straight to a cell of even ground can go on in `direction` and still
// be a shortest.
bool IsTaut(const EvenGround& ground, Cell cell, Direction arrival, uint32_t direction) {
  const Cell last = Step(cell, arrival, -1);
  const uint32_t turn = (direction - arrival) % 8;
  if (turn != 2 && turn != 6) return turn < 2 || turn == 7;
  return ground.gait().diagonal == 2 * ground.gait().straight ||
         (ground.MovesFrom(last) >> Turn(arrival, turn == 2 ? 1 : -1) & 1) == 0;
}

}  // namespace

// A Side while it is made.
struct RouteIndex::Freezer {
  // Builds the shortcuts and copies the labels, freeing the draft's as it goes.
  absl::StatusOr<Side> Run();
  Cell AppendTurns(uint32_t corner, uint32_t hub, uint32_t distance);
  void SortByBearing(Cell cell, uint32_t corner, std::span<uint8_t> bearings);

  size_t Bytes() const {
    return entries.Bytes() + heads.size() * sizeof(Head) +
           (first_shortcut.size() + shortcuts.capacity()) * sizeof(uint32_t);
  }

  const CornerGraph& graph;
  LabelDraft& draft;
  Heading heading;
  std::vector<Head> heads;
  LargeArray<Entry> entries;
  std::vector<uint32_t> first_shortcut;
  std::vector<uint32_t> shortcuts;
  std::vector<Place> turns;  // Of one hub's shortcuts.
};

absl::StatusOr<std::unique_ptr<RouteIndex>> RouteIndex::Build(const JumpTables& tables,
                                                              const IndexBudget& budget) {
  const Corners& corners = tables.corners;
  if (corners.count() >= (1U << kHubBits)) return TooIntricate();
  JERBOA_ASSIGN_OR_RETURN(const CornerGraph graph,
                          CornerGraph::Build(tables.ground, corners, budget));
  LabelDraft draft(graph, budget);
  AddAllHubs(draft);
  auto index = std::make_unique<RouteIndex>();
  if (!draft.WithinBudget(draft.entries() * sizeof(Entry))) return draft.status();
  if (draft.entries() > std::numeric_limits<uint32_t>::max()) return TooIntricate();
  const auto freeze = [&](Heading heading) { return Freezer{graph, draft, heading}.Run(); };
  JERBOA_ASSIGN_OR_RETURN(index->out_, freeze(Heading::kOut));
  if (!graph.two_way()) {
    JERBOA_ASSIGN_OR_RETURN(index->in_, freeze(Heading::kIn));
  }
  std::vector<Place> places = draft.hubs();
  for (Place& hub : places) hub = PlaceOf(graph.cell(hub));
  index->place_of_hub_ = SharedArray<Place>(places);
  return index;
}

absl::StatusOr<RouteIndex::Side> RouteIndex::Freezer::Run() {
  const uint32_t corners = graph.size();
  heads.assign(corners + 1, {});
  for (uint32_t corner = 0; corner < corners; ++corner) {
    if (draft.LabelOf(corner, heading).size() > kLongestLabel) return TooIntricate();
    heads[corner + 1].first = heads[corner].first + draft.LabelOf(corner, heading).size();
  }
  entries = LargeArray<Entry>(heads.back().first);

  // From the highest hub down, so that the shortcuts of every hub in a label are known. An entry
  // that none of them explains is a shortcut itself.
  Lists<LabelDraft::Entry> upward;  // Every shortcut, by the rank of its lower end.
  std::vector<uint8_t> bearings;
  std::vector<uint16_t> position_of(corners);
  first_shortcut.assign(1, 0);
  for (const uint32_t corner : draft.hubs()) {
    if (first_shortcut.size() % 64 == 0 && !draft.WithinBudget(Bytes())) return draft.status();
    const std::vector<LabelDraft::Entry>& label = draft.LabelOf(corner, heading);
    const auto own = static_cast<uint32_t>(label.size() - 1);
    Entry* const frozen = &entries[heads[corner].first];
    for (uint32_t i = 0; i <= own; ++i) {
      frozen[i] = {label[i].hub | own << kHubBits, label[i].distance};
      position_of[label[i].hub] = static_cast<uint16_t>(i);
    }
    for (uint32_t via = 0; via < own; ++via) {
      const auto [hub, distance] = label[via];
      for (const auto [higher, cost] : upward[hub]) {
        Entry& entry = frozen[std::min<uint32_t>(position_of[higher], own)];
        if (entry.distance == distance + cost && entry.hub() == higher) {
          entry.bits = entry.hub() | via << kHubBits;
        }
      }
    }
    const Cell cell = graph.cell(corner);
    bearings.resize(label.size());
    for (uint32_t i = 0; i < own; ++i) {
      if (frozen[i].via() != own) continue;
      upward.Add(label[i]);
      const size_t first_turn = turns.size();
      bearings[i] = BearingOf(cell, AppendTurns(corner, label[i].hub, label[i].distance));
      std::ranges::reverse(std::span(turns).subspan(first_turn));
      for (size_t turn = first_turn; turn < turns.size(); turn += kMostTurns)
        shortcuts.push_back(label[i].hub | std::min(turns.size() - turn, kMostTurns) << kHubBits);
    }
    shortcuts.insert(shortcuts.end(), turns.rbegin(), turns.rend());
    turns.clear();
    upward.EndList();
    for (uint32_t i = own; i-- > 0;) {
      if (frozen[i].via() != own) bearings[i] = bearings[frozen[i].via()];
    }
    if (!graph.ground().IsGate(cell)) SortByBearing(cell, corner, bearings);
    first_shortcut.push_back(static_cast<uint32_t>(shortcuts.size()));
    // Only lower corners lie inside a shortcut, so this label is not read again.
    draft.LabelOf(corner, heading) = std::vector<LabelDraft::Entry>();
  }
  return Side{SharedArray<Head>(heads), SharedArray<Entry>(std::move(entries)),
              SharedArray<uint32_t>(first_shortcut), SharedArray<uint32_t>(shortcuts)};
}

// The corner's own entry is last, and its bearing is set here.
void RouteIndex::Freezer::SortByBearing(Cell cell, uint32_t corner, std::span<uint8_t> bearings) {
  const EvenGround& ground = graph.ground();
  // The order begins at a wall, which no way leads into, and has the own entry opposite.
  uint32_t wall = 0;
  while (wall < 7 && ground.cells().Get(Step(cell, wall))) ++wall;
  bearings.back() = (2 * wall + 8) % 16;
  std::array<uint32_t, 17> firsts{};
  const auto rank_of = [&](uint32_t bearing) { return (bearing - 2 * wall) % 16; };
  for (const uint8_t bearing : bearings) ++firsts[rank_of(bearing) + 1];
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());

  std::array<uint32_t, 17> next = firsts;
  std::array<uint16_t, kLongestLabel> moved_to;
  for (size_t i = 0; i < bearings.size(); ++i) moved_to[i] = next[rank_of(bearings[i])]++;
  Entry* const label = &entries[heads[corner].first];
  const std::vector<Entry> by_hub(label, label + bearings.size());
  for (size_t i = 0; i < by_hub.size(); ++i) {
    label[moved_to[i]] = {by_hub[i].hub() | uint32_t{moved_to[by_hub[i].via()]} << kHubBits,
                          by_hub[i].distance};
  }

  for (const Direction arrival : {kEast, kSouth, kWest, kNorth}) {
    if (!ground.cells().Get(Step(cell, arrival, -1))) continue;
    uint32_t first = moved_to[bearings.size() - 1];
    uint32_t end = first + 1;
    for (uint32_t bearing = 0; bearing < 16; ++bearing) {
      const uint32_t rank = rank_of(bearing);
      if (firsts[rank] == firsts[rank + 1] || !IsTaut(ground, cell, arrival, bearing / 2) ||
          !IsTaut(ground, cell, arrival, (bearing + 1) / 2 % 8)) {
        continue;
      }
      first = std::min(first, firsts[rank]);
      end = std::max(end, firsts[rank + 1]);
    }
    const auto fit = [](size_t count) {
      return static_cast<uint8_t>(std::min<size_t>(count, 255));
    };
    heads[corner].ends[arrival / 2] = {fit(first), fit(bearings.size() - end)};
  }
}

// Follows the labels downhill: some neighbour is always nearer the hub by just the edge's cost.
// Gives the first of those.
Cell RouteIndex::Freezer::AppendTurns(uint32_t corner, uint32_t hub, uint32_t distance) {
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
  std::optional<Cell> first;
  for (uint32_t course = kBent; corner != end;) {
    const CornerGraph::Edge edge =
        *std::ranges::find_if(graph.EdgesOf(corner, heading), leads_there);
    const Cell from = graph.cell(corner);
    const Cell to = graph.cell(edge.to);
    const Cell bend = BendBetween(from, to);
    const bool is_line =
        (bend == from || bend == to) && !(ground.IsGate(from) && ground.IsGate(to));
    const uint32_t onward = is_line ? Towards(from, to) : kBent;
    if (first && (onward == kBent || onward != course)) turns.push_back(PlaceOf(from));
    if (!first) first = to;
    course = onward;
    distance -= edge.cost;
    corner = edge.to;
  }
  return *first;
}

void RouteIndex::AppendWayFromHub(uint32_t corner, Heading heading, const Entry& entry,
                                  Way& way) const {
  const Side& side = SideFor(heading);
  const Label label = LabelOf(corner, heading);
  for (const Entry* far = &entry; far->distance != 0; far = &label[far->via()]) {
    const uint32_t lower = label[far->via()].hub();
    const uint32_t* front = side.shortcuts.data() + side.first_shortcut[lower];
    const uint32_t* back = side.shortcuts.data() + side.first_shortcut[lower + 1];
    for (; front < back; ++front) {
      const uint32_t count = *front >> kHubBits;
      back -= count;
      if (*front % (1U << kHubBits) != far->hub()) continue;
      for (uint32_t turn = count; turn-- > 0;) way.push_back({CellOf(back[turn])});
      if (count < kMostTurns) break;
    }
    way.push_back({CellOfHub(lower)});
  }
}

size_t RouteIndex::Side::Bytes() const {
  return heads.Bytes() + entries.Bytes() + first_shortcut.Bytes() + shortcuts.Bytes();
}

size_t RouteIndex::Bytes() const {
  return sizeof(*this) + out_.Bytes() + in_.Bytes() + place_of_hub_.Bytes();
}

}  // namespace jerboa
