#include "maps/formats/grid/grid_links.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/text_lines.h"
#include "maps/formats/formats.h"
#include "maps/formats/link_settings.h"
#include "maps/grid/grid_units.h"

namespace jerboa {

GridLinker::GridLinker(const std::string& file, GridData& grid)
    : own_name_(std::filesystem::path(MapStem(file)).filename()), grid_(grid) {}

std::string GridLinker::FreshId(const std::string& wanted) {
  std::string id = wanted;
  while (!ids_.insert(id).second) id = absl::StrCat(id, "#", ids_.size() + 1);
  return id;
}

std::optional<Cell> GridLinker::Find(Cell number, int32_t floor) const {
  const std::optional<Cell> cell = grid_.layout.Find(number, grid_.layout.has_floors() ? floor : 0);
  return cell && Box{{}, {grid_.width - 1, grid_.height - 1}}.Contains(*cell) ? cell : std::nullopt;
}

bool GridLinker::IsWall(Cell cell) const {
  const uint8_t symbol = grid_.symbols[static_cast<size_t>(cell.y) * grid_.width + cell.x];
  return std::ranges::all_of(grid_.profiles,
                             [&](const Profile& mover) { return mover.terrain[symbol].blocked; });
}

void GridLinker::WarnOfWall(const std::string& id, Cell number) {
  grid_.report.warnings.push_back(absl::StrCat("link ", Excerpt(id), " ends in a wall at ",
                                               number.x, ",", number.y,
                                               ": unusable unless a patch opens it"));
}

std::pair<Cell, int32_t> GridLinker::ReadCell(const Json& end) const {
  const GridLayout& layout = grid_.layout;
  const Box extent =
      layout.plain() ? Box{{}, {grid_.width - 1, grid_.height - 1}} : layout.extent();
  end.AllowOnly({"x", "y", "z"});
  const Cell number{static_cast<int32_t>(end["x"].Integer(extent.min.x, extent.max.x)),
                    static_cast<int32_t>(end["y"].Integer(extent.min.y, extent.max.y))};
  const auto [lowest, highest] = layout.floors();
  return {number,
          layout.has_floors() ? end["z"].Integer(lowest, highest) : end["z"].IntegerOr(0, 0, 0)};
}

void GridLinker::Read(const Json& links) {
  if (links.size() > kMaxLinks)
    return links.Fail(absl::StrCat("the limit is ", kMaxLinks, " links"));
  for (size_t i = 0; i < links.size() && links.status().ok(); ++i) ReadLink(links.Item(i));
}

void GridLinker::ReadLink(const Json& link) {
  link.AllowOnly({"id", "from", "to", "cost", "two_way", "from_max", "to_map", "forced", "needs"});
  LinkDraft draft{.warp = {.id = ReadLinkId(link, ids_), .needs = ReadNeeds(link)},
                  .forced = link["forced"].BoolOr(false)};
  std::tie(draft.from.min, draft.floor) = ReadCell(link["from"]);
  draft.from.max = draft.from.min;
  if (const Json max = link["from_max"].AllowOnly({"x", "y", "z"}); max.present()) {
    draft.from.max = {static_cast<int32_t>(max["x"].Integer(draft.from.min.x, kFarthestNumber)),
                      static_cast<int32_t>(max["y"].Integer(draft.from.min.y, kFarthestNumber))};
    max["z"].IntegerOr(0, draft.floor, draft.floor);
  }
  if (link["to_map"].present()) {
    ReadWarpTarget(link, draft.warp);
  } else if (link["to"].present() || !draft.forced) {
    const auto [number, floor] = ReadCell(link["to"]);
    draft.warp.to.at = {1.0 * number.x, 1.0 * number.y, 1.0 * floor};
    if (draft.from == Box{number, number} && floor == draft.floor)
      link.Fail("\"from\" and \"to\" are the same cell");
  } else {
    draft.leads_anywhere = false;
  }
  draft.warp.cost = link["cost"].NumberOr(0, 0, kMaxLinkCost);
  draft.two_way = link["two_way"].BoolOr(false);
  if (draft.two_way && draft.from.min != draft.from.max)
    link["two_way"].Fail("a link from a box leads one way");
  if (!link.status().ok()) return;
  if (const std::string problem = Add(std::move(draft)); !problem.empty()) link.Fail(problem);
}

std::string GridLinker::Add(LinkDraft draft) {
  const Box bounds{{}, {grid_.width - 1, grid_.height - 1}};
  const Box from = draft.from.Intersect(grid_.layout.plain() ? bounds : grid_.layout.extent());
  if (!from.empty() && int64_t{from.width()} * from.height() > kMaxLinkBox)
    return absl::StrCat("it is entered from more than ", kMaxLinkBox, " cells");
  std::vector<Cell> entrances;
  from.ForEach([&](Cell number) {
    if (const std::optional<Cell> cell = Find(number, draft.floor)) entrances.push_back(*cell);
  });
  if (entrances.empty()) return "it begins off the map";
  Checkpoint(entrances.size() * sizeof(Cell));
  entrances_ += entrances.size();
  if (entrances_ > kMaxEntrances || grid_.links.size() == kMaxLinks)
    return absl::StrCat("the limit is ", kMaxLinks, " links, with ", kMaxEntrances,
                        " entrances between them");
  if (std::ranges::all_of(entrances, [&](Cell cell) { return IsWall(cell); }))
    WarnOfWall(draft.warp.id, from.min);
  if (draft.forced) grid_.forced.insert(grid_.forced.end(), entrances.begin(), entrances.end());
  if (!draft.leads_anywhere) return "";

  Warp& warp = draft.warp;
  const bool names_itself = std::filesystem::path(warp.to_map).lexically_normal() == own_name_;
  grid_.exits.names_itself |= names_itself;
  if (warp.to_map.empty() || names_itself) return AddWithin(draft, std::move(entrances));
  if (grid_.exits.warps.size() == kMaxWarps)
    return absl::StrCat("the limit is ", kMaxWarps, " warps");
  const GridUnits units(grid_.frame, grid_.layout, bounds);
  warp.from = {units.PointOfNumber(from.min, draft.floor)};
  warp.entrances = {from.width(), from.height()};
  warp.spacing = units.cell_size();
  warp.cost *= units.cell_size();
  grid_.exits.warps.push_back(std::move(warp));
  return "";
}

std::string GridLinker::AddWithin(const LinkDraft& draft, std::vector<Cell> entrances) {
  const Warp& warp = draft.warp;
  const Cell first = warp.to_tile ? grid_.exits.first_tile : Cell{};
  const Cell number{static_cast<int32_t>(std::floor(warp.to.at.x)) - first.x,
                    static_cast<int32_t>(std::floor(warp.to.at.y)) - first.y};
  const std::optional<Cell> to = Find(number, static_cast<int32_t>(warp.to.at.z));
  if (!to) return absl::StrCat("it leads off the map, to ", warp.to.at.x, ",", warp.to.at.y);
  if (IsWall(*to)) WarnOfWall(warp.id, number);
  if (draft.forced && draft.two_way) grid_.forced.push_back(*to);
  const Cell from = entrances.front();
  entrances.erase(entrances.begin());
  grid_.links.push_back(
      {warp.id, from, *to, warp.cost, draft.two_way, std::move(entrances), warp.needs});
  return "";
}

}  // namespace jerboa
