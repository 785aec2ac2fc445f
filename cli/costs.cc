#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/query_flags.h"

namespace jerboa {
namespace {

struct CostsFlags : QueryFlags {
  std::vector<std::string> sources;
  std::vector<std::string> targets;
  double max_cost = 0;
};

// Labels each target with the least that it costs from any source.
void DrawCosts(const CostsQuery& query, const std::vector<double>& costs, MapPicture& picture) {
  for (const Point& source : query.sources) picture.DrawMarker(source, MapPicture::kStartColor);
  for (size_t target = 0; target < query.targets.size(); ++target) {
    double least = -1;
    for (size_t i = target; i < costs.size(); i += query.targets.size()) {
      if (least < 0 || (costs[i] >= 0 && costs[i] < least)) least = costs[i];
    }
    picture.DrawMarker(query.targets[target], MapPicture::kGoalColor);
    picture.DrawLabel(query.targets[target], least < 0 ? "no way" : absl::StrFormat("%.4g", least));
  }
}

absl::Status RunCosts(const CostsFlags& flags) {
  if (flags.request.empty() && (flags.sources.empty() || flags.targets.empty()))
    return UsageError("give --from and --to, or --request");
  v1::GetCostsRequest request;
  JERBOA_RETURN_IF_ERROR(flags.Read(request));
  JERBOA_RETURN_IF_ERROR(ParsePoints(flags.sources, *request.mutable_sources()));
  JERBOA_RETURN_IF_ERROR(ParsePoints(flags.targets, *request.mutable_targets()));
  if (flags.max_cost != 0) request.set_max_cost(flags.max_cost);
  JERBOA_RETURN_IF_ERROR(flags.Fill(request));
  std::vector<std::string> typed = flags.sources;
  typed.insert(typed.end(), flags.targets.begin(), flags.targets.end());
  CostsQuery query;
  Scene scene;
  JERBOA_RETURN_IF_ERROR(flags.Open(request, typed, query, scene));
  std::vector<double> costs;
  JERBOA_RETURN_IF_ERROR(scene.world->GetCosts(query, scene.workspace, costs));

  const std::string summary = absl::StrCat(query.sources.size(), " by ", query.targets.size());
  JERBOA_RETURN_IF_ERROR(flags.Draw(
      scene, query, summary, {}, [&](MapPicture& picture) { DrawCosts(query, costs, picture); }));
  if (flags.json) {
    PrintReply<v1::GetCostsResponse>(costs, scene);
    return absl::OkStatus();
  }
  for (size_t i = 0; i < costs.size(); ++i) {
    std::cout << absl::StrFormat("%.10g", costs[i])
              << ((i + 1) % query.targets.size() == 0 ? "\n" : " ");
  }
  return absl::OkStatus();
}

void DefineCosts(Command& command) {
  auto& flags = command.Make<CostsFlags>();
  flags.map.AddFlags(command);
  command.Add("--from", flags.sources, "A source, which gets a row. Repeatable").Label("X,Y[,Z]");
  command.Add("--to", flags.targets, "A target, which gets a column. Repeatable").Label("X,Y[,Z]");
  command.Add("--max-cost", flags.max_cost, "A dearer way counts as none, which is -1");
  flags.AddFlags(command, "GetCosts");
  command.Footer("Example:\n  jerboa costs demo/keep.map --from 3,36 --to 44,9 --to 8,30");
  command.OnRun([&flags] { return RunCosts(flags); });
}

const Subcommand kCosts("costs", "Give the costs from some points to others", DefineCosts);

}  // namespace
}  // namespace jerboa
