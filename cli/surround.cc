#include <iostream>

#include "absl/strings/str_cat.h"
#include "cli/query_flags.h"

namespace jerboa {
namespace {

struct SurroundFlags : QueryFlags {
  std::string target;
  std::vector<std::string> movers;
  RangeFlags range;
  std::string shape;
};

absl::Status RunSurround(const SurroundFlags& flags) {
  if (flags.request.empty() && (flags.movers.empty() || flags.range.range.empty()))
    return UsageError("give a target, some movers and --range, or --request");
  v1::SurroundRequest request;
  JERBOA_RETURN_IF_ERROR(flags.Read(request));
  if (!flags.target.empty())
    JERBOA_RETURN_IF_ERROR(ParsePoint(flags.target, *request.mutable_target()));
  JERBOA_RETURN_IF_ERROR(ParsePoints(flags.movers, *request.mutable_movers()));
  if (!flags.range.range.empty())
    JERBOA_RETURN_IF_ERROR(flags.range.Fill(*request.mutable_range()));
  SetEnum(flags.shape, request, &v1::SurroundRequest::set_shape);
  JERBOA_RETURN_IF_ERROR(flags.Fill(request));
  SurroundQuery query;
  Scene scene;
  JERBOA_RETURN_IF_ERROR(flags.Open(request, {flags.target}, query, scene));
  std::vector<Path> paths;
  JERBOA_RETURN_IF_ERROR(scene.world->Surround(query, scene.workspace, paths));

  const std::string summary =
      absl::StrCat(std::ranges::count(paths, Outcome::kFound, &Path::outcome), " of ", paths.size(),
                   " in range");
  JERBOA_RETURN_IF_ERROR(
      flags.Draw(scene, query, summary, PointsOf(paths), [&](MapPicture& picture) {
        for (const Path& path : paths) picture.DrawPath(path);
        picture.DrawMarker(query.target, MapPicture::kPathColor);
      }));
  if (flags.json) {
    PrintReply<v1::SurroundResponse>(paths, scene);
  } else {
    std::cout << summary << "\n";
    PrintPaths(paths, scene.info());
  }
  return absl::OkStatus();
}

void DefineSurround(Command& command) {
  auto& flags = command.Make<SurroundFlags>();
  flags.map.AddFlags(command);
  command.Add("target", flags.target, "What to surround").Label("X,Y[,Z]");
  command.Add("movers", flags.movers, "Where each mover is").Label("X,Y[,Z]");
  flags.range.AddFlags(command, "How far from the target the places are");
  command.Add("--shape", flags.shape, "Which points to give; corners by default")
      .OneOf(WordsFor(v1::Shape_descriptor()));
  flags.AddFlags(command, "Surround");
  command.Footer(
      "Example:\n  jerboa surround demo/keep.map 8,30 3,36 4,36 5,36 --range 1,1.5 --png pack.png");
  command.OnRun([&flags] { return RunSurround(flags); });
}

const Subcommand kSurround("surround", "Give each of some movers a place round a target",
                           DefineSurround);

}  // namespace
}  // namespace jerboa
