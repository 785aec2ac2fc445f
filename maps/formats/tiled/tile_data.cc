#include "maps/formats/tiled/tile_data.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "base/text_lines.h"

namespace jerboa {
namespace {

absl::Status TooManyTiles(size_t count) {
  return absl::InvalidArgumentError(
      absl::StrCat("its data holds more than the ", count, " tiles that its size allows"));
}

absl::Status AppendGid(absl::string_view word, size_t count, std::vector<uint32_t>& gids) {
  if (gids.size() % 65536 == 65535) Checkpoint();
  if (!absl::SimpleAtoi(word, &gids.emplace_back())) {
    return absl::InvalidArgumentError(Excerpt(word) + " is not the number of a tile");
  }
  return gids.size() > count ? TooManyTiles(count) : absl::OkStatus();
}

// Each of these gives the number of bytes written.
absl::StatusOr<size_t> InflateTiles(const std::string& packed, std::span<uint32_t> out) {
  z_stream stream = {};
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = static_cast<uInt>(out.size_bytes());
  constexpr int kZlibOrGzip = MAX_WBITS + 32;
  int result = inflateInit2(&stream, kZlibOrGzip);
  if (result == Z_OK) result = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  if (result == Z_STREAM_END) return stream.total_out;
  if (result == Z_BUF_ERROR && stream.avail_in > 0) return TooManyTiles(out.size());
  return absl::InvalidArgumentError("its compressed data is damaged or cut short");
}

absl::StatusOr<size_t> UnpackTiles(const std::string& packed, absl::string_view compression,
                                   std::span<uint32_t> out) {
  if (compression == "zlib" || compression == "gzip") return InflateTiles(packed, out);
  if (compression == "zstd") {
    const size_t size = ZSTD_decompress(out.data(), out.size_bytes(), packed.data(), packed.size());
    if (ZSTD_isError(size) == 0) return size;
    if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) return TooManyTiles(out.size());
    return absl::InvalidArgumentError("its compressed data is damaged or cut short");
  }
  if (!compression.empty()) {
    return absl::InvalidArgumentError("unknown compression " + Excerpt(compression));
  }
  if (packed.size() > out.size_bytes()) return TooManyTiles(out.size());
  std::memcpy(out.data(), packed.data(), packed.size());
  return packed.size();
}

auto CsvWords(absl::string_view text) {
  return absl::StrSplit(text, absl::ByAnyChar(", \t\r\n"), absl::SkipEmpty());
}

// The line of CSV text, counted from 0, that is most likely at fault: the first with a bad word, or
// with the wrong number of them if lines are rows, or else the last.
int64_t FaultyLine(absl::string_view text, const Box& box) {
  int64_t line = 0;
  int64_t last = 0;
  int64_t uneven = -1;
  bool rows = false;
  for (const absl::string_view row : absl::StrSplit(text, '\n')) {
    int64_t words = 0;
    for (const absl::string_view word : CsvWords(row)) {
      if (uint32_t gid = 0; !absl::SimpleAtoi(word, &gid)) return line;
      ++words;
      last = line;
    }
    rows |= words == box.width();
    if (words != 0 && words != box.width() && uneven < 0) uneven = line;
    ++line;
  }
  return rows && uneven >= 0 ? uneven : last;
}

absl::StatusOr<std::vector<uint32_t>> ReadGids(pugi::xml_node data, pugi::xml_node block,
                                               size_t count) {
  const absl::string_view encoding = data.attribute("encoding").value();
  const absl::string_view text = block.text().get();
  std::vector<uint32_t> gids;
  if (encoding == "base64") {
    Checkpoint(text.size());
    std::string packed;
    if (!absl::Base64Unescape(text, &packed)) {
      return absl::InvalidArgumentError("its data is not base64");
    }
    static_assert(std::endian::native == std::endian::little, "gids are stored low byte first");
    Checkpoint(count * sizeof(uint32_t));
    gids.resize(count);
    JERBOA_ASSIGN_OR_RETURN(const size_t bytes,
                            UnpackTiles(packed, data.attribute("compression").value(), gids));
    gids.resize(bytes / sizeof(uint32_t));
  } else if (encoding == "csv") {
    const size_t most = std::min(count, text.size() / 2) + 1;
    Checkpoint(most * sizeof(uint32_t));
    gids.reserve(most);
    for (const auto word : CsvWords(text)) {
      JERBOA_RETURN_IF_ERROR(AppendGid(word, count, gids));
    }
  } else if (encoding.empty()) {
    for (const pugi::xml_node tile : block.children("tile")) {
      JERBOA_RETURN_IF_ERROR(AppendGid(tile.attribute("gid").as_string("0"), count, gids));
    }
  } else {
    return absl::InvalidArgumentError("unknown encoding " + Excerpt(encoding));
  }
  if (gids.size() == count) return gids;
  return absl::InvalidArgumentError(
      absl::StrCat("its data holds ", gids.size(), " tiles and its size needs ", count));
}

}  // namespace

std::vector<uint32_t> DecodeTiles(pugi::xml_node data, pugi::xml_node block, const Box& box,
                                  TiledFiles& files) {
  auto gids = ReadGids(data, block, static_cast<size_t>(box.width()) * box.height());
  if (gids.ok()) return *std::move(gids);
  const pugi::xml_node text = block.text().data();
  if (text && absl::string_view(data.attribute("encoding").value()) == "csv") {
    files.FailAtLine(text, FaultyLine(text.value(), box), gids.status().message());
  } else {
    files.Fail(block, gids.status().message());
  }
  return {};
}

}  // namespace jerboa
