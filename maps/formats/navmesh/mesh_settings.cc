#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/json_reader.h"
#include "base/text_lines.h"
#include "maps/formats/link_settings.h"
#include "maps/formats/navmesh/mesh_file.h"

namespace jerboa::navmesh {
namespace {

constexpr size_t kMaxBodies = 8;
constexpr size_t kMaxMeshProfiles = 64;
constexpr size_t kMaxListed = 65'536;

// Recast has 63 area numbers for a tile, which the terrains share with its doors.
constexpr size_t kMaxBakedTerrains = 32;

class SettingsReader {
 public:
  explicit SettingsReader(std::string_view text) : root_(Json::ParseSettings(text)) {}

  absl::StatusOr<MeshSettings> Read(Baker baker) && {
    if (baker == Baker::kJerboa) {
      root_.AllowOnly({"up", "cell_size", "cell_height", "tile_size", "radius", "height", "climb",
                       "slope", "terrain", "volumes", "doors", "links", "profiles", "takes_links"});
      ReadVoxels();
      NameOwnTerrains();
    } else {
      root_.AllowOnly({"terrain", "doors", "links", "profiles", "takes_links", "axes", "areas"});
      NameDemoTerrains();
      ReadAxes();
    }
    ReadProfiles(baker);
    ReadVolumes();
    ReadLinks();
    if (!root_.status().ok()) return root_.status();
    return std::move(settings_);
  }

 private:
  static Point ReadPoint(const Json& point) {
    if (!point.is_object()) point.Fail(R"(must be a point, such as {"x": 1, "y": 0, "z": 2})");
    point.AllowOnly({"x", "y", "z"});
    const auto read = [&](std::string_view axis) {
      return point[axis].Number(-kMaxCoordinate, kMaxCoordinate);
    };
    return {read("x"), read("y"), read("z")};
  }

  static Volume ReadBox(const Json& item) {
    Volume box{.min = ReadPoint(item["min"]), .max = ReadPoint(item["max"])};
    if (box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z) {
      item.Fail("min is above max on some axis");
    }
    return box;
  }

  std::vector<Json> ReadList(std::string_view key) const {
    std::vector<Json> items = root_[key].Items();
    if (items.size() <= kMaxListed) return items;
    root_[key].Fail(absl::StrCat("the limit is ", kMaxListed));
    return {};
  }

  uint8_t FindTerrain(const std::string& name, const Json& place) const {
    const auto found = std::ranges::find(recipe_.terrains, name);
    if (found != recipe_.terrains.end()) return found - recipe_.terrains.begin();
    place.Fail(absl::StrCat("no terrain is named ", Excerpt(name), "; ", terrain_hint_));
    return 0;
  }

  void ReadVoxels() {
    const std::string up = root_["up"].StringOr("y");
    if (up != "y" && up != "z") root_["up"].Fail(R"(must be "y" or "z")");
    if (up == "z") recipe_.axes = Axes::ZUp();
    recipe_.cell_size = root_["cell_size"].NumberOr(recipe_.cell_size, 0.01, 1000);
    recipe_.cell_height = root_["cell_height"].NumberOr(recipe_.cell_height, 0.01, 1000);
    recipe_.tile_size = root_["tile_size"].IntegerOr(recipe_.tile_size, 16, 1024);
  }

  void NameOwnTerrains() {
    terrain_hint_ = R"(list it in the top-level "terrain")";
    recipe_.terrains = {"ground"};
    for (const auto& [name, entry] : root_["terrain"].Members()) {
      CheckSettingsName(name, entry);
      if (name != "ground") recipe_.terrains.push_back(name);
    }
    if (recipe_.terrains.size() > kMaxBakedTerrains) {
      root_["terrain"].Fail(absl::StrCat("the limit is ", kMaxBakedTerrains, " terrains"));
      recipe_.terrains.resize(1);
    }
  }

  void NameDemoTerrains() {
    terrain_hint_ = "a RecastDemo tile set has ground, water, road, door, grass, jump and 6 to 63";
    recipe_.terrains = {"ground", "water", "road", "door", "grass", "jump"};
    while (recipe_.terrains.size() < kMaxTerrains) {
      recipe_.terrains.push_back(absl::StrCat(recipe_.terrains.size()));
    }
    for (const auto& [name, number] : root_["areas"].Members()) {
      CheckSettingsName(name, number);
      const auto area = number.Integer(0, kMaxTerrains - 1);
      if (recipe_.terrains[area] != name && std::ranges::count(recipe_.terrains, name) > 0)
        number.Fail("another area has that name");
      recipe_.terrains[area] = name;
    }
  }

  void ReadAxes() {
    const Json axes = root_["axes"];
    if (!axes.present()) return;
    Axes read;
    std::string letters;
    for (const Json& axis : axes.Items()) {
      const std::string text = axis.String();
      if (letters.size() < 3 && text.starts_with('-')) read.sign[letters.size()] = -1;
      const std::string letter(absl::StripPrefix(text, text.starts_with('+') ? "+" : "-"));
      letters += letter.size() == 1 ? absl::ascii_tolower(letter[0]) : '?';
    }
    if (!std::ranges::is_permutation(letters, std::string_view("xyz")))
      return axes.Fail(R"(must name each of Detour's axes once, as in ["x", "-y", "-z"])");
    for (size_t i = 0; i < 3; ++i) read.from[i] = letters[i] - 'x';
    recipe_.axes = read;
  }

