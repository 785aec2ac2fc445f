// What an instance costs: its memory, a change to it, and a query in it.

#include <random>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "loadtest/micro/measure.h"
#include "service/telemetry/allocator.h"
#include "solvers/world/grid/grid_world.h"

namespace jerboa::micro {
namespace {

using SharedWorld = std::shared_ptr<const World>;

// Ten doors of four cells, each at a bend of one of the scenario's paths, so that they are in the
// way.
absl::StatusOr<std::vector<Patch>> TenDoors(const World& world, const Sample& sample,
                                            std::mt19937& random) {
  std::vector<Patch> doors;
  Workspace workspace;
  Path path;
  for (int door = 0; door < 10; ++door) {
    const PathQuery& query = sample.queries[random() % sample.queries.size()];
    JERBOA_RETURN_IF_ERROR(world.FindPath(query, workspace, path));
    const Point at = path.points.empty() ? query.start : path.points[path.points.size() / 2];
    const Point end{std::min(at.x + (door % 2 == 0 ? 3 : 0), sample.grid.width - 1.0),
                    std::min(at.y + (door % 2 == 0 ? 0 : 3), sample.grid.height - 1.0)};
    doors.push_back({.id = absl::StrCat("door-", door), .min = at, .max = end});
  }
  return doors;
}

absl::Status MeasureMemory(const World& world, const Sample& sample, Report& report) {
  std::mt19937 random(1);
  std::vector<SharedWorld> instances(1000);
  double counted = 0;
  const size_t before = ReadAllocatorStats().allocated_bytes;
  for (SharedWorld& instance : instances) {
    JERBOA_ASSIGN_OR_RETURN(std::vector<Patch> doors, TenDoors(world, sample, random));
    JERBOA_ASSIGN_OR_RETURN(instance, world.Change({}, std::move(doors)));
    // An instance works out its regions at its first query.
    JERBOA_RETURN_IF_ERROR(TimePaths(*instance, sample.Some(1), 1).status());
    counted += static_cast<double>(instance->Bytes());
  }
  FlushThreadCache();
  const auto allocated = static_cast<double>(ReadAllocatorStats().allocated_bytes - before);
  report.AtMost("1,000 instances of ten doors, by jemalloc", allocated / 1e6, "MB", 50);
  report.AtMost("1,000 instances of ten doors, by World::Bytes", counted / 1e6, "MB", 50);
  return absl::OkStatus();
}

// Opens and shuts each door in turn; alone, and with a query that starts at its goal after each.
absl::Status MeasureToggle(const World& world, const std::vector<Patch>& doors,
                           const PathQuery& query, Report& report) {
  constexpr int kToggles = 200;
  absl::StatusOr<SharedWorld> instance = world.Change({}, doors);
  Workspace workspace;
  Path path;
  absl::Status status;
  const auto micros = [&](bool then_ask) {
    return 1e6 / kToggles * BestSeconds(5, [&] {
             for (int i = 0; i < kToggles && instance.ok(); ++i) {
               const Patch& door = doors[i / 2 % doors.size()];
               instance = i % 2 == 0 ? (*instance)->Change({&door.id, 1}, {})
                                     : (*instance)->Change({}, {door});
               if (!then_ask || !instance.ok()) continue;
               status.Update((*instance)->FindPath({query.start, query.start}, workspace, path));
             }
           });
  };
  const std::string size = absl::StrCat(world.info().width, "x", world.info().height);
  report.AtMost(absl::StrCat("toggling a door on ", size), micros(false), "us", 50);
  report.Note(absl::StrCat("  with the first query after it"), micros(true), "us");
  status.Update(instance.status());
  return status;
}

GridData FourByFour(const GridData& grid) {
  GridData large = grid;
  large.width *= 4;
  large.height *= 4;
  large.symbols.clear();
  Box{{0, 0}, {large.width - 1, large.height - 1}}.ForEach([&](Cell cell) {
    large.symbols.push_back(grid.symbols[cell.y % grid.height * grid.width + cell.x % grid.width]);
  });
  return large;
}

}  // namespace

absl::Status MeasureInstances(const Sample& sample, Report& report) {
  const SharedWorld world = MakeGridWorld(sample.grid);
  JERBOA_RETURN_IF_ERROR(MeasureMemory(*world, sample, report));

  std::mt19937 random(2);
  JERBOA_ASSIGN_OR_RETURN(const std::vector<Patch> doors, TenDoors(*world, sample, random));
  for (const SharedWorld& map : {world, MakeGridWorld(FourByFour(sample.grid))}) {
    JERBOA_RETURN_IF_ERROR(MeasureToggle(*map, doors, sample.queries[0], report));
  }

  JERBOA_ASSIGN_OR_RETURN(const SharedWorld instance, world->Change({}, doors));
  JERBOA_ASSIGN_OR_RETURN(const Pass bare,
                          TimePaths(*world, sample.Some(1000, Solver::kJpsBitPre), 3));
  report.Note("jps-bit-pre on the bare map", bare.micros, "us");
  for (const char* const state : {"with no index", "with the index"}) {
    JERBOA_ASSIGN_OR_RETURN(const Pass patched, TimePaths(*instance, sample.Some(1000), 3));
    report.Note(absl::StrCat("auto in the instance, ", state), patched.micros, "us");
    report.AtMost("  against the bare map", patched.micros / bare.micros, "x", 2);
    if (world->IndexBytes() == 0) JERBOA_RETURN_IF_ERROR(world->BuildIndex({}));
  }
  return absl::OkStatus();
}

}  // namespace jerboa::micro
