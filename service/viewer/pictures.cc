// What a map looks like.

#include <algorithm>
#include <bit>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/state/quoted.h"
#include "service/viewer/scene.h"
#include "solvers/world/route/atlas.h"

namespace jerboa::viewer {
namespace {

constexpr int32_t kTileSide = 512;
constexpr float kTooTight = -1;

// Pairs of a value and how many samples in a row have it.
template <class Value>
Reply RunsOf(const std::vector<Value>& samples) {
  Reply runs = Reply::array();
  for (size_t first = 0, end = 0; first < samples.size(); first = end) {
    while (end < samples.size() && samples[end] == samples[first]) ++end;
    runs.push_back(samples[first]);
    runs.push_back(end - first);
  }
  return runs;
}

Reply DrawFloor(const FloorView& floor) {
  Reply figures = Reply::array();
  for (const Figure& figure : floor.figures) {
    Reply& drawn = figures.emplace_back();
    drawn["kind"] = figure.kind;
    drawn["id"] = figure.feature.empty() ? figure.id : figure.feature;
    drawn["name"] = figure.name;
    drawn["filled"] = figure.filled;
    drawn["shut"] = figure.shut;
    drawn["one_way"] = figure.one_way;
    drawn["region"] = figure.region;
    drawn["rings"].push_back(ReplyOf(figure.points));
    for (const std::vector<Point>& hole : figure.holes) drawn["rings"].push_back(ReplyOf(hole));
  }
  return {{"id", floor.id},
          {"name", floor.name},
          {"building", floor.building},
          {"ordinal", floor.ordinal},
          {"figures", std::move(figures)}};
}

Reply DrawEnd(const Warp::End& end) {
  return {{"at", ReplyOf(std::vector{end.at})}, {"floor", end.floor}, {"place", end.place}};
}

Reply DrawWarps(const Scene& scene) {
  Reply warps = Reply::array();
  for (const Warp& warp : scene.world().info().exits->warps) {
    const std::string name = TargetOf(scene.target.map->name, warp);
    const ServedMap* const target = scene.pins.snapshot().Find(name);
    const auto landing = target != nullptr ? LandingOf(warp, target->world->info()) : std::nullopt;
    const Point last = warp.EntranceAt(static_cast<int32_t>(warp.entrance_count()) - 1);
    warps.push_back({{"id", warp.id},
                     {"from", DrawEnd(warp.from)},
                     {"last", ReplyOf(std::vector{last})},
                     {"map", name},
                     {"to", landing ? DrawEnd(*landing) : Reply()},
                     {"needs", warp.needs}});
  }
  return warps;
}

// The floor that a map opens on: by some of their rows, the one with the most ground.
absl::StatusOr<int32_t> FindMainFloor(const World& grid) {
  const GridShape& shape = grid.info().shape;
  std::vector<int64_t> ground(shape.floors.count());
  for (int32_t y = shape.extent.min.y; ground.size() > 1 && y <= shape.extent.max.y;
       y += 1 + shape.extent.height() / 64) {
    for (int32_t z = shape.floors.min; z <= shape.floors.max; ++z) {
      const Box row{{shape.extent.min.x, y}, {shape.extent.max.x, y}};
      JERBOA_ASSIGN_OR_RETURN(const MapView view,
                              grid.View({.window = row, .floors = Floors{z, z}}));
      for (const uint8_t cells : view.grid.value().walkable)
        ground[z - shape.floors.min] += std::popcount(cells);
    }
  }
  // Floors that are much alike, as a tower's are, go by their order.
  const int64_t most = std::ranges::max(ground);
  const auto main =
      std::ranges::find_if(ground, [&](int64_t cells) { return cells * 4 >= most * 3; });
  return shape.floors.min + static_cast<int32_t>(main - ground.begin());
}

// The samples of a tile, row by row.
struct Tile {
  static constexpr size_t kSamples = size_t{kTileSide} * kTileSide;

