#pragma once

#include <span>
#include <string>
#include <string_view>

#include "maps/map_source.h"

// Which files are maps, and what they are called. table.h lists the formats with their readers.

namespace jerboa {

inline constexpr std::string_view kSettingsSuffix = ".settings.json";

struct Format {
  std::string_view extension;  // In lower case, with its dot; empty for a venue's folder.
  // Where other files have the extension too: tells a map by its content, and says how.
  bool (*is_map)(std::string_view text) = nullptr;
  std::string_view must_be;
  bool slow = false;            // Whether even a small file may take seconds to load.
  std::string_view baked_from;  // The extension that this one is served in place of.
  // Whether a file of an earlier format with the same name is served instead, with no complaint. So
  // it must be of any new format, or a folder that worked might stop.
  bool yields = false;
  MapKind kind = MapKind::kGrid;  // Follows from the reader.
};

std::span<const Format> Formats();

// The format with the longest extension that `file` ends with; if there is none, the folder's.
const Format& FormatOf(std::string_view file);

inline std::string_view MapExtension(std::string_view file) { return FormatOf(file).extension; }

// For messages: ".map, .tmx, ... or .zip".
std::string MapExtensionList();

// `file` less its map extension, or a venue's folder less its trailing slash.
std::string MapStem(std::string_view file);

// Whether `folder` is an unpacked venue, or would be if it also held a file called `also`.
bool IsVenueFolder(const std::string& folder, std::string_view also = "");

}  // namespace jerboa
