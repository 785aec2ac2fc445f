#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "jerboa/v1/path_service.pb.h"
#include "service/api/handlers.h"
#include "service/api/wire.h"
#include "service/convert/convert.h"
#include "service/convert/json.h"
#include "service/telemetry/log.h"

namespace jerboa {
namespace {

constexpr Clock::duration kSlowLineInterval = std::chrono::milliseconds(100);

// Of a request, and of its patches and crowd. The JSON of more would not fit a command line.
constexpr size_t kMaxLoggedBytes = size_t{64} << 10;

std::string ShellQuoted(const std::string& word) {
  return absl::StrCat("'", absl::StrReplaceAll(word, {{"'", "'\\''"}}), "'");
}

std::string CrowdToJson(const Crowd& crowd) {
  v1::Crowd message;
  for (const Point& body : crowd.bodies()) {
    message.add_x(static_cast<float>(body.x));
    message.add_y(static_cast<float>(body.y));
    message.add_z(static_cast<float>(body.z));
  }
  message.set_radius(crowd.radius());
  message.set_cost(crowd.cost());
  return ToJson(message);
}

std::string ReplayCommand(v1::FindPathRequest request, const Target& target, const Crowd* crowd,
                          const MapLimits& limits) {
  request.clear_map();
  request.clear_instance();
  request.clear_min_revision();
  std::string command = absl::StrCat("jerboa path ", ShellQuoted(target.map->file),
                                     " --json --request ", ShellQuoted(ToJson(request)));
  if (target.world->IndexBytes() > 0) command += " --index";
  const WorldInfo& map = target.world->info();
  // A sparse map's extent says little of the room that it takes.
  const int64_t cells = std::min<int64_t>(CellsListed(map, {}, {}), limits.max_cells);
  if (cells > MapLimits().max_cells) absl::StrAppend(&command, " --max-cells ", cells);
  if (const PatchSet& patches = target.world->patches(); !patches.empty()) {
    absl::StrAppend(&command, " --patches ", ShellQuoted(PatchesToJson(patches)));
  }
  if (crowd != nullptr) absl::StrAppend(&command, " --crowd ", ShellQuoted(CrowdToJson(*crowd)));
  return command;
}

}  // namespace

void LogSlowQuery(Method method, std::string_view request, const Target& target,
                  Clock::duration took, const SearchFacts& search, Backend& backend) {
  // Lines are spaced out on average, and a burst of ten may come at once.
  const Clock::time_point now = Clock::now();
  const Clock::time_point last = backend.last_slow_line;
  if (last + kSlowLineInterval > now) return;
  backend.last_slow_line = std::max(last + kSlowLineInterval, now - 9 * kSlowLineInterval);

  LogFields fields = {{"call", NameOf(method)},
                      {"ms", std::round(std::chrono::duration<double>(took).count() * 1e6) / 1e3},
                      {"expanded", search.expanded},
                      {"map", target.map->name},
                      {"map_version", target.map->version},
                      {"revision", target.revision}};
  if (search.solver) fields.emplace_back("solver", NameOf(*search.solver));
  if (*search.note != '\0') fields.emplace_back("note", search.note);
  std::string framed;
  AppendDelimiter(FieldOf(method), request.size(), framed);
  v1::Query query;
  if (request.size() <= kMaxLoggedBytes && query.ParseFromString(framed.append(request))) {
    fields.emplace_back("query", ToJson(query));
    const size_t crowd_bytes = search.crowd != nullptr ? search.crowd->bodies().size_bytes() : 0;
    if (query.has_find_path() && target.world->patches().Bytes() + crowd_bytes <= kMaxLoggedBytes) {
      fields.emplace_back("replay", ReplayCommand(query.find_path(), target, search.crowd,
                                                  backend.options.catalog.limits));
    }
  }
  Log(LogLevel::kWarning, "slow_query", fields);
}

}  // namespace jerboa
