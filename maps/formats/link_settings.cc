#include "maps/formats/link_settings.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/text_lines.h"

namespace jerboa {
namespace {

constexpr size_t kLongestSettingsName = 256;

Warp::End ReadWarpEnd(const Json& end, bool may_be_in_venue) {
  if (!end.is_object()) end.Fail(R"(must be a point, such as {"x": 1, "y": 2})");
  may_be_in_venue ? end.AllowOnly({"x", "y", "z", "floor", "place"})
                  : end.AllowOnly({"x", "y", "z"});
  if (end["place"].present()) return {.place = end.AllowOnly({"place"})["place"].String()};
  constexpr double kFarthest = 1e9;
  return {{end["x"].Number(-kFarthest, kFarthest), end["y"].Number(-kFarthest, kFarthest),
           end["z"].NumberOr(0, -kFarthest, kFarthest)},
          end["floor"].is_number() ? end["floor"].Digits() : end["floor"].StringOr("")};
}

}  // namespace

void CheckSettingsName(const std::string& name, const Json& place) {
  if (name.empty() || name.size() > kLongestSettingsName)
    place.Fail(absl::StrCat("a name must have 1 to ", kLongestSettingsName, " bytes"));
}

std::string ReadLinkId(const Json& link, std::set<std::string>& ids) {
  std::string id = link["id"].String();
  CheckSettingsName(id, link["id"]);
  if (!ids.insert(id).second) link["id"].Fail(Excerpt(id) + " is given twice");
  return id;
}

std::vector<std::string> ReadNeeds(const Json& link) {
  const Json list = link["needs"];
  if (list.size() > kMaxNeeds) list.Fail(absl::StrCat("the limit is ", kMaxNeeds, " words"));
  std::set<std::string> words;
  for (const Json& word : list.Items()) CheckSettingsName(*words.insert(word.String()).first, word);
  return {words.begin(), words.end()};
}

void ReadWarpTarget(const Json& link, Warp& warp) {
  warp.to_map = link["to_map"].String();
  CheckSettingsName(warp.to_map, link["to_map"]);
  warp.to = ReadWarpEnd(link["to"], /*may_be_in_venue=*/true);
  if (link["two_way"].BoolOr(false))
    link["two_way"].Fail("a warp leads one way; give the other map a warp of its own");
}

void ReadWarp(const Json& link, bool in_venue, std::set<std::string>& ids,
              std::vector<Warp>& warps) {
  link.AllowOnly({"id", "from", "to", "to_map", "cost", "needs", "two_way"});
  if (warps.size() == kMaxWarps)
    return link.Fail(absl::StrCat("the limit is ", kMaxWarps, " warps"));
  Warp& warp = warps.emplace_back(Warp{.id = ReadLinkId(link, ids),
                                       .from = ReadWarpEnd(link["from"], in_venue),
                                       .cost = link["cost"].NumberOr(0, 0, 1e9),
                                       .needs = ReadNeeds(link)});
  ReadWarpTarget(link, warp);
}

std::vector<Warp> ReadWarps(const Json& links, bool in_venue) {
  std::set<std::string> ids;
  std::vector<Warp> warps;
  for (const Json& link : links.Items()) ReadWarp(link, in_venue, ids, warps);
  return warps;
}

}  // namespace jerboa
