#include "maps/formats/jgrid/grid_file.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <span>

#include "absl/strings/str_cat.h"
#include "base/archive.h"
#include "base/status_macros.h"
#include "base/text_lines.h"
#include "maps/formats/grid/read_grid.h"

namespace jerboa {
namespace {

constexpr std::string_view kGridMagic = "JERBGRID";
constexpr uint32_t kGridFileVersion = 1;
constexpr uint32_t kHasFloors = 1;
constexpr uint32_t kHasWalls = 2;

struct SheetRecord {
  int32_t floor;
  Cell first;
  int32_t width;
  int32_t height;
};
static_assert(sizeof(SheetRecord) == 20);

uint32_t ChecksumOf(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string Compress(std::span<const uint8_t> cells) {
  std::string packed(ZSTD_compressBound(cells.size()), 0);
  packed.resize(ZSTD_compress(packed.data(), packed.size(), cells.data(), cells.size(), 6));
  return packed;
}

// Nothing unless there are just so many.
std::optional<std::vector<uint8_t>> Expand(std::span<const char> packed, size_t count) {
  if (ZSTD_getFrameContentSize(packed.data(), packed.size()) != count) return std::nullopt;
  std::vector<uint8_t> cells;
  ResizeInSteps(cells, count);
  if (ZSTD_decompress(cells.data(), count, packed.data(), packed.size()) != count)
    return std::nullopt;
  return cells;
}

bool IsSound(const SheetRecord& sheet, bool has_floors) {
  const Box room = Box{}.Grown(kFarthestNumber - kMaxGridSide);
  return room.Contains(sheet.first) &&
         Box{{1, 1}, {kMaxGridSide, kMaxGridSide}}.Contains({sheet.width, sheet.height}) &&
         sheet.floor >= (has_floors ? -kMaxFloor : 0) &&
         sheet.floor <= (has_floors ? kMaxFloor : 0);
}

bool AnyOverlap(std::vector<Sheet> sheets) {
  std::ranges::sort(sheets, {},
                    [](const Sheet& sheet) { return std::pair(sheet.floor, sheet.numbers.min.x); });
  for (auto a = sheets.begin(); a != sheets.end(); ++a) {
    Checkpoint();
    for (auto b = a + 1;
         b != sheets.end() && b->floor == a->floor && b->numbers.min.x <= a->numbers.max.x; ++b) {
      if (!a->numbers.Intersect(b->numbers).empty()) return true;
    }
  }
  return false;
}

absl::Status ReadCells(std::string_view bytes, const MapLimits& limits, GridData& grid) {
  const auto damaged = [] {
    return absl::InvalidArgumentError("the file is damaged or cut short");
  };
  if (!bytes.starts_with(kGridMagic)) return absl::InvalidArgumentError("not a .jgrid file");
  bytes.remove_prefix(kGridMagic.size());
  ArchiveReader archive(bytes);
  uint32_t version = 0;
  uint32_t checksum = 0;
  archive(version, checksum);
  if (archive.ok() && version != kGridFileVersion) {
    return absl::InvalidArgumentError(absl::StrCat(
        "it is of version ", version, ", and this release reads version ", kGridFileVersion));
  }
  if (!archive.ok() || checksum != ChecksumOf(bytes.substr(8))) return damaged();
  uint32_t flags = 0;
  std::vector<SheetRecord> records;
  std::vector<char> symbols;
  std::vector<char> walls;
  archive(flags, records, symbols, walls);
  if (!archive.finished() || flags > (kHasFloors | kHasWalls) || records.empty() ||
      records.size() > kMaxSheets)
    return damaged();

  const bool has_floors = (flags & kHasFloors) != 0;
  std::vector<Sheet> sheets;
  size_t count = 0;
  for (const SheetRecord& record : records) {
    if (!IsSound(record, has_floors)) return damaged();
    sheets.push_back(
        {record.floor,
         {record.first, {record.first.x + record.width - 1, record.first.y + record.height - 1}}});
    count += size_t{1} * record.width * record.height;
  }
  if (AnyOverlap(sheets)) return damaged();
  const bool plain = !has_floors && sheets.size() == 1 && records[0].first == Cell{};
  JERBOA_RETURN_IF_ERROR(plain ? SetGridSize(records[0].width, records[0].height, limits, grid)
                               : SetGridLayout(std::move(sheets), {}, has_floors, limits, grid));

  std::optional<std::vector<uint8_t>> cells = Expand(symbols, count);
  if (!cells) return damaged();
  const TerrainTable& terrain = grid.profiles[0].terrain;
  const auto unknown =
      std::ranges::find_if(*cells, [&](uint8_t symbol) { return !terrain[symbol].defined; });
  if (unknown != cells->end()) {
    return absl::InvalidArgumentError(
        absl::StrCat("unknown symbol ", Excerpt(std::string(1, static_cast<char>(*unknown))),
                     "; \"terrain\" in the settings that were written with it defines it"));
  }
  grid.symbols = plain ? *std::move(cells) : OnPlane(grid, *cells);
  if ((flags & kHasWalls) == 0) return absl::OkStatus();
  cells = Expand(walls, count);
  if (!cells) return damaged();
  grid.walls = plain ? *std::move(cells) : OnPlane(grid, *cells);
  grid.walls_list_diagonals = true;
  return absl::OkStatus();
}

}  // namespace

std::string WriteGridFile(const GridFile& file) {
  std::vector<SheetRecord> records;
  records.reserve(file.sheets.size());
  for (const Sheet& sheet : file.sheets)
    records.push_back(
        {sheet.floor, sheet.numbers.min, sheet.numbers.width(), sheet.numbers.height()});
  ArchiveWriter body;
  body((file.has_floors ? kHasFloors : 0) | (file.walls.empty() ? 0 : kHasWalls), records,
       Compress(file.symbols), file.walls.empty() ? std::string() : Compress(file.walls));
  ArchiveWriter head;
  head(kGridFileVersion, uint32_t{0});
  std::string bytes = std::string(kGridMagic) + head.bytes + body.bytes;
  SealGridFile(bytes);
  return bytes;
}

void SealGridFile(std::string& bytes) {
  constexpr size_t kHeadBytes = 16;
  if (!bytes.starts_with(kGridMagic) || bytes.size() < kHeadBytes) return;
  const uint32_t checksum = ChecksumOf(std::string_view(bytes).substr(kHeadBytes));
  std::memcpy(&bytes[kHeadBytes - sizeof(checksum)], &checksum, sizeof(checksum));
}

absl::StatusOr<GridData> ReadGridFile(const MapSource& source) {
  return ReadGridWith(source, [&](const Json& settings, GridData& grid, std::vector<LinkDraft>&) {
    if (settings["tiled"].present()) settings["tiled"].Fail("only a Tiled map takes this key");
    const absl::StatusOr<std::string> bytes = source.read(source.file);
    JERBOA_RETURN_IF_ERROR(bytes.status());
    const absl::Status status = ReadCells(*bytes, source.limits, grid);
    return status.ok()
               ? status
               : absl::InvalidArgumentError(absl::StrCat(source.file, ": ", status.message()));
  });
}

}  // namespace jerboa
