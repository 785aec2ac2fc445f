#include "maps/formats/ragnarok/ragnarok.h"

#include <algorithm>
#include <set>

#include "base/text_lines.h"
#include "maps/formats/import/map_draft.h"
#include "maps/formats/ragnarok/map_cache.h"
#include "maps/formats/ragnarok/scripts.h"
#include "maps/grid/grid_data.h"

namespace jerboa::ragnarok {
namespace {

constexpr std::string_view kRules = R"(
  "diagonal_cost": 1.4,
  "terrain": {"~": {"cost": 1}, "_": {"blocked": true, "opaque": false}},
  "profiles": {"monster": {"takes_links": false}})";

using LinksByMap = std::map<std::string, std::vector<GameLink>>;

LinksByMap LinksOf(const std::vector<PlainWarp>& warps,
                   const std::map<std::string, CachedMap>& maps, std::vector<std::string>& left) {
  LinksByMap links;
  Tally off_maps;
  Tally walled_in;
  Tally to_walls;
  for (const PlainWarp& warp : warps) {
    const std::string title = absl::StrCat(Excerpt(warp.name), " on ", absl::CHexEscape(warp.map));
    const auto home = maps.find(warp.map);
    const auto target = maps.find(warp.to_map);
    if (home == maps.end() || target == maps.end()) {
      off_maps.Add(title);
      continue;
    }
    std::optional<Box> from;  // The least box with all its free cells.
    warp.from.Intersect(home->second.bounds).ForEach([&](Cell cell) {
      if (home->second.IsFree(cell)) from = from.value_or(Box{cell, cell}).Join({cell, cell});
    });
    if (!from) {
      walled_in.Add(title);
      continue;
    }
    GameLink& link = links[warp.map].emplace_back(
        GameLink{.id = warp.name, .from = {from->min}, .forced = true});
    if (from->min != from->max) link.from_max = from->max;
    // The server throws whoever it would put in a wall to a place at random.
    if (!target->second.IsFree(warp.to)) {
      to_walls.Add(title);
    } else if (home != target || *from != Box{warp.to, warp.to}) {
      link.to = {warp.to};
      if (home != target) link.to_map = warp.to_map;
    }
  }
  off_maps.Report("warps on or to a map that is not there", left);
  walled_in.Report("warps with no free cell to step on", left);
  to_walls.Report("warps that lead into a wall, which paths keep off and no route takes", left);
  return links;
}

}  // namespace

absl::StatusOr<Import> ImportWorld(const MapSource& source) {
  constexpr double kReading = 0.25;
  const Checkout checkout(source);
  JERBOA_ASSIGN_OR_RETURN(auto maps, ReadMapCaches(checkout, kReading));
  JERBOA_ASSIGN_OR_RETURN(const Scripts scripts, ReadScripts(checkout));
  Import import;
  scripts.missing_files.Report("files that the lists name, and that are not there", import.left);
  scripts.scripted_warps.Report("scripted warps, which paths walk over", import.left);
  scripts.scripted_copies.Report("duplicates of scripted warps", import.left);
  LinksByMap links = LinksOf(scripts.warps, maps, import.left);
  int64_t monsters = 0;
  std::set<std::string_view> haunts;
  for (const Spawn& spawn : scripts.spawns) {
    monsters += spawn.count;
    haunts.insert(spawn.map);
  }
  if (monsters > 0)
    import.left.push_back(
        absl::StrCat("the spawns of ", monsters, " monsters on ", haunts.size(), " maps"));

  size_t cells = 0;
  size_t free = 0;
  for (auto& [name, map] : maps) {
    JERBOA_RETURN_IF_ERROR(
        checkout.Progress(kReading + (1 - kReading) * import.maps.size() / maps.size()));
    cells += map.symbols.size();
    free +=
        std::ranges::count(map.symbols, kGroundSymbol) + std::ranges::count(map.symbols, kWater);
    const GridFile file{.sheets = {{.numbers = map.bounds}}, .symbols = std::move(map.symbols)};
    JERBOA_ASSIGN_OR_RETURN(import.maps.emplace_back(),
                            FinishMap(name, file, kRules, links[name], source.limits));
  }
  import.read = {
      absl::StrCat(maps.size(), " maps, with ", cells, " cells of which ", free, " are free"),
      absl::StrCat(scripts.warps.size(), " plain warps, in ", scripts.files, " scripts")};
  return import;
}

}  // namespace jerboa::ragnarok
