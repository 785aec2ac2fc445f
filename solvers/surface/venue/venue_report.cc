#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "solvers/surface/venue/builder.h"

namespace jerboa::indoor {
namespace {

constexpr size_t kPiecesDescribed = 20;

std::string Titled(const Label& label) {
  return label.name.empty() || label.name == label.id
             ? Quoted(label.id)
             : absl::StrCat(Quoted(label.id), " (", label.name, ")");
}

void ReviewRooms(Draft& draft) {
  const Venue& venue = draft.venue;
  for (size_t i = 0; i < venue.floors.size(); ++i) {
    for (const FloorLayout::Ground& ground : draft.layouts[i].areas) {
      const std::optional<uint32_t> room = venue.floors[i].room_locator.Find(ground.inner);
      if (!room || (!ground.area->ground && ground.area->kind != NodeKind::kRoom)) continue;
      const std::string name = ground.area->label.Describe(NameOf(ground.area->kind));
      if (venue.floors[i].rooms[*room].nodes.size() == 0) {
        draft.Warn(name + ": too narrow to stand in");
      } else if (!draft.room_has_exit[i][*room] && draft.regions.count() > 1) {
        draft.Warn(name + ": has no door");
      }
    }
  }
  for (size_t i = 0; i < venue.places.size(); ++i) {
    if (!venue.places[i].links.empty() || venue.plan.places[i].label.name.empty()) continue;
    draft.Warn(venue.plan.places[i].label.Describe("place") +
               ": there is nowhere to stand near it");
  }
}

void ReviewPieces(Draft& draft) {
  const Venue& venue = draft.venue;
  struct Piece {
    uint32_t first = 0;
    size_t nodes = 0;
    std::set<int32_t> floors;
  };
  std::vector<Piece> pieces(draft.regions.count());
  for (uint32_t node = 0; node < venue.graph.size() - venue.landings.size(); ++node) {
    Piece& piece = pieces[draft.regions.Of(node) - 1];
    if (piece.nodes++ == 0) piece.first = node;
    piece.floors.insert(venue.graph.node(node).floor);
  }
  std::erase_if(pieces, [](const Piece& piece) { return piece.nodes == 0; });
  if (pieces.size() <= 1) return;
  std::ranges::stable_sort(pieces, std::greater(), &Piece::nodes);
  draft.Warn(absl::StrCat("the venue is ", pieces.size(), " separate pieces"));
  for (size_t i = 0; i < std::min(pieces.size(), kPiecesDescribed); ++i) {
    const GraphNode& node = venue.graph.node(pieces[i].first);
    const FloorLayout::Ground* ground = draft.layouts[node.floor].AreaAt(Flat(node.position));
    const Vec at = venue.plan.projection.FromMetres(Flat(node.position));
    draft.Warn(absl::StrFormat(
        "piece %d has %d node(s) on %d floor(s), such as at %.9g,%.9g on floor %s%s", i + 1,
        pieces[i].nodes, pieces[i].floors.size(), at.x, at.y,
        Titled(venue.plan.floors[node.floor].label),
        ground != nullptr ? " in " + Titled(ground->area->label) : ""));
  }
}

}  // namespace

void Review(Draft& draft) {
  const Venue& venue = draft.venue;
  std::vector<std::string>& notes = draft.venue.plan.report.notes;
  std::map<NodeKind, size_t> fittings;
  std::set<std::string> doors;  // One may be several fittings: its bends, or its two floors.
  for (size_t i = 1; i < venue.fittings.size(); ++i) {
    const Fitting& fitting = venue.fittings[i];
    if (fitting.kind != NodeKind::kDoor || doors.insert(fitting.label.id).second)
      ++fittings[fitting.kind];
  }
  std::string counts;
  for (const auto& count : fittings) {
    absl::StrAppend(&counts, ", ", count.second, " ", NameOf(count.first),
                    count.second == 1 || count.first == NodeKind::kStairs ? "" : "s");
  }
  notes.push_back(absl::StrCat(venue.plan.format, " venue: ", venue.floors.size(),
                               venue.floors.size() == 1 ? " floor" : " floors", counts, ", ",
                               venue.places.size(), " places"));
  for (const PlanFloor& floor : venue.plan.floors) {
    notes.push_back(absl::StrCat("floor ", Titled(floor.label), ": ordinal ", floor.ordinal, ", ",
                                 floor.areas.size(), " areas, ", floor.doors.size(), " doors"));
  }
  notes.push_back(absl::StrCat("graph: ", venue.graph.size(), " nodes, ",
                               venue.graph.edges().size(), " directed edges"));
  ReviewRooms(draft);
  ReviewPieces(draft);
}

}  // namespace jerboa::indoor
