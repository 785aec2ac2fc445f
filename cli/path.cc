#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "cli/command.h"
#include "cli/local_map.h"
#include "service/convert/convert.h"
#include "service/convert/json.h"
#include "service/picture/map_picture.h"

namespace jerboa {
namespace {

using google::protobuf::EnumDescriptor;
using google::protobuf::EnumValueDescriptor;

// Each is empty, zero or false unless given, and then overrides its part of `request`.
struct PathFlags {
  LocalMap map;
  std::string start;
  std::string goal;
  std::string request;
  std::string patches;
  std::string solver;
  std::string heuristic;
  std::string shape;
  std::string profile;
  std::vector<std::string> ignore_patches;
  std::vector<std::string> other_goals;
  double snap_radius = 0;
  bool allow_partial = false;
  uint64_t max_expansions = 0;
  double max_cost = 0;
  std::string range;
  bool needs_sight = false;
  bool index = false;
  bool json = false;
  std::string png;
};

// SOLVER_JPS_BIT is "jps-bit", and SOLVER_UNSPECIFIED is "auto".
std::string WordFor(const EnumValueDescriptor* value) {
  if (value->number() == 0) return "auto";
  const auto& name = value->name();
  return absl::AsciiStrToLower(absl::StrReplaceAll(name.substr(name.find('_') + 1), {{"_", "-"}}));
}

std::vector<std::string> WordsFor(const EnumDescriptor* type) {
  std::vector<std::string> words(type->value_count());
  for (int i = 0; i < type->value_count(); ++i) words[i] = WordFor(type->value(i));
  return words;
}

template <class Enum>
Enum EnumFor(const std::string& word) {
  const EnumDescriptor* type = google::protobuf::GetEnumDescriptor<Enum>();
  const std::vector<std::string> words = WordsFor(type);
  return static_cast<Enum>(type->value(std::ranges::find(words, word) - words.begin())->number());
}

// From `least` to `least` + 1 numbers, with commas between.
absl::StatusOr<std::vector<double>> ParseNumbers(const std::string& text, size_t least,
                                                 const char* form) {
  std::vector<double> numbers;
  bool sound = true;
  for (const auto part : absl::StrSplit(text, ',')) {
    sound &= absl::SimpleAtod(part, &numbers.emplace_back());
  }
  if (sound && numbers.size() >= least && numbers.size() <= least + 1) return numbers;
  return absl::InvalidArgumentError(absl::StrCat("\"", text, "\" is not of the form ", form));
}

absl::Status ParsePoint(const std::string& text, v1::Point& point) {
  JERBOA_ASSIGN_OR_RETURN(std::vector<double> numbers, ParseNumbers(text, 2, "X,Y or X,Y,Z"));
  numbers.resize(3);
  point.set_x(numbers[0]);
  point.set_y(numbers[1]);
  point.set_z(numbers[2]);
  return absl::OkStatus();
}

// JSON as given, or the content of the file in "@FILE".
absl::StatusOr<std::string> JsonArgument(const std::string& text) {
  if (!text.starts_with('@')) return text;
  JERBOA_ASSIGN_OR_RETURN(const std::string json, ReadArgumentFile(text.substr(1)));
  return std::string(absl::StripPrefix(json, "\xEF\xBB\xBF"));
}

absl::StatusOr<v1::FindPathRequest> RequestFor(const PathFlags& flags) {
  v1::FindPathRequest request;
  if (!flags.request.empty()) {
    JERBOA_ASSIGN_OR_RETURN(const std::string json, JsonArgument(flags.request));
    JERBOA_RETURN_IF_ERROR(FromJson(json, request));
  } else if (flags.goal.empty()) {
    return UsageError("give a start and a goal, such as 1,11 4,12, or --request");
  }
  if (!flags.goal.empty()) {
    JERBOA_RETURN_IF_ERROR(ParsePoint(flags.start, *request.mutable_start()));
    JERBOA_RETURN_IF_ERROR(ParsePoint(flags.goal, *request.mutable_goal()));
  }
  for (const std::string& goal : flags.other_goals) {
    JERBOA_RETURN_IF_ERROR(ParsePoint(goal, *request.add_other_goals()));
  }
  if (!flags.range.empty()) {
    JERBOA_ASSIGN_OR_RETURN(const auto range, ParseNumbers(flags.range, 1, "MAX or MIN,MAX"));
    request.mutable_range()->set_min(range.size() == 2 ? range[0] : 0);
    request.mutable_range()->set_max(range.back());
    request.mutable_range()->set_needs_sight(flags.needs_sight);
  }
  if (!flags.solver.empty()) request.set_solver(EnumFor<v1::Solver>(flags.solver));
  if (!flags.heuristic.empty()) request.set_heuristic(EnumFor<v1::Heuristic>(flags.heuristic));
  if (!flags.shape.empty()) request.set_shape(EnumFor<v1::Shape>(flags.shape));
  if (!flags.profile.empty()) request.set_profile(flags.profile);
  if (flags.snap_radius != 0) request.set_snap_radius(flags.snap_radius);
  if (flags.allow_partial) request.set_allow_partial(true);
  if (flags.max_expansions != 0) request.set_max_expansions(flags.max_expansions);
  if (flags.max_cost != 0) request.set_max_cost(flags.max_cost);
  for (const std::string& id : flags.ignore_patches) request.add_ignore_patches(id);
  return request;
}

// The instance that the request would have met on a server.
absl::StatusOr<std::shared_ptr<const World>> InstanceFor(const PathFlags& flags,
                                                         const v1::FindPathRequest& request,
                                                         std::shared_ptr<const World> world) {
  if (flags.patches.empty()) {
    if (!request.instance().empty()) {
      std::cerr << "warning: the request names an instance, but there are no --patches\n";
    }
    return world;
  }
  JERBOA_ASSIGN_OR_RETURN(const std::string json, JsonArgument(flags.patches));
  JERBOA_ASSIGN_OR_RETURN(std::vector<Patch> patches, PatchesFromJson(json));
  JERBOA_ASSIGN_OR_RETURN(world, world->Change({}, std::move(patches)));
  if (request.ignore_patches().empty()) return world;
  const std::vector<std::string> ignored(request.ignore_patches().begin(),
                                         request.ignore_patches().end());
  return world->Change(ignored, {});
}

std::string Summary(const Path& path) {
  std::string text =
      WordFor(v1::Outcome_descriptor()->FindValueByNumber(static_cast<int>(path.outcome)));
  if (path.outcome == Outcome::kFound || !path.points.empty()) {
    absl::StrAppendFormat(&text, ", cost %.10g", path.cost);
  }
  absl::StrAppend(&text, " (", NameOf(path.solver), ", ", path.expanded, " expanded)");
  return text;
}

void PrintPoints(const Path& path, MapKind kind) {
  for (size_t i = 0; i < path.points.size(); ++i) {
    const Point& point = path.points[i];
    std::cout << absl::StrFormat("%.7g,%.7g", point.x, point.y);
    if (kind != MapKind::kGrid) std::cout << absl::StrFormat(",%.7g", point.z);
    const auto link = std::ranges::find(path.links, i, &LinkUse::segment);
    std::cout << (link == path.links.end() ? "" : "  then link " + link->id) << "\n";
  }
}

absl::Status DrawPng(const World& world, const PathQuery& query, const Path& path,
                     const std::string& file) {
  JERBOA_ASSIGN_OR_RETURN(const MapView view,
                          world.View({.profile = query.profile, .costs = true}));
  MapPicture picture(view);
  picture.DrawPath(path);
  // These show what was asked for even where the path does not get there.
  picture.DrawMarker(query.start, MapPicture::kStartColor);
  picture.DrawMarker(query.goal, MapPicture::kGoalColor);
  for (const Point& goal : query.other_goals) picture.DrawMarker(goal, MapPicture::kGoalColor);
  picture.DrawCaption(Summary(path));
  return picture.canvas().WritePng(file);
}

absl::Status RunPath(const PathFlags& flags) {
  JERBOA_ASSIGN_OR_RETURN(const v1::FindPathRequest request, RequestFor(flags));
  PathQuery query;
  JERBOA_RETURN_IF_ERROR(FromProto(request, query));
  query.trace = !flags.png.empty();
  JERBOA_ASSIGN_OR_RETURN(const LoadedWorld map, flags.map.Load());
  const MapKind kind = map.world->info().kind;
  if (kind == MapKind::kVenue) {
    return absl::InvalidArgumentError("this is a venue: use `jerboa route`");
  }
  for (const std::string& end : {flags.start, flags.goal}) {
    if (kind == MapKind::kNavMesh && std::ranges::count(end, ',') == 1) {
      return absl::InvalidArgumentError("a point on a mesh needs X,Y,Z, not " + end);
    }
  }
  if (flags.index || query.solver == Solver::kIndex || query.solver == Solver::kHpa) {
    const absl::Status built = map.world->BuildIndex({});
    if (!absl::IsUnimplemented(built)) JERBOA_RETURN_IF_ERROR(built);
  }
  JERBOA_ASSIGN_OR_RETURN(const auto world, InstanceFor(flags, request, map.world));

  Workspace workspace;
  Path path;
  JERBOA_RETURN_IF_ERROR(world->FindPath(query, workspace, path));
  if (!flags.png.empty()) JERBOA_RETURN_IF_ERROR(DrawPng(*world, query, path, flags.png));
  if (flags.json) {
    v1::FindPathResponse response;
    ToProto(path, world->info().kind, response);
    response.set_map_version(map.version);
    std::cout << ToJson(response, /*with_defaults=*/true) << "\n";
  } else {
    // On the first line, as every other is a point.
    std::cout << Summary(path) << (*path.note == '\0' ? "" : ": ") << path.note << "\n";
    PrintPoints(path, world->info().kind);
  }
  return absl::OkStatus();
}

void DefinePath(Command& command) {
  auto& flags = command.Make<PathFlags>();
  flags.map.AddFlags(command);
  Option start = command.Add("start", flags.start, "Where to start").Label("X,Y[,Z]");
  start.Needs(command.Add("goal", flags.goal, "Where to go").Label("X,Y[,Z]"));
  command.Add("--solver", flags.solver, "The search to use")
      .OneOf(WordsFor(v1::Solver_descriptor()));
  command.Add("--heuristic", flags.heuristic, "The estimate that guides astar and greedy")
      .OneOf(WordsFor(v1::Heuristic_descriptor()));
  command.Add("--shape", flags.shape, "Which points to give; corners by default")
      .OneOf(WordsFor(v1::Shape_descriptor()));
  command.Add("--profile", flags.profile, "A mover from the map's settings").Label("NAME");
  command.Add("--snap-radius", flags.snap_radius, "Move an end that is blocked by up to this far");
  command.Add("--allow-partial", flags.allow_partial,
              "Go as near as possible to an unreachable goal");
  command.Add("--max-expansions", flags.max_expansions, "Give up after this many nodes");
  command.Add("--max-cost", flags.max_cost, "Give up on ways that cost more");
  command.Add("--other-goal", flags.other_goals, "A further goal; the cheapest wins. Repeatable")
      .Label("X,Y[,Z]");
  const Option range =
      command.Add("--range", flags.range, "Stop at this distance from the goal").Label("[MIN,]MAX");
  command.Add("--needs-sight", flags.needs_sight, "Stop only where the goal is seen").Needs(range);
  command.Add("--request", flags.request, "A whole FindPath request, which flags override")
      .Label("JSON|@FILE");
  command.Add("--patches", flags.patches, "An instance's patches: an array, bottom first")
      .Label("JSON|@FILE");
  command.Add("--ignore-patch", flags.ignore_patches, "Leave this patch out. Repeatable")
      .Label("ID");
  command.Add("--index", flags.index, "Build the route index first, as a server would have");
  command.Add("--json", flags.json, "Print FindPath's reply");
  command.Add("--png", flags.png, "Draw the map, the nodes expanded and the path").Label("FILE");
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
