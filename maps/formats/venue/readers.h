#pragma once

#include "absl/status/statusor.h"
#include "maps/formats/venue/bundle.h"
#include "maps/map_source.h"
#include "maps/pace.h"
#include "maps/venue/plan.h"

// One reader for each format that docs/venues.md describes.

namespace jerboa::indoor {

// The files that tell the formats of a bundle apart.
inline constexpr const char* kMvfFloorsFile = "floors.geojson";
inline constexpr const char* kImdfLevelsFile = "level.geojson";

absl::StatusOr<Plan> ReadMvf(Bundle& bundle, const Settings& settings, Pace& pace);
absl::StatusOr<Plan> ReadImdf(Bundle& bundle, const Settings& settings, Pace& pace);
absl::StatusOr<Plan> ReadPlainGeoJson(const MapSource& source, Pace& pace);

absl::StatusOr<Settings> ReadSettings(std::string_view text);

// With their settings: a plain GeoJSON file; and a zip or folder of MVF or IMDF.
absl::StatusOr<VenueData> ReadPlainVenue(const MapSource& source);
absl::StatusOr<VenueData> ReadVenueBundle(const MapSource& source);

}  // namespace jerboa::indoor
