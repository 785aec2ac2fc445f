#include "maps/formats/ragnarok/map_cache.h"

#include <zlib.h>

#include "base/text_lines.h"
#include "maps/grid/grid_data.h"

namespace jerboa::ragnarok {
namespace {

class CacheReader {
 public:
  explicit CacheReader(const Checkout& checkout) : checkout_(checkout) {}

  absl::Status ReadSingle(const std::string& name) {
    constexpr size_t kDigestBytes = 16;  // Of the compressed cells, which zlib checks too.
    const std::string file = "maps/re/" + name + ".mcache";
    JERBOA_ASSIGN_OR_RETURN(const std::string bytes, checkout_.Read(file));
    ByteCursor in(bytes);
    if (const auto version = in.Take<int16_t>(); in.ok() && version != 1)
      return checkout_.Error(file, "it is of version ", version, ", and only version 1 is known");
    in.Bytes(kDigestBytes);
    JERBOA_RETURN_IF_ERROR(ReadCells(file, name, in));
    return in.has_more() ? checkout_.Damaged(file) : absl::OkStatus();
  }

  absl::Status ReadMany(const std::string& file) {
    constexpr size_t kNameBytes = 12;
    JERBOA_ASSIGN_OR_RETURN(const std::optional<std::string> bytes, checkout_.ReadIfThere(file));
    if (!bytes) return absl::OkStatus();
    ByteCursor in(*bytes);
    in.Take<uint32_t>();  // The file's size, which no server looks at.
    const auto count = in.Take<uint16_t>();
    in.Take<uint16_t>();
    for (int i = 0; i < count; ++i) {
      const std::string_view name = in.Bytes(kNameBytes);
      JERBOA_RETURN_IF_ERROR(ReadCells(file, std::string(name.substr(0, name.find('\0'))), in));
    }
    return in.ok() ? absl::OkStatus() : checkout_.Damaged(file);
  }

  std::map<std::string, CachedMap> maps;

 private:
  // The first map of a name counts.
  absl::Status ReadCells(const std::string& file, const std::string& name, ByteCursor& in) {
    const int32_t width = in.Take<int16_t>();
    const int32_t height = in.Take<int16_t>();
    const std::string_view packed = in.Bytes(in.Take<uint32_t>());
    if (!in.ok() || width < 1 || height < 1) return checkout_.Damaged(file);
    if (maps.contains(name)) return absl::OkStatus();
    // All are held at once, as warps look at each other's.
    constexpr int64_t kMapsOfMostCells = 16;
    const int64_t count = int64_t{width} * height;
    const int64_t most = checkout_.source().limits.max_cells;
    cells_ += count;
    if (count > most || cells_ > most * kMapsOfMostCells)
      return checkout_.Error(file, Excerpt(name), " is past the limit on cells (--max-cells)");

    CachedMap& map = maps[name] = {{{}, {width - 1, height - 1}}, std::vector<uint8_t>(count)};
    uLongf size = count;
    if (uncompress(map.symbols.data(), &size, reinterpret_cast<const Bytef*>(packed.data()),
                   packed.size()) != Z_OK ||
        size != map.symbols.size())
      return checkout_.Damaged(file);
    auto cell = map.symbols.begin();
    map.bounds.ForEach([&](Cell at) {
      const bool is_wall = *cell == 1 || at.x == width - 1 || at.y == height - 1;
      *cell = is_wall ? kWallSymbol : *cell == 5 ? kCliff : *cell == 3 ? kWater : kGroundSymbol;
      ++cell;
    });
    return absl::OkStatus();
  }

  const Checkout& checkout_;
  int64_t cells_ = 0;
};

}  // namespace

bool CachedMap::IsFree(Cell cell) const {
  if (!bounds.Contains(cell)) return false;
  const uint8_t symbol = symbols[static_cast<size_t>(cell.y) * bounds.width() + cell.x];
  return symbol == kGroundSymbol || symbol == kWater;
}

absl::StatusOr<std::map<std::string, CachedMap>> ReadMapCaches(const Checkout& checkout,
                                                               double share) {
  CacheReader reader(checkout);
  JERBOA_ASSIGN_OR_RETURN(const std::vector<std::string> names,
                          checkout.Stems("maps/re", ".mcache"));
  for (size_t i = 0; i < names.size(); ++i) {
    JERBOA_RETURN_IF_ERROR(checkout.Progress(share * i / names.size()));
    JERBOA_RETURN_IF_ERROR(reader.ReadSingle(names[i]));
  }
  if (!names.empty()) return std::move(reader.maps);
  for (const char* file : {"db/import/map_cache.dat", "db/re/map_cache.dat", "db/map_cache.dat"})
    JERBOA_RETURN_IF_ERROR(reader.ReadMany(file));
  if (!reader.maps.empty()) return std::move(reader.maps);
  return checkout.WrongFolder("a Ragnarok server", "maps in maps/re/*.mcache or db/map_cache.dat");
}

}  // namespace jerboa::ragnarok
