#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/json_reader.h"
#include "maps/map_source.h"

namespace jerboa {

inline constexpr std::string_view kFolderStem = "_folder";
inline constexpr std::string_view kFolderSettingsFile = "_folder.settings.json";

// Whether there is such a file in `folder`, and it is not the own settings of a map called _folder.
bool HasFolderSettings(const std::string& folder);

// The defaults that one map has from the _folder.settings.json files at and above its folder.
class FolderSettings {
 public:
  // Looks as far up as `top`; if that is empty, all the way. `on_dependency` is told of each file
  // that would count, whether it is there or not.
  static absl::StatusOr<FolderSettings> Of(
      const std::string& map_file, const std::string& top, const MapLimits& limits,
      const std::function<void(const std::string&)>& on_dependency = [](const std::string&) {});

  // Lays the map's own settings over them. With no defaults for its kind, or if its own are not
  // sound JSON, they stay as they are.
  void Apply(MapSource& source);

  // After that: a reader's error, with the file that is to blame in the place of "settings". That
  // is `own_file` unless a folder's is.
  absl::Status Attribute(const absl::Status& error, const std::string& own_file) const;

 private:
  std::vector<std::pair<std::string, Json>> layers_;  // With their files, the nearest first.
  std::string kind_;
  std::string defaults_;
  std::string own_;
};

}  // namespace jerboa
