#include "maps/venue/plan.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace jerboa::indoor {

std::string Label::Describe(const std::string& what) const {
  return absl::StrCat(file, ": ", what, " \"", id, "\"",
                      name.empty() || name == id ? "" : absl::StrCat(" (", name, ")"));
}

void AddWay(const Access& way, Ways& ways) {
  if (std::ranges::find(ways, way) == ways.end()) ways.push_back(way);
}

std::vector<Segment> Door::Pieces() const {
  std::vector<Segment> pieces;
  Vec post = line.a;
  for (const Vec bend : bends) pieces.push_back({std::exchange(post, bend), bend});
  pieces.push_back({post, line.b});
  return pieces;
}

void Plan::Chain(std::vector<uint32_t> members) {
  std::ranges::stable_sort(members, {},
                           [&](uint32_t stop) { return floors[stops[stop].anchor.floor].ordinal; });
  for (size_t i = 1; i < members.size(); ++i) rides.push_back({members[i - 1], members[i]});
}

}  // namespace jerboa::indoor
