#include "cli/query_flags.h"

#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace jerboa {
namespace {

absl::Status NotOfForm(const std::string& text, const char* form) {
  return absl::InvalidArgumentError(absl::StrCat("\"", text, "\" is not of the form ", form));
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
  return NotOfForm(text, form);
}

constexpr char kAreaForm[] = "X,Y[,Z]:RADIUS[:COST] or X,Y[,Z]:X,Y[,Z][:COST]";

}  // namespace

std::vector<std::string> WordsFor(const google::protobuf::EnumDescriptor* type) {
  std::vector<std::string> words = {"auto"};
  for (int number = 1; number < type->value_count(); ++number) {
    const auto& name = type->FindValueByNumber(number)->name();
    words.push_back(
        absl::AsciiStrToLower(absl::StrReplaceAll(name.substr(name.find('_') + 1), {{"_", "-"}})));
  }
  return words;
}

std::string WordFor(Outcome outcome) {
  return WordsFor(v1::Outcome_descriptor())[static_cast<size_t>(outcome)];
}

absl::Status ParsePoint(const std::string& text, v1::Point& point) {
  JERBOA_ASSIGN_OR_RETURN(std::vector<double> numbers, ParseNumbers(text, 2, "X,Y or X,Y,Z"));
  numbers.resize(3);
  point.set_x(numbers[0]);
  point.set_y(numbers[1]);
  point.set_z(numbers[2]);
  return absl::OkStatus();
}

absl::Status ParsePoints(const std::vector<std::string>& texts,
                         google::protobuf::RepeatedPtrField<v1::Point>& points) {
  for (const std::string& text : texts) JERBOA_RETURN_IF_ERROR(ParsePoint(text, *points.Add()));
  return absl::OkStatus();
}

absl::StatusOr<std::string> JsonArgument(const std::string& text) {
  if (!text.starts_with('@')) return text;
  JERBOA_ASSIGN_OR_RETURN(const std::string json, ReadArgumentFile(text.substr(1)));
  return std::string(absl::StripPrefix(json, "\xEF\xBB\xBF"));
}

void RangeFlags::AddFlags(Command& command, const std::string& help) {
  const Option given = command.Add("--range", range, help).Label("[MIN,]MAX");
  command.Add("--needs-sight", needs_sight, "Stop only where the goal is seen").Needs(given);
  command.Add("--metric", metric, "How the range is measured")
      .OneOf(WordsFor(v1::Metric_descriptor()))
      .Needs(given);
}

absl::Status RangeFlags::Fill(v1::Range& message) const {
  JERBOA_ASSIGN_OR_RETURN(const auto numbers, ParseNumbers(range, 1, "MAX or MIN,MAX"));
  message.set_min(numbers.size() == 2 ? numbers[0] : 0);
  message.set_max(numbers.back());
  message.set_needs_sight(needs_sight);
  SetEnum(metric, message, &v1::Range::set_metric);
  return absl::OkStatus();
}

void QueryFlags::AddFlags(Command& command, const std::string& call) {
  command.Add("--profile", profile, "A mover from the map's settings").Label("NAME");
  command.Add("--avoid", avoid, absl::StrCat("A disc or box to avoid: ", kAreaForm, ". Repeatable"))
      .Label("AREA");
  command.Add("--body", bodies, "Where someone stands in the way. Repeatable").Label("X,Y[,Z]");
  command.Add("--crowd", crowd, "A whole crowd, as in a batch").Label("JSON|@FILE");
  command.Add("--request", request, "A whole " + call + " request, which flags override")
      .Label("JSON|@FILE");
  command.Add("--patches", patches, "An instance's patches: an array, bottom first")
      .Label("JSON|@FILE");
  command.Add("--ignore-patch", ignore_patches, "Leave this patch out. Repeatable").Label("ID");
  command.Add("--index", index, "Build the route index first, as a server would have");
  command.Add("--json", json, "Print " + call + "'s reply");
  command.Add("--png", png, "Draw the map and the answer").Label("FILE");
}

absl::Status QueryFlags::Read(google::protobuf::Message& message) const {
  if (request.empty()) return absl::OkStatus();
  JERBOA_ASSIGN_OR_RETURN(const std::string text, JsonArgument(request));
  return FromJson(text, message);
}

absl::Status QueryFlags::ParseArea(const std::string& text, v1::Area& area) {
  const std::vector<std::string> parts = absl::StrSplit(text, ':');
  double radius = 0;
  double cost = 0;
  if (parts.size() < 2 || parts.size() > 3 ||
      (parts.size() == 3 && !absl::SimpleAtod(parts[2], &cost))) {
    return NotOfForm(text, kAreaForm);
  }
  area.set_cost(cost);
  if (absl::SimpleAtod(parts[1], &radius)) {
    area.set_radius(radius);
    return ParsePoint(parts[0], *area.mutable_center());
  }
  JERBOA_RETURN_IF_ERROR(ParsePoint(parts[0], *area.mutable_min()));
  return ParsePoint(parts[1], *area.mutable_max());
}

