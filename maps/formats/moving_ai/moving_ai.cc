#include "maps/formats/moving_ai/moving_ai.h"

#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "base/text_lines.h"
#include "maps/formats/grid/read_grid.h"

namespace jerboa {
namespace {

// Reads up to and including the line "map".
absl::Status ReadMapHeader(TextLines& lines, const MapLimits& limits, GridData& grid) {
  std::optional<int64_t> width;
  std::optional<int64_t> height;
  while (lines.Next()) {
    const auto words = lines.Words(3);
    const std::string key = absl::AsciiStrToLower(words[0].substr(0, 8));
    if (key == "map" && words.size() == 1) {
      if (width && height) return absl::OkStatus();
      return lines.Error("the header gives no ", width ? "height" : "width");
    }
    if (key == "type" && words.size() == 2) {
      if (absl::EqualsIgnoreCase(words[1], "octile")) continue;
      return lines.Error("the type is ", Excerpt(words[1]), "; only octile maps can be read");
    }
    if ((key != "width" && key != "height") || words.size() != 2) {
      return lines.Error(
          "expected \"type octile\", \"height H\", \"width W\" or \"map\" in ASCII or UTF-8, not ",
          Excerpt(lines.line()));
    }
    std::optional<int64_t>& side = key == "width" ? width : height;
    if (side) return lines.Error("the ", key, " is given twice");
    if (!absl::SimpleAtoi(words[1], &side.emplace())) {
      return lines.Error("the ", key, " ", Excerpt(words[1]),
                         " is not a whole number within the limit of ", kMaxGridSide);
    }
    if (!width || !height) continue;
    if (const absl::Status size = SetGridSize(*width, *height, limits, grid); !size.ok()) {
      return lines.Error(size.message());
    }
  }
  return lines.Error("the file ends before the line \"map\"");
}

absl::Status AppendGridRow(absl::string_view row, GridData& grid) {
  const TerrainTable& terrain = grid.profiles.front().terrain;
  const size_t y = grid.symbols.size() / grid.width;
  const auto* const begin = reinterpret_cast<const uint8_t*>(row.data());
  const auto* const end = begin + row.size();
  const auto* const unknown =
      std::find_if(begin, end, [&](uint8_t symbol) { return !terrain[symbol].defined; });
  if (unknown != end) {
    return absl::InvalidArgumentError(absl::StrCat(
        "unknown symbol ", Excerpt(row.substr(unknown - begin, 1)), " at x=", unknown - begin,
        ", y=", y, "; free cells are . G S, walls are @ O T W #, and \"terrain\" in the settings",
        " can define others"));
  }
  if (std::ssize(row) != grid.width) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the row at y=", y, " is too ", std::ssize(row) < grid.width ? "short" : "long",
        ": it has ", row.size(), " cells and the width is ", grid.width));
  }
  grid.symbols.insert(grid.symbols.end(), begin, end);
  return absl::OkStatus();
}

absl::Status ReadRows(absl::string_view text, const std::string& name, const MapLimits& limits,
                      GridData& grid) {
  TextLines lines(text, name);
  JERBOA_RETURN_IF_ERROR(ReadMapHeader(lines, limits, grid));
  Checkpoint(text.size());
  // The header alone is no reason to allocate.
  grid.symbols.reserve(std::min(static_cast<size_t>(grid.width) * grid.height, text.size()));
  for (int32_t y = 0; y < grid.height; ++y) {
    Checkpoint();
    if (!lines.Next()) {
      return lines.Error("the file ends after ", y, " rows and the height is ", grid.height);
    }
    if (const absl::Status row = AppendGridRow(lines.line(), grid); !row.ok()) {
      return lines.Error(row.message());
    }
  }
  if (lines.Next()) return lines.Error("there are more rows than the height of ", grid.height);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<GridData> ReadMovingAi(const MapSource& source) {
  return ReadGridWith(source, [&](const Json& settings, GridData& grid, std::vector<LinkDraft>&) {
    if (settings["tiled"].present()) settings["tiled"].Fail("only a Tiled map takes this key");
    JERBOA_ASSIGN_OR_RETURN(const std::string text, source.read(source.file));
    return ReadRows(text, source.file, source.limits, grid);
  });
}

absl::StatusOr<GridData> GridDataFromRows(const std::vector<std::string>& rows,
                                          std::string_view settings) {
  for (size_t y = 0; y < rows.size(); ++y) {
    if (rows[y].size() != rows[0].size()) {
      return absl::InvalidArgumentError(absl::StrCat("row ", y, " has ", rows[y].size(),
                                                     " symbols, but row 0 has ", rows[0].size()));
    }
  }
  MapSource source{.file = "rows.map", .settings = std::string(settings)};
  source.read = [&rows](const std::string&) {
    return absl::StrCat("type octile\nheight ", rows.size(), "\nwidth ",
                        rows.empty() ? 0 : rows[0].size(), "\nmap\n", absl::StrJoin(rows, "\n"));
  };
  return ReadMovingAi(source);
}

}  // namespace jerboa
