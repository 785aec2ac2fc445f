#include "maps/formats/venue/readers.h"

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace jerboa::indoor {
namespace {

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

// Lays the settings over the plan that read(settings, pace) gives.
template <class Read>
absl::StatusOr<VenueData> ReadVenueWith(const MapSource& source, Read read) {
  JERBOA_ASSIGN_OR_RETURN(Settings settings, ReadSettings(source.settings));
  Pace pace(source);
  absl::StatusOr<Plan> read_plan = read(settings, pace);
  JERBOA_RETURN_IF_ERROR(pace.status());
  JERBOA_ASSIGN_OR_RETURN(Plan plan, std::move(read_plan));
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
  return VenueData{std::move(settings), std::move(plan)};
}

}  // namespace

absl::StatusOr<VenueData> ReadPlainVenue(const MapSource& source) {
  return ReadVenueWith(source,
                       [&](const Settings&, Pace& pace) { return ReadPlainGeoJson(source, pace); });
}

absl::StatusOr<VenueData> ReadVenueBundle(const MapSource& source) {
  return ReadVenueWith(source, [&](const Settings& settings, Pace& pace) -> absl::StatusOr<Plan> {
    JERBOA_ASSIGN_OR_RETURN(Bundle bundle, Bundle::Open(source));
    if (bundle.RootAt(kMvfFloorsFile)) return ReadMvf(bundle, settings, pace);
    if (bundle.RootAt(kImdfLevelsFile)) return ReadImdf(bundle, settings, pace);
    return absl::InvalidArgumentError(
        absl::StrCat(source.file, ": not a venue: it needs either one ", kMvfFloorsFile,
                     " (MVF v3) or one ", kImdfLevelsFile, " (IMDF)"));
  });
}

}  // namespace jerboa::indoor
