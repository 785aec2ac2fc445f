// Structs are filled both by position and by name, since a program may have done either.

#include "show.h"
#include "solvers/load/load_world.h"

using namespace jerboa;

namespace {

void FindPaths(const World& world, Workspace& workspace) {
  Path path;
  for (const Solver solver :
       {Solver::kAuto, Solver::kDijkstra, Solver::kBfs, Solver::kGreedy, Solver::kAStar,
        Solver::kJps, Solver::kJpsBit, Solver::kJpsBitPrune, Solver::kJpsBitPre,
        Solver::kJpsBitPrunePre, Solver::kIndex, Solver::kHpa}) {
    const absl::Status status = world.FindPath({{3, 36}, {44, 9}, solver}, workspace, path);
    SHOW(solver, NameOf(solver), status.code(), path.outcome);
  }
  const PathQuery named{.start = {3, 36},
                        .goal = {44, 9},
                        .solver = Solver::kAStar,
                        .heuristic = Heuristic::kOctile,
                        .shape = Shape::kCells,
                        .profile = "ogre",
                        .snap_radius = 1,
                        .allow_partial = true,
                        .max_expansions = 99999,
                        .max_cost = 500,
                        .other_goals = {{20, 38}},
                        .range = GoalRange{.min = 0, .max = 2, .needs_sight = false},
                        .trace = true};
  const PathQuery placed{{3, 36},
                         {44, 9},
                         Solver::kAStar,
                         Heuristic::kZero,
                         Shape::kCorners,
                         "rook",
                         1,
                         false,
                         0,
                         0,
                         {},
                         GoalRange{1, 2, true},
                         true};
  for (const PathQuery& query : {named, placed}) {
    SHOW(world.FindPath(query, workspace, path).code());
    SHOW(path.outcome, path.cost, path.points.front(), path.solver, path.goal_index);
    SHOW(path.expanded > 0, path.trace.empty(), path.links.size());
    SHOW(world.CheckPath({path.points, path.links, query.profile}, workspace)->valid);
  }
  path.Clear();
  SHOW(path.outcome, path.points.size(), kMaxGoals);
  SHOW(Heuristic::kAuto, Heuristic::kManhattan, Heuristic::kEuclidean, Heuristic::kChebyshev);
  SHOW(Shape::kSmooth, Shape::kCostOnly, Outcome::kFound, Outcome::kPartial, Outcome::kUnreachable);
  SHOW(Outcome::kLimitReached, Outcome::kStartBlocked, Outcome::kGoalBlocked,
       Outcome::kOutOfBounds);
}

void AskSmallQueries(const World& world, Workspace& workspace) {
  const RayQuery look{.start = {12, 1}, .goal = {18, 1}, .mode = RayMode::kSight, .profile = ""};
  const RayResult ray = world.Raycast(look, workspace).value();
  SHOW(ray.clear, ray.last, world.Raycast({{0, 0}, {9, 0}, RayMode::kWalk, ""}, workspace)->clear);
  const NearestQuery around{.point = {30, 4.2}, .radius = 3, .profile = ""};
  const PointResult nearest = world.NearestWalkable(around, workspace).value();
  const RandomPointQuery draw{.center = {3, 36}, .radius = 5, .seed = 1, .profile = ""};
  SHOW(nearest.outcome, nearest.point.x, world.RandomPoint(draw, workspace)->point);
  const CheckPathQuery walk{.points = {{0, 1}, {14, 1}, {20, 1}}, .links = {}, .profile = ""};
  const CheckPathResult checked = world.CheckPath(walk, workspace).value();
  SHOW(checked.valid, checked.failed_segment, checked.last);
  const SlideQuery push{.start = {12, 1}, .goal = {18, 1}, .profile = ""};
  const SlideResult slid = world.Slide(push, workspace).value();
  SHOW(slid.outcome, slid.end);
}

void UseGridInMemory(Workspace& workspace) {
  const auto world = GridFromRows({".@.."}, R"({"links": [{"id": "hop", "from": {"x": 0, "y": 0},
                                            "to": {"x": 2, "y": 0}, "cost": 5}]})")
                         .value();
  Path path;
  SHOW(world->FindPath({{0, 0}, {3, 0}}, workspace, path).ok());
  SHOW(path.cost, path.links == std::vector{LinkUse{.segment = 0, .id = "hop"}});
  const FlowQuery flow{.goals = {{3, 0}}, .window = Box{{0, 0}, {3, 0}}, .profile = ""};
  const FlowField field = world->GetFlowField(flow, workspace).value();
  const FlowLink& link = field.links.at(0);
  SHOW(field.outcome, field.window.max, field.costs[0], link.from, link.to, link.id);
  SHOW(field.directions == std::vector<uint8_t>{kFlowLink, kFlowNone, 1, kFlowGoal});
  const ViewQuery all{.profile = "", .window = std::nullopt, .regions = true, .costs = true};
  const GridView grid = world->View(all)->grid.value();
  SHOW(grid.width, grid.height, grid.cell_size, grid.origin, grid.world_units, grid.window.max);
  SHOW(+grid.walkable[0], grid.regions[1], grid.costs[0]);

  const auto open = world->Change({}, {{.id = "gap", .min = Point{1, 0}, .terrain = "."}}).value();
  const std::string gap[] = {"gap"};
  for (const std::shared_ptr<const World>& instance :
       {open, open->Change(gap, {}).value(), world->Under(open->patches())}) {
    SHOW(instance->FindPath({{0, 0}, {3, 0}}, workspace, path).ok());
    SHOW(path.cost, instance->patches().size(), instance->serial() != world->serial());
  }
  SHOW(world->shared_from_this() == world);
}

