// Fuzzes one map format, through the loader and on into the queries:
//
//   map_fuzz --file=a.tmx CORPUS
//
// An input is a set of files. Each line "%% NAME" begins another, such as a tileset or
// a.settings.json; what comes before the first is the map's own file. With the name of a game for
// the file, the others are imported from the folder of that name.

#include <map>

#include "absl/strings/str_split.h"
#include "maps/formats/import/import.h"
#include "maps/formats/jgrid/grid_file.h"
#include "maps/formats/moving_ai/scenario.h"
#include "maps/formats/navmesh/mesh_file.h"
#include "solvers/load/load_world.h"
#include "tests/files.h"
#include "tests/fuzz/fuzz.h"

namespace jerboa {
namespace {

std::string map_file;

std::map<std::string, std::string> SplitFiles(const std::string& input) {
  const std::vector<std::string> parts = absl::StrSplit(input, "\n%% ");
  std::map<std::string, std::string> files = {{map_file, parts[0]}};
  for (size_t i = 1; i < parts.size(); ++i) {
    files.insert(absl::StrSplit(parts[i], absl::MaxSplits('\n', 1)));
  }
  return files;
}

// A few places on the map, each with its floor.
std::vector<std::pair<Point, std::string>> SomePlaces(const MapView& view) {
  std::vector<std::pair<Point, std::string>> places;
  if (view.grid) {
    const GridView& grid = *view.grid;
    for (const double share : {0.01, 0.5, 0.99}) {
      places.emplace_back(
          Point{grid.origin.x + (grid.window.min.x + share * grid.width) * grid.cell_size,
                grid.origin.y + (grid.window.min.y + share * grid.height) * grid.cell_size,
                grid.floors.min + share * grid.floors.count()},
          "");
    }
  }
  for (const FloorView& floor : view.floors) {
    if (floor.figures.empty() || places.size() >= 4) continue;
    for (const Figure* figure : {&floor.figures.front(), &floor.figures.back()}) {
      if (figure->points.empty()) continue;
      const Point a = figure->points.front();
      const Point b = figure->points[figure->points.size() / 2];
      places.emplace_back(Point{(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2}, floor.id);
    }
  }
  return places;
}

// Damaged polygons overlap, fold and lose their area, which cones and cuts must bear.
void ExerciseMesh(const World& world, const std::string& profile, const Point& start,
                  const Point& goal, Workspace& workspace) {
  const Point middle = Lerp(start, goal, 0.5);
  Path path;
  const PathQuery query{
      .start = start,
      .goal = goal,
      .profile = profile,
      .snap_radius = 3,
      .range = GoalRange{0, 1},
      .avoid = {{.center = middle, .radius = 0.3}, {.min = start, .max = start, .cost = 2}}};
  if (world.FindPath(query, workspace, path).ok()) RequireSound(path);
  if (world.Flee({start, {middle}, 3, 1, 5, Shape::kCorners, profile}, workspace, path).ok())
    RequireSound(path);
  world.Raycast({start, goal, RayMode::kSight, profile}, workspace).IgnoreError();
}

// A map that was accepted must be safe to query. Most of these calls may rightly be refused.
void Exercise(const World& world, const std::string& profile) {
  const WorldInfo& info = world.info();
  const bool is_vast = 1.0 * info.width * info.height * info.shape.floors.count() > 1e6;
  const absl::StatusOr<MapView> view = world.View(
      {.profile = profile,
       .window = is_vast ? std::optional(Box{info.shape.extent.min, info.shape.extent.min})
                         : std::nullopt,
       .regions = true,
       .exits = info.kind == MapKind::kGrid});
  if (!view.ok()) return;
  const auto places = SomePlaces(*view);
  Workspace workspace;
  Path path;
  for (size_t i = 0; i + 1 < places.size(); ++i) {
    const auto& [start, start_floor] = places[i];
    const auto& [goal, goal_floor] = places[i + 1];
    for (const Shape shape : {Shape::kCorners, Shape::kSmooth}) {
      const PathQuery query{.start = start,
                            .goal = goal,
                            .shape = shape,
                            .profile = profile,
                            .snap_radius = 3,
                            .allow_partial = true};
      if (world.FindPath(query, workspace, path).ok()) RequireSound(path);
    }
    world.Raycast({.start = start, .goal = goal, .profile = profile}, workspace).IgnoreError();
    world.Slide({start, goal, profile}, workspace).IgnoreError();
    if (info.kind == MapKind::kNavMesh) ExerciseMesh(world, profile, start, goal, workspace);
    world.RandomPoint({start, 5, i, profile}, workspace).IgnoreError();
    world
        .FindRoute({{"", start_floor, start.x, start.y}, {"", goal_floor, goal.x, goal.y}},
                   workspace)
        .IgnoreError();
  }
}

void ReadAndExercise(const MapSource& source) {
  const auto world = ReadWorld(source);
  RequireFairRefusal(world.status());
  if (!world.ok()) return;
  Exercise(**world, "");
  if ((*world)->info().kind == MapKind::kNavMesh &&
      (*world)->BuildIndex({.max_bytes = 1 << 22}).ok())
    Exercise(**world, "");
  if (!(*world)->info().profiles.empty()) Exercise(**world, (*world)->info().profiles.back());
}

void FuzzMap(const std::string& input) {
  if (map_file.ends_with(".scen"))
    return RequireFairRefusal(ParseScenario(input, map_file).status());
  std::map<std::string, std::string> files = SplitFiles(input);
  // Hardly any change would get past the checksum.
  if (map_file.ends_with(".navmesh")) navmesh::SealMeshFile(files[map_file]);
  SealGridFile(files[map_file]);
  MapSource source = MemorySource(map_file, files, files["a.settings.json"]);
  source.limits = {.max_cells = 1 << 14, .max_file_bytes = 1 << 20};
  const auto game = std::ranges::find(Games(), map_file, &Game::name);
  if (game == Games().end()) return ReadAndExercise(source);
  const absl::StatusOr<Import> import = game->import(source);
  RequireFairRefusal(import.status());
  for (const ImportedMap& map : import.value_or(Import()).maps)
    ReadAndExercise(
        MemorySource("a" + map.extension, {{"a" + map.extension, map.cells}}, map.settings));
}

}  // namespace
}  // namespace jerboa

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  constexpr std::string_view kFlag = "--file=";
  for (const std::string_view argument : std::span(*argv, *argc)) {
    if (argument.starts_with(kFlag)) jerboa::map_file = argument.substr(kFlag.size());
  }
  jerboa::Require(!jerboa::map_file.empty(), "--file=NAME says which format to read");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  jerboa::FuzzMap(std::string(reinterpret_cast<const char*>(data), size));
  return 0;
}
