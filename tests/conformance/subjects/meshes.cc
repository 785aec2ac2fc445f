#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "solvers/load/load_world.h"
#include "tests/conformance/models/mesh_model.h"
#include "tests/conformance/subject.h"
#include "tests/files.h"
#include "tests/maps/navmesh/tile_maker.h"
#include "tests/solvers/grid/scene.h"

namespace jerboa::conformance {
namespace {

std::string JsonOf(const Point& point) {
  return absl::StrFormat(R"({"x":%g,"y":%g,"z":%g})", point.x, point.y, point.z);
}

// The symbols are Detour's area numbers.
std::string JsonOf(const MeshSketch::Rates& rates) {
  const std::map<char, std::string> names = {{'.', "ground"}, {'1', "water"}, {'2', "road"}};
  std::vector<std::string> members;
  members.reserve(rates.size());
  for (const auto& [symbol, rate] : rates) {
    members.push_back(
        absl::StrFormat(R"("%s":{%s})", names.at(symbol),
                        rate == kNoWay ? R"("blocked":true)" : absl::StrCat(R"("cost":)", rate)));
  }
  return absl::StrCat(R"("terrain":{)", absl::StrJoin(members, ","), "}");
}

std::string SettingsOf(const MeshSketch& mesh) {
  std::vector<std::string> doors;
  for (const auto& [id, box] : mesh.doors) {
    const std::string min = JsonOf(Point{1.0 * box.min.x, 0, 1.0 * box.min.y});
    const std::string max = JsonOf(Point{box.max.x + 1.0, 2, box.max.y + 1.0});
    doors.push_back(absl::StrFormat(R"({"id":"%s","min":%s,"max":%s})", id, min, max));
  }
  std::vector<std::string> links;
  links.reserve(mesh.links.size());
  for (const MeshSketch::Link& link : mesh.links) {
    links.push_back(absl::StrFormat(R"({"id":"%s","from":%s,"to":%s,"cost":%g,"two_way":%s})",
                                    link.id, JsonOf(MiddleOf(link.from)), JsonOf(MiddleOf(link.to)),
                                    link.cost, link.two_way ? "true" : "false"));
  }
  std::vector<std::string> profiles;
  for (const auto& [name, rates] : mesh.profiles) {
    if (!name.empty()) profiles.push_back(absl::StrFormat(R"("%s":{%s})", name, JsonOf(rates)));
  }
  return absl::StrFormat(R"({%s,"doors":[%s],"links":[%s],"profiles":{%s}})",
                         JsonOf(mesh.profiles.at("")), absl::StrJoin(doors, ","),
                         absl::StrJoin(links, ","), absl::StrJoin(profiles, ","));
}

Cell AnyGround(std::mt19937& random, const Rows& rows) {
  while (true) {
    const Cell square{Pick(random, rows[0].size()), Pick(random, rows.size())};
    if (rows[square.y][square.x] != '#') return square;
  }
}

MeshSketch SketchOf(std::mt19937& random, Rows rows) {
  rows.front().front() = rows.back().back() = '.';
  MeshSketch mesh{.rows = rows, .profiles = {{"", {{'.', 1}}}}};
  for (int door = 2 + Pick(random, 6); door > 0; --door) {
    const Cell min = AnyGround(random, rows);
    mesh.doors[absl::StrCat("door", door)] = {min,
                                              {min.x + Pick(random, 3), min.y + Pick(random, 3)}};
  }
  return mesh;
}

MeshSketch RandomFloor(std::mt19937& random, const std::string& ground) {
  const Cell size{4 + Pick(random, 17), 4 + Pick(random, 17)};
  return SketchOf(random, RandomRows(random, size.x, size.y, ground));
}

MeshSketch EvenMesh(std::mt19937& random) { return RandomFloor(random, "."); }

void AddMeshLinks(std::mt19937& random, MeshSketch& mesh) {
  for (int link = 1 + Pick(random, 6); link > 0; --link) {
    const Cell from = AnyGround(random, mesh.rows);
    const Cell to = AnyGround(random, mesh.rows);
    if (from == to) continue;
    mesh.links.push_back({absl::StrCat("link", link), from, to,
                          PickFrom(random, std::array{0.0, 1.5, 30.0}), OneIn(random, 3)});
  }
}

MeshSketch MeshWithLinks(std::mt19937& random) {
  MeshSketch mesh = EvenMesh(random);
  AddMeshLinks(random, mesh);
  return mesh;
}

MeshSketch MeshWithTerrain(std::mt19937& random) {
  MeshSketch mesh = RandomFloor(random, ".12");
  mesh.profiles = {{"", {{'.', 1}, {'1', 1.5}, {'2', 0.75}}},
                   {"dry", {{'.', 1}, {'1', kNoWay}, {'2', 1}}}};
  if (OneIn(random, 2)) AddMeshLinks(random, mesh);
  return mesh;
}

// Passages one square wide, with no loops: each junction is joined to the one above or to its left.
MeshSketch Maze(std::mt19937& random) {
  const Cell last{2 + 2 * Pick(random, 6), 2 + 2 * Pick(random, 6)};
  Rows rows(last.y + 1, std::string(last.x + 1, '#'));
  Box{{0, 0}, last}.ForEach([&](Cell at) {
    if (at.x % 2 == 1 || at.y % 2 == 1) return;
    rows[at.y][at.x] = '.';
    if (at == Cell{0, 0} || OneIn(random, 20)) return;
    const bool left = at.y == 0 || (at.x > 0 && OneIn(random, 2));
    (left ? rows[at.y][at.x - 1] : rows[at.y - 1][at.x]) = '.';
  });
  MeshSketch mesh = SketchOf(random, rows);
  mesh.has_loops = false;
  return mesh;
}

std::set<std::string> SomeFeatures(std::mt19937& random, const MeshSketch& mesh) {
  std::set<std::string> features;
  for (const auto& door : mesh.doors) {
    if (!OneIn(random, 3)) features.insert(door.first);
  }
  for (const MeshSketch::Link& link : mesh.links) {
    if (OneIn(random, 3)) features.insert(link.id);
  }
  return features;
}

Subject Meshes(std::string name, MeshSketch (*sketch)(std::mt19937&)) {
  const auto draw = [sketch](std::mt19937& random, const Examine& examine) {
    const MeshSketch mesh = sketch(random);
    const std::string tiles = navmesh::SaveAsRecastDemo(navmesh::DrawTiles(mesh.rows));
    const std::string settings = SettingsOf(mesh);
    const auto bare =
        ReadWorld(MemorySource("m.navmesh", {{"m.navmesh", tiles}}, settings)).value();
    const bool indexed = OneIn(random, 2) && bare->BuildIndex({}).ok();
    for (const std::set<std::string>& shut : {{}, SomeFeatures(random, mesh)}) {
      const auto world = shut.empty() ? bare : Shutting(*bare, shut);
      const std::string text =
          absl::StrCat(absl::StrJoin(mesh.rows, "\n"), "\n", settings,
                       "\nshut: ", absl::StrJoin(shut, " "), indexed ? "\nindexed" : "");
      for (const auto& profile : mesh.profiles) {
        examine({*world, MeshModel(mesh, profile.first, shut, indexed), text, profile.first});
      }
    }
  };
  // The places of Reach, Flee and Surround are no polygons. navmesh_test has those.
  return {std::move(name),
          {"FindPath", "FindRoute", "CheckPath", "Raycast", "NearestWalkable", "RandomPoint",
           "GetCosts"},
          30,
          draw,
          /*only_those=*/true};
}

const Enrolment kMeshes({
    Meshes("EvenMeshes", EvenMesh),
    Meshes("MeshesWithLinks", MeshWithLinks),
    Meshes("MeshesWithTerrain", MeshWithTerrain),
    Meshes("CorridorMeshes", Maze),
});

}  // namespace
}  // namespace jerboa::conformance