void UseVenue(Workspace& workspace) {
  const auto world = LoadWorld("maps/guildhall.geojson")->world;
  const RouteQuery query{.start = RouteEnd{.place = "", .floor = "Ground", .x = 12, .y = 9},
                         .goal = {"Great atlas"},
                         .accessible = true,
                         .allow_restricted = false,
                         .trace = true};
  const Route route = world->FindRoute(query, workspace).value();
  SHOW(route.outcome, route.cost > route.length, route.expanded > 0, route.trace.empty());
  for (const RouteLeg& leg : route.legs) {
    const Passage& lift = leg.entry ? *leg.entry : leg.exit.value();
    SHOW(leg.floor, leg.floor_name, leg.length > 0, leg.points.empty(), leg.doors.back().id);
    SHOW(lift.id, lift.kind, lift.name, lift.x > 27, lift.y > 11);
  }
  const MapView view = world->View({}).value();
  SHOW(view.grid.has_value(), view.y_up, view.geographic);
  for (const FloorView& floor : view.floors) {
    SHOW(floor.id, floor.name, floor.ordinal);
    for (const Figure& figure : floor.figures) {
      if (figure.id != "forge" || figure.kind != "room") continue;
      SHOW(figure.name, figure.points.empty(), figure.filled, figure.holes.size(), figure.shut);
      static_assert(std::is_same_v<decltype(figure.region), uint32_t>);
    }
  }
}

void Load() {
  for (const char* file : {"castle.obj", "castle-baked.navmesh", "roads.graph.json", "imdf"}) {
    const LoadedWorld loaded = LoadWorld(std::string("maps/") + file).value();
    SHOW(file, NameOf(loaded.world->info().kind), loaded.version);
  }
  SHOW(MapKind::kGrid, MapKind::kNavMesh, MapKind::kGraph, MapKind::kVenue);
  SHOW(LoadWorld("maps/none.map").status().code());

  const std::string text = "height 1\nwidth 2\nmap\n..\n";
  bool told = false;
  const LoadOptions options{.limits = {.max_cells = 99, .max_file_bytes = 999},
                            .confine_to = "maps",
                            .settings = R"({"profiles": {"rook": {"moves": 4}}})",
                            .content = text,
                            .on_dependency = [&](const std::string&) { told = true; },
                            .progress = [](double) { return true; }};
  const WorldInfo info = LoadWorld("maps/unwritten.map", options)->world->info();
  SHOW(info.width, info.height, info.profiles.at(0));
  static_assert(std::is_same_v<decltype(info.slow_profiles), std::vector<std::string>>);
  SHOW(info.report.notes.empty(), info.report.warnings.empty());
  SHOW(LoadWorld("maps/keep.map", {.on_dependency = options.on_dependency}).ok());
  SHOW(told);

  const MapSource source{
      .file = "archive/a.map",
      .settings = "",
      .limits = {},
      .read = [&](const std::string&) -> absl::StatusOr<std::string> { return text; },
      .list = [](const std::string&) { return std::vector<std::string>(); },
      .progress = options.progress};
  SHOW(ReadWorld(source).value()->info().width);
}

struct Scratch : Workspace::Part {
  size_t Bytes() const override { return 100; }
  int uses = 0;
};

void UseWorkspace() {
  Workspace workspace(1 << 20);
  ++workspace.Get<Scratch>().uses;
  SHOW(workspace.Get<Scratch>().uses, workspace.Bytes() >= 100, workspace.max_bytes());
  workspace.Shrink(0);
  workspace.set_should_stop([] { return true; });
  SHOW(workspace.Get<Scratch>().uses, workspace.ShouldStop(), Workspace::kDefaultMaxBytes);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): a call that fails should end the program.
int main() {
  const std::shared_ptr<const World> keep = LoadWorld("maps/keep.map").value().world;
  SHOW(keep->IndexBytes(), keep->Bytes() > 0);
  SHOW(keep->BuildIndex(IndexBudget{.max_bytes = 1 << 30, .should_stop = [] { return false; }})
           .ok());
  SHOW(keep->IndexBytes() > 0);
  Workspace workspace;
  FindPaths(*keep, workspace);
  AskSmallQueries(*keep, workspace);
  UseGridInMemory(workspace);
  UseVenue(workspace);
  Load();
  UseWorkspace();
}
