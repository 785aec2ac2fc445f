#include "maps/formats/grid/grid_settings.h"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/text_lines.h"
#include "maps/formats/link_settings.h"

namespace jerboa {
namespace {

constexpr Terrain kGroundTerrain = {.defined = true, .blocked = false, .opaque = false};
constexpr Terrain kWallTerrain = {.defined = true, .blocked = true, .opaque = true};

constexpr auto kSettingsContainers =
    std::to_array<std::string_view>({"origin", "terrain", "profiles", "links", "tiled",
                                     "collision_layers", "layers", "classes", "needs", "warps"});

// Lays `entries` over the table. Where a map blocks or frees a symbol, sight follows unless it is
// stated; what one mover can cross does not change what it sees.
void ReadTerrainTable(const Json& entries, bool for_one_mover, TerrainTable& table) {
  for (const auto& [text, entry] : entries.Members()) {
    if (!entry.is_object()) entry.Fail("must be an object, such as {\"cost\": 2}");
    entry.AllowOnly({"cost", "blocked", "opaque"});
    Terrain& terrain = table[ReadGridSymbol(text, entry)];
    const bool sight_follows = !for_one_mover || !terrain.defined;
    if (!terrain.defined) terrain = kGroundTerrain;
    // Only what can be crossed has a use for a cost.
    terrain.blocked = entry["blocked"].BoolOr(terrain.blocked && !entry["cost"].present());
    terrain.opaque = entry["opaque"].BoolOr(sight_follows ? terrain.blocked : terrain.opaque);
    terrain.cost = entry["cost"].NumberOr(terrain.cost, kMinTerrainCost, kMaxTerrainCost);
  }
}

void ReadMovement(const Json& rules, Profile& profile) {
  profile.moves = static_cast<int>(rules["moves"].IntegerOr(profile.moves, -1000, 1000));
  if (profile.moves != 4 && profile.moves != 8) rules["moves"].Fail("must be 4 or 8");
  profile.diagonal_cost = rules["diagonal_cost"].NumberOr(profile.diagonal_cost, 1, 4);
  profile.takes_links = rules["takes_links"].BoolOr(profile.takes_links);
  const Json corners = rules["corner_rule"];
  if (!corners.present()) return;
  const std::string rule = corners.String();
  if (rule == "both_free") {
    profile.corners = CornerRule::kBothFree;
  } else if (rule == "one_free") {
    profile.corners = CornerRule::kOneFree;
  } else if (rule == "always") {
    profile.corners = CornerRule::kAlways;
  } else {
    corners.Fail(Excerpt(rule) + " is not both_free, one_free or always");
  }
}

void ReadProfiles(const Json& settings, std::vector<Profile>& profiles) {
  Profile base;
  for (const uint8_t symbol : std::string_view(".GS")) base.terrain[symbol] = kGroundTerrain;
  for (const uint8_t symbol : std::string_view("@OTW#")) base.terrain[symbol] = kWallTerrain;
  ReadTerrainTable(settings["terrain"], /*for_one_mover=*/false, base.terrain);
  ReadMovement(settings, base);
  profiles = {base};

  const auto named = settings["profiles"].Members();
  if (std::ssize(named) >= kMaxProfiles) {
    settings["profiles"].Fail(absl::StrCat("the limit is ", kMaxProfiles - 1, " profiles"));
    return;
  }
  for (const auto& [name, rules] : named) {
    CheckSettingsName(name, rules);
    rules.AllowOnly({"size", "terrain", "moves", "corner_rule", "diagonal_cost", "takes_links"});
    Profile& profile = profiles.emplace_back(base);
    profile.name = name;
    profile.size = static_cast<int>(rules["size"].IntegerOr(1, 1, kMaxMoverSize));
    ReadTerrainTable(rules["terrain"], /*for_one_mover=*/true, profile.terrain);
    ReadMovement(rules, profile);
  }

  // A symbol that only some movers know is a wall to the rest.
  for (size_t symbol = 0; symbol < base.terrain.size(); ++symbol) {
    const auto knows = [&](const Profile& profile) { return profile.terrain[symbol].defined; };
    if (std::ranges::none_of(profiles, knows)) continue;
    for (Profile& profile : profiles) {
      if (!knows(profile)) profile.terrain[symbol] = kWallTerrain;
    }
  }
}

// Null for a list or an object plainly means an empty one. For a single value it may be a mistake.
void FindNulls(const Json& value, const std::string& place, std::vector<std::string>& places) {
  for (size_t i = 0; value.is_array() && i < value.size(); ++i) {
    FindNulls(value.Item(i), absl::StrCat(place, "[", i, "]"), places);
  }
  if (!value.is_object()) return;
  for (const auto& [key, member] : value.Members()) {
    const std::string inner = absl::StrCat(place, place.empty() ? "" : ".", key);
    if (!member.present() && std::ranges::count(kSettingsContainers, key) == 0)
      places.push_back(inner);
    FindNulls(member, inner, places);
  }
}

}  // namespace

uint8_t ReadGridSymbol(const std::string& text, const Json& place) {
  if (text.size() == 1 && absl::ascii_isgraph(text[0])) return text[0];
  place.Fail("a symbol must be one visible ASCII character, not " + Excerpt(text));
  return kWallSymbol;
}

absl::Status ReadGridRules(const Json& settings, GridData& grid) {
  settings.AllowOnly({"cell_size", "origin", "terrain", "moves", "corner_rule", "diagonal_cost",
                      "profiles", "links", "tiled", "takes_links", "floors"});
  const Json origin = settings["origin"].AllowOnly({"x", "y"});
  if (settings["cell_size"].present() || origin.present()) {
    grid.frame = {settings["cell_size"].NumberOr(1, 1e-6, 1e6),
                  {origin["x"].NumberOr(0, -1e9, 1e9), origin["y"].NumberOr(0, -1e9, 1e9)}};
  }
  ReadProfiles(settings, grid.profiles);
  return settings.status();
}

void WarnOfNulls(const Json& settings, GridData& grid) {
  std::vector<std::string> places;
  FindNulls(settings, "", places);
  if (places.empty()) return;
  grid.report.warnings.push_back(
      absl::StrCat("null in the settings is read as if the key were left out: ", Excerpt(places[0]),
                   places.size() > 1 ? absl::StrCat(" and ", places.size() - 1, " more") : ""));
}

}  // namespace jerboa
