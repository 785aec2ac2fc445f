#include "tests/conformance/models/grid_model.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "solvers/world.h"
#include "tests/conformance/describe.h"
#include "tests/conformance/dice.h"

namespace jerboa::conformance {

std::string DescribeGrid(const GridState& grid, const std::string& profile) {
  const GridData& data = grid.data;
  const Profile& mover = *std::ranges::find(data.profiles, profile, &Profile::name);
  std::string text;
  for (size_t i = 0; i < data.symbols.size(); i += data.width) {
    text.append(&data.symbols[i], &data.symbols[i] + data.width).push_back('\n');
  }
  absl::StrAppendFormat(&text, "%s; size %d, %d moves, corner rule %d, diagonal %g; costs",
                        grid.indexed ? "indexed" : "no index", mover.size, mover.moves,
                        static_cast<int>(mover.corners), mover.diagonal_cost);
  for (const char symbol : std::string("abc~*")) {
    const Terrain& terrain = mover.terrain[symbol];
    absl::StrAppendFormat(&text, " %c=%g", symbol, terrain.blocked ? kNoWay : terrain.cost);
  }
  if (data.frame) {
    absl::StrAppend(&text, "\ncells of ", data.frame->cell_size, " from ",
                    Describe(data.frame->origin));
  }
  for (size_t i = 0; i < data.walls.size(); ++i) {
    if (i == 0) text += "\nno way out of:";
    if (data.walls[i] != 0) absl::StrAppend(&text, " ", i % data.width, ",", i / data.width);
    for (const Direction direction : {kEast, kSouth, kWest, kNorth}) {
      if ((data.walls[i] >> direction & 1) != 0) text += "ESWN"[direction / 2];
    }
  }
  for (const GridLink& link : data.links) {
    absl::StrAppendFormat(&text, "\nlink %s: %d,%d %s %d,%d for %g", link.id, link.from.x,
                          link.from.y, link.two_way ? "<->" : "->", link.to.x, link.to.y,
                          link.cost);
  }
  for (const Patch& patch : grid.patches) {
    absl::StrAppend(&text, "\npatch ", patch.id, ": ", patch.min ? Describe(*patch.min) : "", " ",
                    patch.max ? Describe(*patch.max) : "", " ", patch.terrain, patch.feature,
                    patch.cost != 0 ? absl::StrCat("x", patch.cost) : "",
                    absl::StrJoin(patch.rows, "/"));
  }
  return text;
}

GridModel::GridModel(const GridState& grid, const std::string& profile, const Hindrance& hindrance)
    : Model({.unit = grid.data.frame.value_or(GridFrame{}).cell_size,
             .knows_reach = grid.data.walls.empty()}),
      grid_(grid),
      rules_(grid.data, profile),
      frame_(grid.data.frame),
      indexed_(grid.indexed),
      patched_(!grid.patches.empty()),
      has_any_link_(!grid.data.links.empty()),
      has_walls_(!grid.data.walls.empty()) {
  const Reference bare = rules_;
  for (const Patch& patch : grid.patches) rules_.Paint(patch);
  Hinder(hindrance);
  std::set<double> costs;
  const double middle = frame_ ? 0.5 : 0;
  rules_.bounds().ForEach([&](Cell cell) {
    AddPlace(PointIn(cell, middle, middle), rules_.IsFree(cell));
    const Terrain& now = rules_.TerrainAt(cell);
    if (!now.blocked) costs.insert(now.cost * rules_.TollAt(cell));
    reshaped_ = reshaped_ || rules_.IsFree(cell) != bare.IsFree(cell);
  });
  uneven_ = costs.size() > 1;
  for (Place from = 0; from < size(); ++from) {
    rules_.ForEachMove(rules_.CellOf(from), [&](Cell to, double cost, const std::string& link) {
      AddArc(from, {rules_.IndexOf(to), cost * traits().unit, link});
    });
  }
  const auto note = [&](uint8_t symbol) {
    const Terrain& terrain = rules_.profile().terrain[symbol];
    if (!terrain.blocked) costs.insert(terrain.cost);
  };
  std::ranges::for_each(grid.data.symbols, note);
  if (patched_) std::ranges::for_each(grid.painted, note);
  may_be_uneven_ = costs.size() > 1 || (patched_ && grid.tolled);
}

void GridModel::Hinder(Hindrance hindrance) {
  if (hindrance.areas.empty() && hindrance.bodies.empty()) return;
  for (AvoidedArea& area : hindrance.areas) {
    for (std::optional<Point>* point : {&area.center, &area.min, &area.max}) {
      if (*point) *point = AsMeasured(**point);
    }
  }
  std::vector<bool> has_body(grid_.data.symbols.size());
  for (const Point& body : hindrance.bodies) {
    if (IsOnMap(body)) has_body[rules_.IndexOf(CellAt(body))] = true;
  }
  for (const Point& end : hindrance.own_ends) {
    const Cell anchor = CellAt(end);
    const int32_t last = rules_.profile().size - 1;
    Box{anchor, {anchor.x + last, anchor.y + last}}
        .Intersect(rules_.bounds())
        .ForEach([&](Cell cell) { has_body[rules_.IndexOf(cell)] = false; });
  }
  const double middle = frame_ ? 0.5 : 0;
  rules_.bounds().ForEach([&](Cell cell) {
    const auto centre = [&](const Point&) { return PointIn(cell, middle, middle); };
    rules_.Toll(cell, hindrance.FactorOn(centre, has_body[rules_.IndexOf(cell)]));
  });
}

std::unique_ptr<Model> GridModel::Among(const Hindrance& hindrance) const {
  return std::make_unique<GridModel>(grid_, rules_.profile().name, hindrance);
}

Cell GridModel::CellAt(const Point& point) const {
  const GridFrame frame = frame_.value_or(GridFrame{});
  return AsCell({std::floor((point.x - frame.origin.x) / frame.cell_size),
                 std::floor((point.y - frame.origin.y) / frame.cell_size)});
}

Point GridModel::PointIn(Cell cell, double across, double down) const {
  const GridFrame frame = frame_.value_or(GridFrame{});
  return {frame.origin.x + (cell.x + across) * frame.cell_size,
          frame.origin.y + (cell.y + down) * frame.cell_size};
}

std::optional<Place> GridModel::Under(const Point& point, double /*snap_radius*/) const {
  if (!IsOnMap(point) || !IsOpen(rules_.IndexOf(CellAt(point)))) return std::nullopt;
  return rules_.IndexOf(CellAt(point));
}

bool GridModel::IsOnMap(const Point& point) const {
  return rules_.bounds().Contains(CellAt(point));
}

std::vector<Place> GridModel::PlacesAt(const Point& point) const {
  const std::optional<Place> place = Under(point, 0);
  if (!place || Distance(position(*place), point) > traits().blur) return {};
  return {*place};
}

// Cell numbers have no fractions; world units keep theirs.
Point GridModel::AsMeasured(const Point& point) const {
  return frame_ ? point : Point{std::floor(point.x), std::floor(point.y)};
}

// The goal's own cell is at no distance, wherever in it the goal stands.
bool GridModel::IsInRange(Place place, const Point& goal, const GoalRange& range) const {
  const Cell cell = rules_.CellOf(place);
  const Cell target = CellAt(goal);
  return (cell == target ? range.min == 0 : Model::IsInRange(place, goal, range)) &&
         (!range.needs_sight || rules_.Sees(cell, target));
}

std::optional<Walk> GridModel::Follow(const Walk& walk, const Point& from, const Point& to,
                                      const std::string& link) const {
  if (!link.empty()) return Model::Follow(walk, from, to, link);
  const Cell a = CellAt(from);
  const Cell b = CellAt(to);
  if (PlacesAt(to).empty() || !rules_.WalksStraight(a, b)) return std::nullopt;
  double least = rules_.CostOfLine(a, b);
  double most = least;
  if (least == kNoWay) {
    // At any other angle, the length is paid at the price of the ground, and stretched by no more
    // than a diagonal step is.
    const double stretch = rules_.profile().diagonal_cost / std::numbers::sqrt2;
    const double cost = std::hypot(a.x - b.x, a.y - b.y) * rules_.CostOfEntering(b);
    least = cost * std::min(1.0, stretch);
    most = cost * std::max(1.0, stretch);
  }
  return Walk{
      {rules_.IndexOf(b)}, walk.least + least * traits().unit, walk.most + most * traits().unit};
}

std::string GridModel::ShapeFault(const Path& path, Shape shape) const {
  for (size_t i = 0; i + 1 < path.points.size(); ++i) {
    if (!LinkOn(path.links, i).empty()) continue;
    const Cell a = CellAt(path.points[i]);
    const Cell b = CellAt(path.points[i + 1]);
    bool fits = rules_.CostOfLine(a, b) != kNoWay;
    if (shape == Shape::kCells) fits = fits && std::hypot(a.x - b.x, a.y - b.y) < 2;
    if (shape == Shape::kSmooth && !fits) {
      const auto is_like_the_end = [&](Cell cell) {
        return rules_.CostOfEntering(cell) == rules_.CostOfEntering(b);
      };
      fits = rules_.profile().moves == 8 && rules_.HasClearance(a, b) &&
             std::ranges::all_of(CellsAfter(a, b), is_like_the_end);
    }
    if (!fits || a == b) return absl::StrCat("segment ", i, " does not fit the shape");
  }
  return "";
}

bool GridModel::Overestimates(Heuristic heuristic) const {
  const Profile& mover = rules_.profile();
  const double diagonal = mover.moves == 4 ? 2 : mover.diagonal_cost;
  return (heuristic == Heuristic::kManhattan && diagonal < 2) ||
         (heuristic == Heuristic::kEuclidean && diagonal < std::numbers::sqrt2);
}

void GridModel::AddJumpRefusals(const PathQuery& query, std::vector<Refusal>& refusals) const {
  if (may_be_uneven_) refusals.push_back({"terrain", uneven_});
  if (has_any_link_) refusals.push_back({"links", !grid_.tolled});
  if (has_walls_) refusals.push_back({"walls"});
  if (query.range && query.range->max > 0) refusals.push_back({"range"});
  if (query.heuristic != Heuristic::kAuto && query.heuristic != Heuristic::kOctile) {
    refusals.push_back({"heuristic"});
  }
  if (query.solver < Solver::kJpsBitPre || !patched_) return;
  refusals.push_back({"patches", reshaped_});
  if (may_be_uneven_) refusals.push_back({"jump table", false});
}

std::vector<Refusal> GridModel::RefusalsOf(const PathQuery& query) const {
  std::vector<Refusal> refusals;
  switch (query.solver) {
    case Solver::kAuto:
    case Solver::kHpa:
    case Solver::kAStar:
      if (Overestimates(query.heuristic)) refusals.push_back({"heuristic"});
      return refusals;
    case Solver::kDijkstra:
    case Solver::kBfs:
      if (query.heuristic > Heuristic::kZero) refusals.push_back({"heuristic"});
      return refusals;
    case Solver::kGreedy:
      return refusals;
    case Solver::kIndex:
      if (query.heuristic != Heuristic::kAuto && query.heuristic != Heuristic::kOctile) {
        refusals.push_back({"heuristic"});
      }
      if (!indexed_)
        refusals.push_back({.word = "index", .code = absl::StatusCode::kFailedPrecondition});
      return refusals;
    default:
      AddJumpRefusals(query, refusals);
      return refusals;
  }
}

Point GridModel::AnyPointIn(Cell cell, std::mt19937& random) const {
  constexpr std::array kFractions = {0.5, 0.5, 0.125, 0.75};
  const double across = PickFrom(random, kFractions);
  return PointIn(cell, across, PickFrom(random, kFractions));
}

Point GridModel::PointOn(Place place, std::mt19937& random) const {
  return AnyPointIn(rules_.CellOf(place), random);
}

Point GridModel::PointOffMap(std::mt19937& random) const {
  Cell cell = rules_.CellOf(Pick(random, size()));
  const int32_t beyond = Pick(random, 4);
  const bool sideways = OneIn(random, 2);
  const int32_t side = sideways ? rules_.width() : rules_.height();
  (sideways ? cell.x : cell.y) = OneIn(random, 2) ? -1 - beyond : side + beyond;
  return AnyPointIn(cell, random);
}

}  // namespace jerboa::conformance
