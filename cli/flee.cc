#include <iostream>

#include "cli/query_flags.h"

namespace jerboa {
namespace {

struct FleeFlags : QueryFlags {
  std::string start;
  std::vector<std::string> threats;
  double distance = 0;
  double clearance = 0;
  double max_cost = 0;
  std::string shape;
};

absl::Status RunFlee(const FleeFlags& flags) {
  if (flags.request.empty() && (flags.threats.empty() || flags.distance == 0))
    return UsageError("give a start, some threats and --distance, or --request");
  v1::FleeRequest request;
  JERBOA_RETURN_IF_ERROR(flags.Read(request));
  if (!flags.start.empty())
    JERBOA_RETURN_IF_ERROR(ParsePoint(flags.start, *request.mutable_start()));
  JERBOA_RETURN_IF_ERROR(ParsePoints(flags.threats, *request.mutable_threats()));
  if (flags.distance != 0) request.set_distance(flags.distance);
  if (flags.clearance != 0) request.set_clearance(flags.clearance);
  if (flags.max_cost != 0) request.set_max_cost(flags.max_cost);
  SetEnum(flags.shape, request, &v1::FleeRequest::set_shape);
  JERBOA_RETURN_IF_ERROR(flags.Fill(request));
  FleeQuery query;
  Scene scene;
  JERBOA_RETURN_IF_ERROR(flags.Open(request, {flags.start}, query, scene));
  Path path;
  JERBOA_RETURN_IF_ERROR(scene.world->Flee(query, scene.workspace, path));

  JERBOA_RETURN_IF_ERROR(
      flags.Draw(scene, query, Summary(path), path.points, [&](MapPicture& picture) {
        for (const Point& threat : query.threats) picture.DrawRing(threat, query.distance);
        picture.DrawPath(path);
        for (const Point& threat : query.threats)
          picture.DrawMarker(threat, MapPicture::kPathColor);
        picture.DrawMarker(query.start, MapPicture::kStartColor);
      }));
  if (flags.json) {
    PrintReply<v1::FleeResponse>(path, scene);
  } else {
    std::cout << Summary(path) << "\n";
    PrintPoints(path, scene.info());
  }
  return absl::OkStatus();
}

void DefineFlee(Command& command) {
  auto& flags = command.Make<FleeFlags>();
  flags.map.AddFlags(command);
  command.Add("start", flags.start, "Where the mover is").Label("X,Y[,Z]");
  command.Add("threats", flags.threats, "What to get away from").Label("X,Y[,Z]");
  command.Add("--distance", flags.distance, "How far from each threat to end");
  command.Add("--clearance", flags.clearance, "Pass no nearer to a threat than this");
  command.Add("--max-cost", flags.max_cost, "The most that the path may cost");
  command.Add("--shape", flags.shape, "Which points to give; corners by default")
      .OneOf(WordsFor(v1::Shape_descriptor()));
  flags.AddFlags(command, "Flee");
  command.Footer(
      "Example:\n  jerboa flee demo/keep.map 8,30 6,33 11,31 --distance 10 --png flee.png");
  command.OnRun([&flags] { return RunFlee(flags); });
}

const Subcommand kFlee("flee", "Find the cheapest way to get clear of some threats", DefineFlee);

}  // namespace
}  // namespace jerboa