absl::Status QueryFlags::Load(const std::vector<std::string>& typed, bool wants_index,
                              Scene& scene) const {
  JERBOA_ASSIGN_OR_RETURN(const LoadedWorld loaded, map.Load());
  scene.world = loaded.world;
  scene.version = loaded.version;
  if (scene.info().kind == MapKind::kVenue) {
    return absl::InvalidArgumentError("this is a venue: use `jerboa route`");
  }
  for (const std::string& point : typed) {
    if (scene.info().kind == MapKind::kNavMesh && std::ranges::count(point, ',') == 1) {
      return absl::InvalidArgumentError("a point on a mesh needs X,Y,Z, not " + point);
    }
  }
  const absl::Status built = wants_index ? scene.world->BuildIndex({}) : absl::OkStatus();
  return absl::IsUnimplemented(built) ? absl::OkStatus() : built;
}

absl::Status QueryFlags::LayPatches(const std::string& instance,
                                    const std::vector<std::string>& ignored, Scene& scene) const {
  if (patches.empty()) {
    if (!instance.empty())
      std::cerr << "warning: the request names an instance, but there are no --patches\n";
    return absl::OkStatus();
  }
  JERBOA_ASSIGN_OR_RETURN(const std::string text, JsonArgument(patches));
  JERBOA_ASSIGN_OR_RETURN(std::vector<Patch> laid, PatchesFromJson(text));
  JERBOA_ASSIGN_OR_RETURN(scene.world, scene.world->Change({}, std::move(laid)));
  if (ignored.empty()) return absl::OkStatus();
  JERBOA_ASSIGN_OR_RETURN(scene.world, scene.world->Change(ignored, {}));
  return absl::OkStatus();
}

absl::Status QueryFlags::ReadCrowd(const std::string& named, Scene& scene) const {
  if (crowd.empty() && bodies.empty()) {
    if (!named.empty())
      std::cerr << "warning: the request names a crowd, but there is no --crowd\n";
    return absl::OkStatus();
  }
  v1::Crowd message;
  if (!crowd.empty()) {
    JERBOA_ASSIGN_OR_RETURN(const std::string text, JsonArgument(crowd));
    JERBOA_RETURN_IF_ERROR(FromJson(text, message));
  }
  if (message.z().empty()) message.mutable_z()->Resize(message.x_size(), 0);
  for (const std::string& text : bodies) {
    v1::Point body;
    JERBOA_RETURN_IF_ERROR(ParsePoint(text, body));
    message.add_x(body.x());
    message.add_y(body.y());
    message.add_z(body.z());
  }
  JERBOA_ASSIGN_OR_RETURN(scene.crowd, FromProto(message));
  return absl::OkStatus();
}

std::vector<Point> PointsOf(const std::vector<Path>& paths) {
  std::vector<Point> points;
  for (const Path& path : paths)
    points.insert(points.end(), path.points.begin(), path.points.end());
  return points;
}

std::string Summary(const Path& path) {
  std::string text = WordFor(path.outcome);
  if (path.outcome == Outcome::kFound || !path.points.empty())
    absl::StrAppendFormat(&text, ", cost %.10g", path.cost);
  if (path.clipped) absl::StrAppendFormat(&text, " of %.10g", path.total_cost);
  return text;
}

std::string FormatPoint(const Point& point, const WorldInfo& map) {
  return absl::StrFormat("%.7g,%.7g", point.x, point.y) +
         (map.has_z() ? absl::StrFormat(",%.7g", point.z) : "");
}

void PrintPoints(const Path& path, const WorldInfo& map) {
  for (size_t i = 0; i < path.points.size(); ++i) {
    const auto link = std::ranges::find(path.links, i, &LinkUse::segment);
    std::cout << FormatPoint(path.points[i], map)
              << (link == path.links.end() ? "" : "  then link " + link->id) << "\n";
  }
}

void PrintPaths(const std::vector<Path>& paths, const WorldInfo& map) {
  for (const Path& path : paths) {
    std::cout << Summary(path) << (path.points.empty() ? "" : ":");
    for (const Point& point : path.points) std::cout << " " << FormatPoint(point, map);
    std::cout << "\n";
  }
}

void PrintJson(const google::protobuf::Message& message) {
  std::cout << ToJson(message, /*with_defaults=*/true) << "\n";
}

}  // namespace jerboa
