#include "maps/formats/import/map_draft.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "base/status_macros.h"
#include "base/text_lines.h"
#include "maps/formats/navmesh/mesh_file.h"
#include "maps/navmesh/surface.h"

namespace jerboa {
namespace {

using Written = nlohmann::ordered_json;

// UTF-8, and short enough for the settings. Two long texts stay apart.
std::string AsSettingsName(const std::string& text) {
  constexpr size_t kLongest = 220;
  const auto valid = [](const std::string& bytes) {
    return Written::parse(Written(bytes).dump(-1, ' ', false, Written::error_handler_t::replace))
        .get<std::string>();
  };
  std::string name = valid(text.empty() ? "-" : text);
  if (name.size() <= kLongest) return name;
  uint64_t hash = 0;
  for (const uint8_t byte : text) hash = SplitMix(hash += byte);
  return absl::StrCat(valid(name.substr(0, kLongest)), "#", absl::Hex(hash));
}

std::string WriteSettings(std::string_view rules, const std::vector<GameLink>& links,
                          bool has_floors) {
  const auto point = [&](Cell at, int32_t floor) {
    Written written = {{"x", at.x}, {"y", at.y}};
    if (has_floors) written["z"] = floor;
    return written;
  };
  std::string text = "{" + std::string(rules) + ",\n  \"links\": [";
  std::set<std::string> ids;
  for (const GameLink& link : links) {
    const std::string wanted = AsSettingsName(link.id);
    std::string id = wanted;
    for (size_t number = ids.size(); ids.contains(id); ++number)
      id = absl::StrCat(wanted, "#", number);
    Written written = {{"id", id}, {"from", point(link.from.at, link.from.floor)}};
    if (link.from_max) written["from_max"] = point(*link.from_max, link.from.floor);
    if (!link.to_map.empty()) written["to_map"] = AsSettingsName(link.to_map);
    if (link.to) written["to"] = point(link.to->at, link.to->floor);
    if (link.cost != 0) written["cost"] = link.cost;
    if (link.forced) written["forced"] = true;
    for (const std::string& word : link.needs) written["needs"].push_back(AsSettingsName(word));
    absl::StrAppend(&text, ids.empty() ? "\n    " : ",\n    ", written.dump());
    ids.insert(std::move(id));
  }
  return text + "\n  ]\n}\n";
}

absl::Status CheckImportedName(const std::string& name) {
  if (name.empty() || name[0] == '.' || name == "_folder" || name.find('/') != std::string::npos ||
      std::ranges::any_of(name, absl::ascii_iscntrl))
    return absl::InvalidArgumentError(Excerpt(name) + " cannot be the name of a map");
  return absl::OkStatus();
}

// Joins those of a floor that overlap, until none do.
void JoinOverlapping(std::vector<Sheet>& sheets) {
  for (size_t before = 0; before != sheets.size();) {
    before = sheets.size();
    std::ranges::sort(sheets, {}, [](const Sheet& sheet) {
      return std::tuple(sheet.floor, sheet.numbers.min.x, sheet.numbers.min.y);
    });
    for (auto a = sheets.begin(); a != sheets.end(); ++a) {
      for (auto b = a + 1; !a->numbers.empty() && b != sheets.end() && b->floor == a->floor &&
                           b->numbers.min.x <= a->numbers.max.x;
           ++b) {
        if (a->numbers.Intersect(b->numbers).empty()) continue;
        a->numbers = a->numbers.Join(b->numbers);
        b->numbers.max.y = b->numbers.min.y - 1;
      }
    }
    std::erase_if(sheets, [](const Sheet& sheet) { return sheet.numbers.empty(); });
  }
}

}  // namespace

std::string GameCell::Text() const { return absl::StrCat(at.x, ",", at.y, ",", floor); }

SparseCells::Entry SparseCells::At(const GameCell& cell) const {
  const auto block = blocks_.find(KeyOf(cell));
  return block != blocks_.end() ? block->second[IndexOf(cell)] : Entry{filler_, 0};
}

void SparseCells::Set(const GameCell& cell, Entry entry) {
  overflowed_ |= std::ssize(blocks_) * kSide * kSide > limits_.max_cells;
  if (overflowed_) return;
  const auto [block, fresh] = blocks_.try_emplace(KeyOf(cell));
  if (fresh) block->second.fill({filler_, 0});
  block->second[IndexOf(cell)] = entry;
}

std::vector<Sheet> SparseCells::FindSheets() {
  constexpr int32_t kMargin = 8;
  absl::node_hash_map<Key, Sheet> hulls;
  ForEach([&](const GameCell& cell, Entry) {
    const Box around = Box{cell.at, cell.at}.Grown(kMargin);
    Box& hull = hulls.try_emplace(KeyOf(cell), Sheet{cell.floor, around}).first->second.numbers;
    hull = hull.Join(around);
  });
  std::vector<Sheet> sheets;
  sheets.reserve(hulls.size());
  for (const auto& [key, sheet] : hulls) sheets.push_back(sheet);
  JoinOverlapping(sheets);
  return sheets;
}

absl::StatusOr<GridFile> SparseCells::Pack() {
  GridFile file{.has_floors = true, .sheets = FindSheets()};
  double count = 0;
  for (const Sheet& sheet : file.sheets)
    count += 1.0 * sheet.numbers.width() * sheet.numbers.height();
  if (overflowed_ || count > static_cast<double>(limits_.max_cells) ||
      file.sheets.size() > kMaxSheets) {
    return absl::InvalidArgumentError(
        absl::StrCat("the world is past the limit of ", limits_.max_cells,
                     " cells (--max-cells), or of ", kMaxSheets, " separate parts"));
  }
  if (file.sheets.empty()) return absl::InvalidArgumentError("the world has no ground");
  for (const Sheet& sheet : file.sheets) {
    sheet.numbers.ForEach([&](Cell number) {
      const Entry entry = At({number, sheet.floor});
      file.symbols.push_back(entry.symbol);
      file.walls.push_back(entry.walls);
    });
  }
  if (std::ranges::max(file.walls) == 0) file.walls.clear();
  return file;
}

absl::StatusOr<ImportedMap> FinishMesh(const std::string& name, const navmesh::TileSet& tiles,
                                       std::string settings, const MapLimits& limits) {
  JERBOA_RETURN_IF_ERROR(CheckImportedName(name));
  ImportedMap map{name, navmesh::WriteDemoFile(tiles), std::move(settings), ".navmesh"};
  if (std::ssize(map.cells) > limits.max_file_bytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("the map ", Excerpt(name), " takes ", map.cells.size(),
                     " bytes; raise --max-file-bytes, here and for the server"));
  }
  std::vector<navmesh::LinkSettings> links;
  JERBOA_RETURN_IF_ERROR(navmesh::Surface::Join(tiles, {}, links).status());
  return map;
}

absl::StatusOr<ImportedMap> FinishMap(const std::string& name, const GridFile& cells,
                                      std::string_view rules, const std::vector<GameLink>& links,
                                      const MapLimits& limits) {
  JERBOA_RETURN_IF_ERROR(CheckImportedName(name));
  ImportedMap map{name, WriteGridFile(cells), WriteSettings(rules, links, cells.has_floors)};
  const absl::Status loads = ReadGridFile({.file = name + ".jgrid",
                                           .settings = map.settings,
                                           .limits = limits,
                                           .read = [&](const std::string&) { return map.cells; }})
                                 .status();
  if (loads.ok()) return map;
  return absl::InvalidArgumentError(
      absl::StrCat("the map ", Excerpt(name), " would not load: ", loads.message()));
}

}  // namespace jerboa
