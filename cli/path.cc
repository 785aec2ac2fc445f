#include <iostream>

#include "absl/strings/str_cat.h"
#include "cli/path_flags.h"

namespace jerboa {
namespace {

struct PathFlags : QueryFlags {
  std::string start;
  std::string goal;
  PathOptionFlags options;
};

absl::Status RunPath(const PathFlags& flags) {
  if (flags.request.empty() && flags.goal.empty())
    return UsageError("give a start and a goal, such as 1,11 4,12, or --request");
  v1::FindPathRequest request;
  JERBOA_RETURN_IF_ERROR(flags.Read(request));
  if (!flags.goal.empty()) {
    JERBOA_RETURN_IF_ERROR(ParsePoint(flags.start, *request.mutable_start()));
    JERBOA_RETURN_IF_ERROR(ParsePoint(flags.goal, *request.mutable_goal()));
  }
  JERBOA_RETURN_IF_ERROR(flags.options.Fill(request));
  JERBOA_RETURN_IF_ERROR(flags.Fill(request));
  PathQuery query;
  Scene scene;
  JERBOA_RETURN_IF_ERROR(flags.Open(request, {flags.start, flags.goal}, query, scene));
  query.trace = !flags.png.empty();
  Path path;
  JERBOA_RETURN_IF_ERROR(scene.world->FindPath(query, scene.workspace, path));

  const std::string summary =
      absl::StrCat(Summary(path), " (", NameOf(path.solver), ", ", path.expanded, " expanded)");
  JERBOA_RETURN_IF_ERROR(flags.Draw(scene, query, summary, path.points, [&](MapPicture& picture) {
    picture.DrawPath(path);
    // These show what was asked for even where the path does not get there.
    picture.DrawMarker(query.start, MapPicture::kStartColor);
    picture.DrawMarker(query.goal, MapPicture::kGoalColor);
    for (const Point& goal : query.other_goals) picture.DrawMarker(goal, MapPicture::kGoalColor);
  }));
  if (flags.json) {
    PrintReply<v1::FindPathResponse>(path, scene);
  } else {
    // On the first line, as every other is a point.
    std::cout << summary << (*path.note == '\0' ? "" : ": ") << path.note << "\n";
    PrintPoints(path, scene.info());
  }
  return absl::OkStatus();
}

void DefinePath(Command& command) {
  auto& flags = command.Make<PathFlags>();
  flags.map.AddFlags(command);
  Option start = command.Add("start", flags.start, "Where to start").Label("X,Y[,Z]");
  start.Needs(command.Add("goal", flags.goal, "Where to go").Label("X,Y[,Z]"));
  flags.options.AddFlags(command);
  flags.AddFlags(command, "FindPath");
  command.Footer(
      "Examples:\n"
      "  jerboa path demo/keep.map 3,36 44,9 --shape smooth --png path.png\n"
      "  jerboa path demo/keep.map --request "
      "'{\"start\":{\"x\":3,\"y\":36},\"goal\":{\"x\":44,\"y\":9}}' \\\n"
      "      --patches "
      "'[{\"id\":\"gate\",\"min\":{\"x\":35,\"y\":31},\"max\":{\"x\":37,\"y\":31}}]'\n"
      "\"No path\" is an answer: the exit code is 0 for every outcome.");
  command.OnRun([&flags] { return RunPath(flags); });
}

const Subcommand kPath("path", "Find one path on a map file, with no server", DefinePath);

}  // namespace
}  // namespace jerboa
