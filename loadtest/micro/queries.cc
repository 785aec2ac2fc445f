// Flow fields, rays, and queries that must not grow with the map.

#include <random>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "loadtest/micro/measure.h"
#include "maps/grid/direction.h"
#include "solvers/world/grid/grid_world.h"

namespace jerboa::micro {
namespace {

// The mean time of one of these fields, in seconds.
absl::StatusOr<double> TimeFields(const World& world, const std::vector<FlowQuery>& queries) {
  Workspace workspace;
  absl::Status status;
  const double seconds = BestSeconds(3, [&] {
    for (const FlowQuery& query : queries) {
      status.Update(world.GetFlowField(query, workspace).status());
    }
  });
  JERBOA_RETURN_IF_ERROR(status);
  return seconds / static_cast<double>(queries.size());
}

// Times clear rays of about 100 cells, between random places.
absl::Status MeasureRays(const World& world, RayMode mode, Report& report) {
  std::mt19937 random(3);
  const auto below = [&](int32_t count) { return static_cast<int32_t>(random() % count); };
  Workspace workspace;
  std::vector<RayQuery> rays;
  double cells = 0;
  for (int tries = 0; tries < 2'000'000 && rays.size() < 5000; ++tries) {
    const Cell from{below(world.info().width), below(world.info().height)};
    const Cell to{from.x + below(241) - 120, from.y + below(241) - 120};
    if (StepsBetween(from, to) < 80) continue;
    const RayQuery ray{{1.0 * from.x, 1.0 * from.y}, {1.0 * to.x, 1.0 * to.y}, mode};
    JERBOA_ASSIGN_OR_RETURN(const RayResult result, world.Raycast(ray, workspace));
    if (!result.clear) continue;
    rays.push_back(ray);
    cells += StepsBetween(from, to);
  }
  if (rays.empty()) return absl::FailedPreconditionError("the map has no room for long rays");
  const double seconds = BestSeconds(5, [&] {
    for (const RayQuery& ray : rays) world.Raycast(ray, workspace).IgnoreError();
  });
  report.AtMost(absl::StrCat(mode == RayMode::kWalk ? "walking" : "sight", " ray, per 100 cells"),
                seconds * 1e8 / cells, "us", 1);
  return absl::OkStatus();
}

// Goals and windows near the middle of open ground, with the sample's default mover.
absl::Status MeasureOpenGround(const Sample& sample, int32_t side, Report& report) {
  const auto world = MakeGridWorld(
      {.width = side,
       .height = side,
       .symbols = std::vector<uint8_t>(static_cast<size_t>(side) * side, kGroundSymbol),
       .profiles = sample.grid.profiles});
  const int32_t middle = side / 2;
  const Point centre{1.0 * middle, 1.0 * middle};
  const std::string size = absl::StrCat(" on open ", side, "x", side);
  for (const Solver solver : {Solver::kAuto, Solver::kAStar, Solver::kJpsBit}) {
    std::vector<PathQuery> queries;
    Box{{-10, -10}, {10, 10}}.ForEach(
        [&](Cell by) { queries.push_back({centre, {centre.x + by.x, centre.y + by.y}, solver}); });
    JERBOA_ASSIGN_OR_RETURN(const Pass pass, TimePaths(*world, queries, 5));
    report.Note(absl::StrCat(NameOf(solver), " to a goal within 10 cells", size), pass.micros,
                "us");
  }
  const Box window{{middle - 32, middle - 32}, {middle + 31, middle + 31}};
  JERBOA_ASSIGN_OR_RETURN(const double seconds, TimeFields(*world, {{{centre}, window}}));
  report.Note(absl::StrCat("a 64x64 flow field", size), seconds * 1e6, "us");
  return absl::OkStatus();
}

}  // namespace

absl::Status MeasureQueries(const Sample& sample, Report& report) {
  const auto world = MakeGridWorld(sample.grid);
  std::vector<FlowQuery> fields;
  for (const PathQuery& query : sample.Some(10)) fields.push_back({{query.goal}});
  JERBOA_ASSIGN_OR_RETURN(const double seconds, TimeFields(*world, fields));
  report.AtMost("a whole flow field", seconds * 1e3, "ms", 30);
  JERBOA_RETURN_IF_ERROR(MeasureRays(*world, RayMode::kWalk, report));
  JERBOA_RETURN_IF_ERROR(MeasureRays(*world, RayMode::kSight, report));
  JERBOA_RETURN_IF_ERROR(MeasureOpenGround(sample, 128, report));
  return MeasureOpenGround(sample, 4096, report);
}

}  // namespace jerboa::micro
