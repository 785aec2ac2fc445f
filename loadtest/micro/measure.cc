#include "loadtest/micro/measure.h"

#include <iostream>

#include "absl/strings/str_format.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "maps/formats/moving_ai/scenario.h"
#include "maps/formats/table.h"

namespace jerboa::micro {
namespace {

void PrintFigure(std::string_view what, double value, std::string_view unit,
                 const std::string& verdict) {
  std::cout << absl::StrFormat("%-58s %10.4g %-3s %s\n", std::string(what), value,
                               std::string(unit), verdict)
            << std::flush;
}

}  // namespace

std::vector<PathQuery> Sample::Some(size_t count, Solver solver) const {
  std::vector<PathQuery> some(std::min(count, queries.size()));
  for (size_t i = 0; i < some.size(); ++i) {
    some[i] = queries[(2 * i + 1) * queries.size() / (2 * some.size())];
    some[i].solver = solver;
  }
  return some;
}

absl::StatusOr<Sample> ReadSample(const std::string& file) {
  const auto read = [](const std::string& path) {
    return ReadFile(path, MapLimits().max_file_bytes);
  };
  Sample sample;
  JERBOA_ASSIGN_OR_RETURN(sample.grid, ReadMap<GridData>({.file = file, .read = read}));
  JERBOA_ASSIGN_OR_RETURN(const std::string text, read(file + ".scen"));
  JERBOA_ASSIGN_OR_RETURN(const Scenario scenario, ParseScenario(text, file + ".scen"));
  for (const ScenarioQuery& query : scenario.queries) {
    sample.queries.push_back({.start = {1.0 * query.start.x, 1.0 * query.start.y},
                              .goal = {1.0 * query.goal.x, 1.0 * query.goal.y}});
  }
  return sample;
}

void Report::Note(std::string_view what, double value, std::string_view unit) const {
  PrintFigure(what, value, unit, "");
}

void Report::AtMost(std::string_view what, double value, std::string_view unit, double target) {
  all_met_ = all_met_ && value <= target;
  PrintFigure(what, value, unit,
              absl::StrFormat("at most %g%s", target, value <= target ? "" : ": MISSED"));
}

void Report::AtLeast(std::string_view what, double value, std::string_view unit, double target) {
  all_met_ = all_met_ && value >= target;
  PrintFigure(what, value, unit,
              absl::StrFormat("at least %g%s", target, value >= target ? "" : ": MISSED"));
}

absl::StatusOr<Pass> TimePaths(const World& world, const std::vector<PathQuery>& queries,
                               int rounds) {
  Workspace workspace;
  Path path;
  Pass pass;
  absl::Status status;
  const auto count = static_cast<double>(queries.size());
  const double seconds = BestSeconds(rounds, [&] {
    pass.costs.clear();
    pass.expanded = 0;
    for (const PathQuery& query : queries) {
      status.Update(world.FindPath(query, workspace, path));
      pass.costs.push_back(path.cost);
      pass.expanded += static_cast<double>(path.expanded) / count;
    }
  });
  JERBOA_RETURN_IF_ERROR(status);
  pass.micros = seconds * 1e6 / count;
  return pass;
}

}  // namespace jerboa::micro
