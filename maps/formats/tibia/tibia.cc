#include "maps/formats/tibia/tibia.h"

#include <array>
#include <set>

#include "maps/formats/tibia/otbm.h"
#include "maps/grid/grid_data.h"

namespace jerboa::tibia {
namespace {

constexpr std::string_view kRules = R"(
  "diagonal_cost": 2.5,
  "corner_rule": "always",
  "terrain": {
    "_": {"blocked": true, "opaque": false}, "D": {"blocked": true}, ";": {"opaque": true},
    "P": {"cost": 1}, "p": {"opaque": true}
  },
  "profiles": {
    "monster": {"takes_links": false, "terrain": {"P": {"blocked": true}, "p": {"blocked": true}}}
  })";

bool Exists(const Tiles& tiles, const GameCell& cell) {
  return tiles.cells.At(cell).symbol != kNoTile;
}

FloorChange ChangeAt(const Tiles& tiles, const GameCell& cell) {
  const auto found = tiles.floor_changes.find(cell);
  return found != tiles.floor_changes.end() ? found->second : FloorChange::kNone;
}

// Where one floor change leads; the tile itself if that is nowhere. The way down is the way up
// backwards, from whichever stairs lie beneath.
GameCell AfterFloorChange(const Tiles& tiles, const GameCell& cell) {
  // In the order of FloorChange.
  static constexpr std::array<Cell, 8> kUp = {
      {{}, {}, {0, -1}, {0, 1}, {1, 0}, {-1, 0}, {0, 2}, {2, 0}}};
  FloorChange change = ChangeAt(tiles, cell);
  if (change == FloorChange::kNone) return cell;
  const int32_t sense = change == FloorChange::kDown ? -1 : 1;
  const GameCell next{cell.at, cell.floor - sense};
  if (change == FloorChange::kDown) {
    if (ChangeAt(tiles, next.Beside(kNorth)) == FloorChange::kSouthAlt) {
      change = FloorChange::kSouthAlt;
    } else if (ChangeAt(tiles, next.Beside(kWest)) == FloorChange::kEastAlt) {
      change = FloorChange::kEastAlt;
    } else {
      change = ChangeAt(tiles, next);
    }
  }
  const Cell shift = kUp.at(static_cast<size_t>(change));
  const GameCell end{{next.at.x + sense * shift.x, next.at.y + sense * shift.y}, next.floor};
  return Exists(tiles, end) ? end : cell;
}

// Where whoever steps on to a tile comes to rest. Stairs lead on to stairs and teleports, but
// teleports only to teleports, and not at all in a ring.
GameCell LandingOf(const Tiles& tiles, GameCell cell) {
  constexpr int kMostFloors = 16;
  for (int floors = 0; floors < kMostFloors; ++floors) {
    GameCell end = cell;
    std::set<GameCell> passed;
    for (auto teleport = tiles.teleports.find(end);
         teleport != tiles.teleports.end() && Exists(tiles, teleport->second);
         teleport = tiles.teleports.find(end)) {
      if (!passed.insert(end).second) {
        end = cell;
        break;
      }
      end = teleport->second;
    }
    if (end != cell) return end;
    cell = AfterFloorChange(tiles, cell);
  }
  return cell;
}

// One who lands on a blocked tile may walk off it, but nobody may walk on.
void OpenLanding(const GameCell& cell, SparseCells& cells) {
  const SparseCells::Entry entry = cells.At(cell);
  if (IsWalkable(entry.symbol)) return;
  cells.Set(cell, {entry.symbol == kLowBlock ? kNoMonsters : kNoMonstersScreen, entry.walls});
  ForEachDirection(0xFF, [&](Direction way) {
    SparseCells::Entry neighbour = cells.At(cell.Beside(way));
    neighbour.walls |= 1 << Turn(way, 4);
    if (neighbour.symbol != kNoTile) cells.Set(cell.Beside(way), neighbour);
  });
}

std::vector<GameLink> LinksOf(Tiles& tiles, std::vector<std::string>& left) {
  std::map<GameCell, const char*> entrances;
  for (const auto& [cell, change] : tiles.floor_changes)
    entrances[cell] = change == FloorChange::kDown ? "down " : "up ";
  for (const auto& [cell, end] : tiles.teleports) entrances[cell] = "teleport ";
  std::vector<GameLink> links;
  Tally blocked;
  Tally idle;
  for (const auto& [cell, kind] : entrances) {
    const GameCell landing = LandingOf(tiles, cell);
    if (!IsWalkable(tiles.cells.At(cell).symbol)) {
      blocked.Add(cell.Text());
    } else if (landing == cell) {
      idle.Add(cell.Text());
    } else {
      links.push_back({.id = kind + cell.Text(), .from = cell, .to = landing, .forced = true});
    }
  }
  for (const GameLink& link : links) OpenLanding(link.to.value_or(link.from), tiles.cells);
  blocked.Report("floor changes and teleports on blocked tiles", left);
  idle.Report("floor changes and teleports that lead to no tile, and are plain ground", left);
  return links;
}

}  // namespace

absl::StatusOr<Import> ImportWorld(const MapSource& source) {
  const Checkout checkout(source);
  JERBOA_ASSIGN_OR_RETURN(const std::vector<std::string> names,
                          checkout.Stems("data/world", ".otbm"));
  if (names.empty()) return checkout.WrongFolder("a Tibia server", "data/world/*.otbm");
  JERBOA_ASSIGN_OR_RETURN(const std::vector<ItemType> items, ReadItemTypes(checkout));
  Import import;
  for (const std::string& name : names) {
    const auto progress = [&](double part) {
      return checkout.Progress((import.maps.size() + part) / names.size());
    };
    const std::string file = "data/world/" + name + ".otbm";
    Tiles tiles(source.limits);
    JERBOA_RETURN_IF_ERROR(progress(0.1));
    JERBOA_RETURN_IF_ERROR(ReadOtbm(checkout, file, items, tiles));
    JERBOA_RETURN_IF_ERROR(progress(0.5));
    tiles.unknown_items.Report("items that items.otb lacks", import.left);
    const std::vector<GameLink> links = LinksOf(tiles, import.left);
    absl::StatusOr<GridFile> cells = tiles.cells.Pack();
    if (!cells.ok()) return checkout.Error(file, cells.status().message());
    std::ranges::replace(cells->symbols, kNoTile, kLowBlock);
    JERBOA_ASSIGN_OR_RETURN(import.maps.emplace_back(),
                            FinishMap(name, *cells, kRules, links, source.limits));
    import.read.push_back(absl::StrCat(name, ": ", tiles.count, " tiles of which ", tiles.walkable,
                                       " are walkable, with ", tiles.floor_changes.size(),
                                       " floor changes, ", tiles.teleports.size(),
                                       " teleports and ", tiles.doors, " doors"));
  }
  import.left.emplace_back("ladders, ropes and all else that scripts do");
  return import;
}

}  // namespace jerboa::tibia
