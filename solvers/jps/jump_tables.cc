#include "solvers/jps/jump_tables.h"

#include <algorithm>

#include "solvers/jps/corner_graph.h"
#include "solvers/jps/jump_successors.h"

namespace jerboa {
namespace {

// Work is counted, not timed, so that a map gets the same landmarks on any machine. The units are
// about nanoseconds.
constexpr size_t kWorkPerCell = 60;
constexpr size_t kWorkPerScanStep = 8;
constexpr size_t kWorkPerCornerSettled = 50;
constexpr size_t kWorkPerEdgeRelaxed = 8;

// A search of so few corners is over before landmarks have paid for looking them up.
constexpr size_t kFewestCorners = 32;
constexpr size_t kFewestLandmarks = 2;

}  // namespace

JumpTables::JumpTables(const GridRegions& regions, EvenGround even)
    : ground(std::move(even)), jumps(ground), corners(ground) {
  const GridLayer& layer = regions.layer();
  if (corners.count() < kFewestCorners || WhatBarsJumps(layer) != nullptr) return;
  const size_t budget = kWorkPerCell * layer.width() * layer.height();
  size_t count = 0;
  const auto graph = CornerGraph::Build(ground, corners, [&](size_t steps, size_t edges) {
    const size_t each = corners.count() * kWorkPerCornerSettled + edges * kWorkPerEdgeRelaxed;
    // Building the graph's lists costs about as much as one search of them.
    const size_t spent = steps * kWorkPerScanStep + each;
    count = std::min(kMostLandmarks, (budget - std::min(budget, spent)) / each);
    return count >= kFewestLandmarks;
  });
  if (!graph) return;

  std::vector<uint32_t> region_of(graph->size());
  std::vector<uint32_t> sizes(regions.count() + 1);
  for (Place corner = 0; corner < graph->size(); ++corner) {
    ++sizes[region_of[corner] = regions.Of(graph->cell(corner))];
  }
  const auto island_of = [&](Place corner) { return region_of[corner]; };
  Surveyor<NodeMarks<uint32_t>, decltype(island_of)> surveyor(graph->size(), sizes.size(),
                                                              island_of, [] { return false; });
  // A region's first corner lies on its upper rim.
  for (Place corner = graph->size(); corner-- > 0;) {
    if (sizes[region_of[corner]] >= kFewestCorners) surveyor.sites[region_of[corner]] = {corner, 0};
  }
  for (uint32_t region = 0; region < sizes.size(); ++region) {
    if (sizes[region] >= kFewestCorners) surveyed_.push_back(region);
  }
  landmarks = Landmarks<true>(graph->size(), kMostLandmarks / 4);
  std::vector<Cell> cells;  // Lane by lane.
  for (size_t lane = 0; lane < count; ++lane) {
    for (const uint32_t region : surveyed_)
      cells.push_back(graph->cell(surveyor.sites[region].place));
    surveyor.Measure(*graph, ground.gait().straight, lane, landmarks);
  }
  sites_ = Lists<Cell>(surveyed_.size(), [&](auto put) {
    for (size_t i = 0; i < cells.size(); ++i) put(i % surveyed_.size(), cells[i]);
  });
}

std::span<const Cell> JumpTables::LandmarksIn(uint32_t region) const {
  const auto found = std::ranges::lower_bound(surveyed_, region);
  if (found == surveyed_.end() || *found != region) return {};
  return sites_[found - surveyed_.begin()];
}

void NameLinks(const JumpTables& tables, Way& way) {
  const EvenGround& ground = tables.ground;
  const GridLayer& layer = ground.layer();
  if (layer.links().empty()) return;
  for (size_t i = 1; i < way.size(); ++i) {
    const Cell from = way[i - 1].cell;
    const Cell to = way[i].cell;
    way[i].hop = nullptr;
    if (from == to || !ground.IsGate(from) || !ground.IsGate(to)) continue;
    const Hop* const hop = layer.CheapestHop(from, to);
    if (hop == nullptr) continue;
    const double price = ground.gait().PriceOf(layer.CostOf(*hop) / ground.CostOn(layer));
    bool walks = ground.gait().Across(from, to) <= price && ground.cells().Get(from) &&
                 IsDirect(tables.locator(), from, kUnknownReaches, to);
    ground.ForEachRoughArc(from, Heading::kOut, [&](Cell other, double step) {
      walks = walks || (other == to && step < price);
    });
    if (!walks) way[i].hop = hop;
  }
}

size_t JumpTables::Bytes() const {
  return ground.Bytes() + jumps.Bytes() + corners.Bytes() + landmarks.Bytes() + sites_.Bytes();
}

}  // namespace jerboa
