#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

// Which files are maps, what they are called, and how they are read.

namespace jerboa {

inline constexpr std::string_view kSettingsSuffix = ".settings.json";
inline constexpr std::string_view kMapExtensionList =
    ".map, .tmx, .tmj, .json, .obj, .navmesh, .graph.json, .geojson or .zip";

// The map extension that `file` ends with, in lower case and with its dot; empty if it has none.
// Of the files that give ".json", only those that pass IsTiledJson are maps.
std::string_view MapExtension(std::string_view file);

// `file` less its map extension, or a venue's folder less its trailing slash.
std::string MapStem(std::string_view file);

// Whether `text` is a Tiled map, or looks like a damaged one.
bool IsTiledJson(std::string_view text);

// Whether `folder` is an unpacked venue, or would be if it also held a file called `also`.
bool IsVenueFolder(const std::string& folder, std::string_view also = "");

// The error for a system call on `path` that set errno to `number`.
absl::Status FileError(const std::string& path, int number);

// A whole regular file. One larger than `max_bytes` is refused unread.
absl::StatusOr<std::string> ReadFile(const std::string& path, int64_t max_bytes);

// The sorted paths of the files below `folder`, relative to it, less the names that begin with a
// dot. Symbolic links are followed.
absl::StatusOr<std::vector<std::string>> ListFiles(const std::string& folder);

// Whether `path` is `folder` or lies below it, once all symbolic links in both are followed.
bool ResolvesWithin(const std::string& path, const std::string& folder);

}  // namespace jerboa