  // Takes those that `view` has. `first` is the cell of the first.
  void Take(const GridView& view, Cell first, int32_t stride) {
    const Box& seen = view.window;
    const auto index_of = [&](Cell cell) {
      return static_cast<size_t>(cell.y - seen.min.y) * seen.width() + cell.x - seen.min.x;
    };
    for (int32_t y = std::max(0, (seen.min.y - first.y) / stride);
         y < kTileSide && first.y + y * stride <= seen.max.y; ++y) {
      for (int32_t x = 0; x < kTileSide; ++x) {
        const Cell cell{first.x + x * stride, first.y + y * stride};
        if (!seen.Contains(cell)) continue;
        const size_t i = index_of(cell);
        const size_t sample = static_cast<size_t>(y) * kTileSide + x;
        costs[sample] = !view.tight.empty() && view.tight[i] != 0 ? kTooTight : view.costs[i];
        if (!view.regions.empty()) regions[sample] = view.regions[i];
        if (view.exits.empty() || view.costs[i] == 0) continue;
        constexpr Cell kSides[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
        for (int side = 0; side < 4; ++side) {
          const Cell next{cell.x + kSides[side].x, cell.y + kSides[side].y};
          if (seen.Contains(next) && view.costs[index_of(next)] > 0 &&
              (view.exits[i] >> 2 * side & 1) == 0)
            walls[sample] |= 1U << side;
        }
      }
    }
  }

  std::vector<float> costs = std::vector<float>(kSamples);
  std::vector<uint32_t> regions = std::vector<uint32_t>(kSamples);
  // Bits for east, south, west and north: there is ground, and no step leads to it.
  std::vector<uint8_t> walls = std::vector<uint8_t>(kSamples);
};

}  // namespace

Reply ReplyOf(const std::vector<Point>& points) {
  std::vector<double> numbers;
  for (const Point& point : points) numbers.insert(numbers.end(), {point.x, point.y, point.z});
  return numbers;
}

absl::StatusOr<MapView> ViewFrame(const World& grid, ViewQuery query) {
  const GridShape& shape = grid.info().shape;
  query.window = Box{shape.extent.min, shape.extent.min};
  query.floors = {shape.floors.min, shape.floors.min};
  return grid.View(query);
}

absl::Status AnswerView(const v1::GetMapRequest& request, const Scene& scene, Reply& reply) {
  const World& world = scene.world();
  const bool is_grid = world.info().kind == MapKind::kGrid;
  JERBOA_ASSIGN_OR_RETURN(
      const MapView view,
      is_grid ? ViewFrame(world, {.profile = request.profile(), .links = true})
              : world.View({.profile = request.profile(), .regions = request.regions()}));
  if (view.grid) {
    v1::GetMapResponse frame;
    ToProto(*view.grid, frame);
    reply["grid"] = ReplyOf(frame);
    JERBOA_ASSIGN_OR_RETURN(reply["main_floor"], FindMainFloor(world));
  }
  reply["y_up"] = view.y_up;
  reply["geographic"] = view.geographic;
  reply["floors"] = Reply::array();
  for (const FloorView& floor : view.floors) reply["floors"].push_back(DrawFloor(floor));
  reply["warps"] = DrawWarps(scene);
  return absl::OkStatus();
}

absl::Status AnswerTile(const v1::GetMapRequest& request, const Scene& scene, Reply& reply) {
  constexpr int32_t kFarthest = 1 << 29;
  ViewQuery query;
  JERBOA_RETURN_IF_ERROR(FromProto(request, query));
  const Box square = query.window.value_or(Box{});
  const GridShape& shape = scene.world().info().shape;
  if (scene.world().info().kind != MapKind::kGrid || square.empty() ||
      square.Intersect({{-kFarthest, -kFarthest}, {kFarthest, kFarthest}}) != square ||
      square.width() % kTileSide != 0) {
    return absl::InvalidArgumentError("a tile is a window of a grid, a multiple of 512 cells wide");
  }
  const int32_t stride = square.width() / kTileSide;
  const int32_t floor = request.window().min().z();
  query.floors = shape.has_floors ? std::optional(Floors{floor, floor}) : std::nullopt;
  query.costs = query.tight = true;
  query.exits = stride == 1 && shape.tiling.lattice == Lattice::kSquare;
  Tile tile;
  // From afar, only the rows that are sampled are looked at.
  for (int32_t y = 0; y < (stride == 1 ? 1 : kTileSide); ++y) {
    const int32_t row = square.min.y + y * stride;
    const Box part = stride == 1
                         ? Box{square.min, {square.max.x, square.min.y + kTileSide - 1}}.Grown(1)
                         : Box{{square.min.x, row}, {square.max.x, row}};
    query.window = part.Intersect(shape.extent);
    if (query.window->empty()) continue;
    JERBOA_ASSIGN_OR_RETURN(const MapView view, scene.world().View(query));
    tile.Take(view.grid.value(), square.min, stride);
  }
  reply["costs"] = RunsOf(tile.costs);
  reply["regions"] = RunsOf(tile.regions);
  reply["walls"] = RunsOf(tile.walls);
  return absl::OkStatus();
}

absl::Status AnswerNode(const v1::FindRouteRequest& request, const Scene& scene, Reply& reply) {
  const std::string& name = request.start().place();
  if (scene.world().info().kind != MapKind::kGraph) {
    return absl::InvalidArgumentError(
        absl::StrCat(Quoted(name), " is no point such as 12, 7, and this map has no names"));
  }
  JERBOA_ASSIGN_OR_RETURN(const MapView view, scene.world().View({}));
  std::vector<Point> found;
  for (const Figure& node : view.floors[0].figures) {
    if (node.points.size() > 1) continue;
    if (node.id == name) {
      found = node.points;
      break;
    }
    if (absl::EqualsIgnoreCase(node.name, name)) found.push_back(node.points[0]);
  }
  if (found.size() != 1) {
    return absl::NotFoundError(
        absl::StrCat(found.size(), " nodes have the id or name ", Quoted(name)));
  }
  reply["at"] = ReplyOf(found);
  return absl::OkStatus();
}

}  // namespace jerboa::viewer
