#include "maps/venue/plan.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "maps/status_macros.h"
#include "maps/venue/readers.h"

namespace jerboa::indoor {
namespace {

absl::StatusOr<Plan> ReadAnyFormat(const MapSource& source, const Settings& settings) {
  if (absl::EndsWithIgnoreCase(source.file, ".geojson")) return ReadPlainGeoJson(source);
  JERBOA_ASSIGN_OR_RETURN(Bundle bundle, Bundle::Open(source));
  if (bundle.RootAt(kMvfFloorsFile)) return ReadMvf(bundle, settings);
  if (bundle.RootAt(kImdfLevelsFile)) return ReadImdf(bundle);
  return absl::InvalidArgumentError(absl::StrCat(source.file, ": not a venue: it needs either one ",
                                                 kMvfFloorsFile, " (MVF v3) or one ",
                                                 kImdfLevelsFile, " (IMDF)"));
}

// Calls change(Area&) for each area that `key` names, and complains if there is none.
template <class Change>
void ChangeAreas(Plan& plan, const char* setting, const std::string& key, Change change) {
  bool found = false;
  for (PlanFloor& floor : plan.floors) {
    for (Area& area : floor.areas) {
      if (key != area.label.id && key != area.label.name && key != area.category) continue;
      change(area);
      found = true;
    }
  }
  if (found) return;
  plan.report.warnings.push_back(
      absl::StrCat("settings: ", setting, ": no area has the id, name or category \"", key, "\""));
}

}  // namespace

std::string Label::Describe(const std::string& what) const {
  return absl::StrCat(file, ": ", what, " \"", id, "\"",
                      name.empty() || name == id ? "" : absl::StrCat(" (", name, ")"));
}

void Plan::Chain(std::vector<uint32_t> members) {
  std::ranges::stable_sort(members, {},
                           [&](uint32_t stop) { return floors[stops[stop].anchor.floor].ordinal; });
  for (size_t i = 1; i < members.size(); ++i) hops.push_back({members[i - 1], members[i]});
}

absl::StatusOr<Plan> ReadPlan(const MapSource& source, const Settings& settings) {
  JERBOA_ASSIGN_OR_RETURN(Plan plan, ReadAnyFormat(source, settings));
  if (plan.floors.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(source.file, ": the venue has no floor"));
  }
  // Categories first, so that the cost of one room wins over that of its kind.
  for (const bool by_category : {true, false}) {
    for (const auto& entry : settings.area_costs) {
      const size_t warnings = plan.report.warnings.size();
      ChangeAreas(plan, "area_costs", entry.first, [&](Area& area) {
        if ((entry.first == area.category) == by_category) area.cost = entry.second;
      });
      if (by_category) plan.report.warnings.resize(warnings);
    }
  }
  for (const std::string& key : settings.restricted) {
    ChangeAreas(plan, "restricted", key, [](Area& area) { area.access.restricted = true; });
  }
  return plan;
}

}  // namespace jerboa::indoor
