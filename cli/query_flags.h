#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/status_macros.h"
#include "cli/command.h"
#include "cli/local_map.h"
#include "service/convert/convert.h"
#include "service/convert/json.h"
#include "service/picture/map_picture.h"
#include "solvers/queries/own_ends.h"

// What the subcommands that put one query to a map file have in common.

namespace jerboa {

// SOLVER_JPS_BIT is "jps-bit", and SOLVER_UNSPECIFIED is "auto".
std::vector<std::string> WordsFor(const google::protobuf::EnumDescriptor* type);
std::string WordFor(Outcome outcome);

// Leaves the request as it is for an empty word.
template <class Request, class Enum>
void SetEnum(const std::string& word, Request& request, void (Request::*set)(Enum)) {
  const std::vector<std::string> words = WordsFor(google::protobuf::GetEnumDescriptor<Enum>());
  if (!word.empty())
    (request.*set)(static_cast<Enum>(std::ranges::find(words, word) - words.begin()));
}

absl::Status ParsePoint(const std::string& text, v1::Point& point);
absl::Status ParsePoints(const std::vector<std::string>& texts,
                         google::protobuf::RepeatedPtrField<v1::Point>& points);

// JSON as given, or the content of the file in "@FILE".
absl::StatusOr<std::string> JsonArgument(const std::string& text);

struct RangeFlags {
  std::string range;
  std::string metric;
  bool needs_sight = false;

  void AddFlags(Command& command, const std::string& help);
  absl::Status Fill(v1::Range& message) const;  // Once `range` is given.
};

// A map as a request would have met it on a server.
struct Scene {
  const WorldInfo& info() const { return world->info(); }

  std::shared_ptr<const World> world;
  std::string version;
  std::optional<Crowd> crowd;
  Workspace workspace;
};

// Each flag is empty, zero or false unless given, and then overrides its part of `request`.
struct QueryFlags {
  LocalMap map;
  std::string request;
  std::string profile;
  std::string patches;
  std::vector<std::string> ignore_patches;
  std::vector<std::string> avoid;
  std::vector<std::string> bodies;
  std::string crowd;
  bool index = false;
  bool json = false;
  std::string png;

  // All but the map's, which come before a subcommand's own. `call` is the query's name in the API.
  void AddFlags(Command& command, const std::string& call);

  // From --request, if that is given.
  absl::Status Read(google::protobuf::Message& message) const;

  // Adds the flags above to a request, or to the options of FindPaths.
  template <class Request>
  absl::Status Fill(Request& message) const {
    if (!profile.empty()) message.set_profile(profile);
    for (const std::string& id : ignore_patches) message.add_ignore_patches(id);
    for (const std::string& area : avoid)
      JERBOA_RETURN_IF_ERROR(ParseArea(area, *message.add_avoid()));
    return absl::OkStatus();
  }

  // Converts the request and loads the scene, which `query` then refers to. `typed` are the points
  // from the command line.
  template <class Request, class Query>
  absl::Status Open(const Request& message, const std::vector<std::string>& typed, Query& query,
                    Scene& scene) const {
    JERBOA_RETURN_IF_ERROR(FromProto(message, query));
    const auto& shared = *SharedPart(message);
    bool wants_index = index;
    if constexpr (requires { query.solver; }) wants_index |= query.solver >= Solver::kIndex;
    JERBOA_RETURN_IF_ERROR(Load(typed, wants_index, scene));
    JERBOA_RETURN_IF_ERROR(
        LayPatches(shared.instance(),
                   {shared.ignore_patches().begin(), shared.ignore_patches().end()}, scene));
    JERBOA_RETURN_IF_ERROR(ReadCrowd(shared.crowd(), scene));
    if (scene.crowd) query.crowd = &*scene.crowd;
    return absl::OkStatus();
  }

  // With --png, has `draw` add to a picture of the map, its areas and its bodies. It shows the
  // query's own ends, and `shown`.
  template <class Query>
  absl::Status Draw(const Scene& scene, const Query& query, const std::string& caption,
                    std::vector<Point> shown, const std::function<void(MapPicture&)>& draw) const {
    if (png.empty()) return absl::OkStatus();
    for (const PointList ends : OwnEndsOf(query))
      shown.insert(shown.end(), ends.begin(), ends.end());
    ViewQuery around = ViewAround(scene.info(), shown);
    around.profile = query.profile;
    around.costs = true;
    JERBOA_ASSIGN_OR_RETURN(const MapView view, scene.world->View(around));
    MapPicture picture(view);
    for (const AvoidedArea& area : query.avoid) picture.DrawArea(area);
    if (scene.crowd) picture.DrawPlaces(scene.crowd->bodies(), MapPicture::kBodyColor);
    draw(picture);
    picture.DrawCaption(caption);
    return picture.canvas().WritePng(png);
  }

 private:
  static absl::Status ParseArea(const std::string& text, v1::Area& area);
  absl::Status Load(const std::vector<std::string>& typed, bool wants_index, Scene& scene) const;
  absl::Status LayPatches(const std::string& instance, const std::vector<std::string>& ignored,
                          Scene& scene) const;
  absl::Status ReadCrowd(const std::string& named, Scene& scene) const;
};

std::vector<Point> PointsOf(const std::vector<Path>& paths);

// "found, cost 12.5".
std::string Summary(const Path& path);
std::string FormatPoint(const Point& point, const WorldInfo& map);
void PrintPoints(const Path& path, const WorldInfo& map);
void PrintPaths(const std::vector<Path>& paths, const WorldInfo& map);  // A line for each.
void PrintJson(const google::protobuf::Message& message);

template <class Response, class Result>
void PrintReply(const Result& result, const Scene& scene) {
  Response response;
  ToProto(result, scene.info(), response);
  response.set_map_version(scene.version);
  PrintJson(response);
}

}  // namespace jerboa
