#include "maps/formats/runescape/runescape.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "maps/formats/runescape/transports.h"
#include "maps/formats/venue/bundle.h"
#include "maps/grid/grid_data.h"

namespace jerboa::runescape {
namespace {

constexpr std::string_view kRules = R"(
  "diagonal_cost": 1,
  "terrain": {"L": {"cost": 1}},
  "profiles": {"monster": {"takes_links": false, "terrain": {"L": {"blocked": true}}}})";

constexpr uint8_t kLinkEnd = 'L';  // A blocked cell on which a link begins or ends.

// Until BarSteps, a cell's `walls` are its open sides.
absl::Status ReadRegion(const indoor::Bundle& zip, const std::string& entry, SparseCells& cells) {
  constexpr int32_t kSide = 64;
  constexpr size_t kBytes = 4 * kSide * kSide * 2 / 8;
  const std::vector<std::string> numbers = absl::StrSplit(entry, '_');
  Cell region;
  JERBOA_ASSIGN_OR_RETURN(const std::string bits, zip.ReadText(entry));
  if (numbers.size() != 2 || !absl::SimpleAtoi(numbers[0], &region.x) ||
      !absl::SimpleAtoi(numbers[1], &region.y) || !Box{{}, {511, 511}}.Contains(region) ||
      bits.size() > kBytes)
    return absl::InvalidArgumentError(
        absl::StrCat(zip.NameOf(entry), ": not a region, which is named X_Y and has at most ",
                     kBytes, " bytes"));
  for (int32_t bit = 0; bit < std::ssize(bits) * 8; ++bit) {
    if ((bits[bit / 8] >> bit % 8 & 1) == 0) continue;
    const int32_t place = bit / 2;
    const GameCell cell{
        {region.x * kSide + place % kSide, region.y * kSide + place / kSide % kSide},
        place / (kSide * kSide)};
    const Direction side = bit % 2 == 0 ? kSouth : kEast;  // The game's north is +y.
    for (const auto& [each, way] :
         {std::pair(cell, side), std::pair(cell.Beside(side), Turn(side, 4))})
      cells.Set(each, {kGroundSymbol, static_cast<uint8_t>(cells.At(each).walls | 1 << way)});
  }
  return absl::OkStatus();
}

// Whether the game allows a step between two cells that are ground or the ends of links.
bool MayStep(const SparseCells& sides, const std::set<GameCell>& origins, const GameCell& from,
             Direction way) {
  const auto is_ground = [&](uint32_t direction) {
    return sides.At(from.Beside(direction)).symbol == kGroundSymbol;
  };
  const auto is_open = [&](const GameCell& cell, uint32_t side) {
    return (sides.At(cell).walls >> side & 1) != 0;
  };
  if (!is_ground(way)) return !IsDiagonal(way) && origins.contains(from.Beside(way));
  const Direction left = Turn(way, -1);
  const Direction right = Turn(way, 1);
  if (sides.At(from).symbol == kLinkEnd)
    return !IsDiagonal(way) || (is_ground(left) && is_ground(right));
  if (!IsDiagonal(way)) return is_open(from, way);
  return is_open(from, left) && is_open(from, right) && is_open(from.Beside(left), right) &&
         is_open(from.Beside(right), left);
}

// Only what the cells themselves do not forbid is barred, so that most ground has no walls at all.
// Gives how many stand between two cells of ground.
size_t BarSteps(SparseCells& cells, const std::set<GameCell>& origins) {
  const SparseCells sides = cells;
  size_t walls = 0;
  cells.ForEach([&](const GameCell& cell, SparseCells::Entry& entry) {
    std::array<uint8_t, 8> beside;
    for (uint32_t way = 0; way < 8; ++way) beside[way] = sides.At(cell.Beside(way)).symbol;
    entry.walls = 0;
    ForEachDirection(0xFF, [&](Direction way) {
      const bool cuts_corner = IsDiagonal(way) && (beside[Turn(way, -1)] == kWallSymbol ||
                                                   beside[Turn(way, 1)] == kWallSymbol);
      if (beside[way] == kWallSymbol || cuts_corner || MayStep(sides, origins, cell, way)) return;
      entry.walls |= 1 << way;
      walls += (way == kEast || way == kSouth) && entry.symbol == kGroundSymbol &&
               beside[way] == kGroundSymbol;
    });
  });
  return walls;
}

// Gives the blocked cells on which links begin.
std::set<GameCell> OpenLinkEnds(std::vector<GameLink>& links, SparseCells& cells) {
  std::set<GameCell> origins;
  std::set<GameCell> free_to_all;
  for (const GameLink& link : links) {
    for (const GameCell& end : {link.from, link.to.value_or(link.from)}) {
      if (cells.At(end).symbol == kWallSymbol) cells.Set(end, {kLinkEnd, 0});
    }
    if (cells.At(link.from).symbol != kLinkEnd) continue;
    origins.insert(link.from);
    if (link.needs.empty()) free_to_all.insert(link.from);
  }
  // Else one who may take none of its links could walk through it.
  for (GameLink& link : links)
    link.forced = origins.contains(link.from) && !free_to_all.contains(link.from);
  return origins;
}

}  // namespace

absl::StatusOr<Import> ImportWorld(const MapSource& source) {
  const Checkout checkout(source);
  std::string folder = "src/main/resources/";
  MapSource zip_source = source;
  zip_source.file = checkout.PathOf(folder + "collision-map.zip");
  absl::StatusOr<indoor::Bundle> zip = indoor::Bundle::Open(zip_source);
  if (absl::IsNotFound(zip.status())) {
    zip_source.file = checkout.PathOf((folder = "") + "collision-map.zip");
    zip = indoor::Bundle::Open(zip_source);
  }
  if (absl::IsNotFound(zip.status()))
    return checkout.WrongFolder("RuneScape's data", "src/main/resources/collision-map.zip");
  JERBOA_RETURN_IF_ERROR(zip.status());
  JERBOA_ASSIGN_OR_RETURN(Transports transports, ReadTransports(checkout, folder + "transports"));

  SparseCells cells(kWallSymbol, source.limits);
  const std::vector<std::string>& regions = zip->paths();
  if (regions.empty()) return checkout.Damaged(folder + "collision-map.zip");
  for (size_t i = 0; i < regions.size(); ++i) {
    JERBOA_RETURN_IF_ERROR(checkout.Progress(0.3 * i / regions.size()));
    JERBOA_RETURN_IF_ERROR(ReadRegion(*zip, regions[i], cells));
  }
  const size_t walls = BarSteps(cells, OpenLinkEnds(transports.links, cells));
  JERBOA_RETURN_IF_ERROR(checkout.Progress(0.7));
  JERBOA_ASSIGN_OR_RETURN(const GridFile file, cells.Pack());
  JERBOA_RETURN_IF_ERROR(checkout.Progress(0.85));

  Import import;
  JERBOA_ASSIGN_OR_RETURN(import.maps.emplace_back(),
                          FinishMap("world", file, kRules, transports.links, source.limits));
  import.read = {absl::StrCat(regions.size(), " regions, with ",
                              std::ranges::count(file.symbols, kGroundSymbol), " open cells and ",
                              walls, " walls between them"),
                 absl::StrCat(transports.rows, " rows of transports, ", transports.conditional_rows,
                              " with conditions, which make ", transports.links.size(), " links")};
  transports.from_anywhere.Report("teleports from anywhere", import.left);
  if (!transports.unread_columns.empty())
    import.left.push_back("the columns " + absl::StrJoin(transports.unread_columns, ", "));
  return import;
}

}  // namespace jerboa::runescape
