#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/query_flags.h"

namespace jerboa {
namespace {

struct ReachFlags : QueryFlags {
  std::string start;
  double max_cost = 0;
};

absl::Status RunReach(const ReachFlags& flags) {
  if (flags.request.empty() && flags.start.empty())
    return UsageError("give a start and --max-cost, or --request");
  v1::ReachRequest request;
  JERBOA_RETURN_IF_ERROR(flags.Read(request));
  if (!flags.start.empty())
    JERBOA_RETURN_IF_ERROR(ParsePoint(flags.start, *request.mutable_start()));
  if (flags.max_cost != 0) request.set_max_cost(flags.max_cost);
  JERBOA_RETURN_IF_ERROR(flags.Fill(request));
  ReachQuery query;
  Scene scene;
  JERBOA_RETURN_IF_ERROR(flags.Open(request, {flags.start}, query, scene));
  ReachResult result;
  JERBOA_RETURN_IF_ERROR(scene.world->Reach(query, scene.workspace, result));

  const std::string summary = absl::StrCat(WordFor(result.outcome), ", ", result.points.size(),
                                           " places within ", query.max_cost);
  JERBOA_RETURN_IF_ERROR(flags.Draw(scene, query, summary, result.points, [&](MapPicture& picture) {
    picture.DrawPlaces(result.points, MapPicture::kTraceColor);
    picture.DrawMarker(query.start, MapPicture::kStartColor);
  }));
  if (flags.json) {
    PrintReply<v1::ReachResponse>(result, scene);
    return absl::OkStatus();
  }
  std::cout << summary << "\n";
  for (size_t i = 0; i < result.points.size(); ++i) {
    std::cout << absl::StrFormat("%s  %.7g\n", FormatPoint(result.points[i], scene.info()),
                                 result.costs[i]);
  }
  return absl::OkStatus();
}

void DefineReach(Command& command) {
  auto& flags = command.Make<ReachFlags>();
  flags.map.AddFlags(command);
  command.Add("start", flags.start, "Where the mover is").Label("X,Y[,Z]");
  command.Add("--max-cost", flags.max_cost, "The most that a place may cost");
  flags.AddFlags(command, "Reach");
  command.Footer("Example:\n  jerboa reach demo/keep.map 3,36 --max-cost 6 --png reach.png");
  command.OnRun([&flags] { return RunReach(flags); });
}

const Subcommand kReach("reach", "List the places that a mover can reach within a cost",
                        DefineReach);

}  // namespace
}  // namespace jerboa