  // Lays the body and costs that `rules` give over `profile`.
  void ReadMover(const Json& rules, ProfileSettings& profile) {
    Body body = recipe_.bodies.empty() ? Body{} : recipe_.bodies[0];
    body.radius = rules["radius"].NumberOr(body.radius, 0, 1e5);
    body.height = rules["height"].NumberOr(body.height, 0.01, 1e5);
    body.climb = rules["climb"].NumberOr(body.climb, 0, 1e5);
    body.slope = rules["slope"].NumberOr(body.slope, 1, 89);
    // Recast keeps these in bytes, counted in cells.
    if (body.radius > 100 * recipe_.cell_size) {
      rules["radius"].Fail("is over 100 cells; raise cell_size");
    }
    if (body.height > 250 * recipe_.cell_height) {
      rules["height"].Fail("is over 250 cells; raise cell_height");
    }
    if (body.climb >= body.height) {
      rules["climb"].Fail(absl::StrCat("is ", body.climb, ", and must be below the height"));
    }
    profile.body = std::ranges::find(recipe_.bodies, body) - recipe_.bodies.begin();
    if (profile.body == recipe_.bodies.size()) recipe_.bodies.push_back(body);
    if (recipe_.bodies.size() > kMaxBodies) {
      rules.Fail(absl::StrCat("the limit is ", kMaxBodies, " different sizes of mover"));
    }

    profile.takes_links = rules["takes_links"].BoolOr(profile.takes_links);
    for (const auto& [name, entry] : rules["terrain"].Members()) {
      if (!entry.is_object()) entry.Fail(R"(must be an object, such as {"cost": 2})");
      entry.AllowOnly({"cost", "blocked"});
      float& rate = profile.rates[FindTerrain(name, entry)];
      const bool blocked = entry["blocked"].BoolOr(rate == 0 && !entry["cost"].present());
      const double cost = entry["cost"].NumberOr(rate == 0 ? 1 : rate, 0.001, 1e6);
      rate = blocked ? 0 : cost;
    }
  }

  void ReadProfiles(Baker baker) {
    ProfileSettings base;
    base.rates.fill(1);
    ReadMover(root_, base);
    settings_.profiles = {base};
    for (const auto& [name, rules] : root_["profiles"].Members()) {
      if (settings_.profiles.size() == kMaxMeshProfiles) {
        root_["profiles"].Fail(absl::StrCat("the limit is ", kMaxMeshProfiles - 1, " profiles"));
        return;
      }
      CheckSettingsName(name, rules);
      if (baker == Baker::kJerboa) {
        rules.AllowOnly({"radius", "height", "climb", "slope", "terrain", "takes_links"});
      } else {
        rules.AllowOnly({"terrain", "takes_links"});
      }
      ProfileSettings& profile = settings_.profiles.emplace_back(base);
      profile.name = name;
      ReadMover(rules, profile);
    }
  }

  void ReadVolumes() {
    for (const Json& item : ReadList("volumes")) {
      item.AllowOnly({"terrain", "min", "max"});
      recipe_.volumes.push_back(ReadBox(item));
      recipe_.volumes.back().terrain = FindTerrain(item["terrain"].String(), item["terrain"]);
    }
    for (const Json& item : ReadList("doors")) {
      item.AllowOnly({"id", "min", "max"});
      recipe_.doors.push_back(ReadBox(item));
      recipe_.doors.back().id = ReadLinkId(item, ids_);
    }
  }

  void ReadLinks() {
    for (const Json& item : ReadList("links")) {
      if (item["to_map"].present()) {
        ReadWarp(item, /*in_venue=*/false, ids_, settings_.warps);
        continue;
      }
      item.AllowOnly({"id", "from", "to", "cost", "two_way", "terrain", "snap_radius", "needs"});
      LinkSettings& link = settings_.links.emplace_back();
      link.id = ReadLinkId(item, ids_);
      link.from = ReadPoint(item["from"]);
      link.to = ReadPoint(item["to"]);
      if (link.from == link.to) item.Fail(R"("from" and "to" are the same point)");
      if (item["cost"].present()) link.cost = item["cost"].Number(0, 1e9);
      link.two_way = item["two_way"].BoolOr(false);
      link.terrain = FindTerrain(item["terrain"].StringOr("ground"), item["terrain"]);
      link.snap_radius = item["snap_radius"].NumberOr(0, 0, 1e4);
      link.needs = ReadNeeds(item);
    }
  }

  const Json root_;
  MeshSettings settings_;
  Recipe& recipe_ = settings_.recipe;
  const char* terrain_hint_ = "";
  std::set<std::string> ids_;  // Doors and links share them, as a patch may name either.
};

}  // namespace

absl::StatusOr<MeshSettings> ReadMeshSettings(std::string_view text, Baker baker) {
  return SettingsReader(text).Read(baker);
}

}  // namespace jerboa::navmesh
