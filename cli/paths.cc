#include <iostream>

#include "absl/strings/str_cat.h"
#include "cli/path_flags.h"

namespace jerboa {
namespace {

struct PathsFlags : QueryFlags {
  std::vector<std::string> ends;
  PathOptionFlags options;
};

absl::Status RunPaths(const PathsFlags& flags) {
  if (flags.ends.size() % 2 != 0 || (flags.ends.empty() && flags.request.empty()))
    return UsageError("give a start and a goal for each path, or --request");
  v1::FindPathsRequest request;
  JERBOA_RETURN_IF_ERROR(flags.Read(request));
  google::protobuf::RepeatedPtrField<v1::Point> ends;
  JERBOA_RETURN_IF_ERROR(ParsePoints(flags.ends, ends));
  JERBOA_RETURN_IF_ERROR(flags.options.Fill(*request.mutable_query()));
  JERBOA_RETURN_IF_ERROR(flags.Fill(*request.mutable_query()));
  PathsQuery query;
  Scene scene;
  JERBOA_RETURN_IF_ERROR(flags.Open(request, flags.ends, query, scene));
  for (int i = 0; i < ends.size(); ++i)
    (i % 2 == 0 ? query.starts : query.goals).push_back({ends[i].x(), ends[i].y(), ends[i].z()});
  std::vector<Path> paths(query.starts.size());
  v1::FindPathsResponse response;
  response.set_map_version(scene.version);
  for (size_t i = 0; i < paths.size(); ++i) {
    query.start = query.starts[i];
    query.goal = query.goals[i];
    JERBOA_RETURN_IF_ERROR(scene.world->FindPath(query, scene.workspace, paths[i]));
    AppendPath(paths[i], query, scene.info(), response);
  }

  const std::string summary = absl::StrCat(
      std::ranges::count(paths, Outcome::kFound, &Path::outcome), " of ", paths.size(), " found");
  JERBOA_RETURN_IF_ERROR(
      flags.Draw(scene, query, summary, PointsOf(paths), [&](MapPicture& picture) {
        for (const Path& path : paths) picture.DrawPath(path);
      }));
  if (flags.json) {
    PrintJson(response);
  } else {
    std::cout << summary << "\n";
    PrintPaths(paths, scene.info());
  }
  return absl::OkStatus();
}

void DefinePaths(Command& command) {
  auto& flags = command.Make<PathsFlags>();
  flags.map.AddFlags(command);
  command.Add("ends", flags.ends, "A start and a goal for each path").Label("X,Y[,Z]");
  flags.options.AddFlags(command);
  flags.AddFlags(command, "FindPaths");
  command.Footer("Example:\n  jerboa paths demo/keep.map 3,36 44,9 5,5 20,30 --png paths.png");
  command.OnRun([&flags] { return RunPaths(flags); });
}

const Subcommand kPaths("paths", "Find many paths with one set of options", DefinePaths);

}  // namespace
}  // namespace jerboa
