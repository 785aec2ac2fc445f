#include "maps/formats/formats.h"

#include <unistd.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "maps/formats/table.h"

namespace jerboa {

std::span<const Format> Formats() {
  static constexpr auto kFormats = [] {
    std::array<Format, kFormatTable.size()> formats;
    for (size_t i = 0; i < formats.size(); ++i) {
      formats[i] = kFormatTable[i].format;
      formats[i].kind = static_cast<MapKind>(kFormatTable[i].read.index() + 1);
    }
    return formats;
  }();
  return kFormats;
}

const Format& FormatOf(std::string_view file) {
  const auto ends_with = [&](std::string_view end) {
    return absl::EndsWithIgnoreCase({file.data(), file.size()}, {end.data(), end.size()});
  };
  if (ends_with(kSettingsSuffix)) file = {};
  return *std::ranges::max_element(Formats(), {}, [&](const Format& format) {
    return ends_with(format.extension) ? std::ssize(format.extension) : -1;
  });
}

std::string MapExtensionList() {
  std::string list;
  for (const Format& format : Formats()) {
    if (!format.extension.empty()) list.append(list.empty() ? "" : ", ").append(format.extension);
  }
  return list.replace(list.rfind(','), 1, " or");
}

std::string MapStem(std::string_view file) {
  while (file.size() > 1 && file.ends_with('/')) file.remove_suffix(1);
  file.remove_suffix(MapExtension(file).size());
  return std::string(file);
}

bool IsVenueFolder(const std::string& folder, std::string_view also) {
  // Any two will do, so that a venue which has lost a file is still one venue, and says so. But
  // one must be a floor plan: a game's assets may well hold a manifest and a `geometry` folder.
  static constexpr std::array kPlans = {"level.geojson", "unit.geojson", "venue.geojson",
                                        "opening.geojson", "floors.geojson"};
  static constexpr std::array kOthers = {"manifest.json", "manifest.geojson", "connections.json",
                                         "geometry"};
  const auto is_there = [&](const char* mark) {
    return also == mark || access(absl::StrCat(folder, "/", mark).c_str(), F_OK) == 0;
  };
  const auto plans = std::ranges::count_if(kPlans, is_there);
  return plans >= 2 || (plans == 1 && std::ranges::any_of(kOthers, is_there));
}

}  // namespace jerboa
