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
  std::ranges::replace(text, kVoidSymbol, ' ');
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
    for (const Cell cell : link.also_from)
      absl::StrAppend(&text, " and from ", cell.x, ",", cell.y);
    absl::StrAppend(&text, link.needs.empty() ? "" : " with ", absl::StrJoin(link.needs, ", "));
  }
  for (const Cell cell : data.forced) absl::StrAppend(&text, " forced ", cell.x, ",", cell.y);
  for (const Sheet& sheet : data.layout.sheets()) {
    absl::StrAppendFormat(&text, "\nfloor %d from %d,%d is shifted by %d,%d", sheet.floor,
                          sheet.numbers.min.x, sheet.numbers.min.y, sheet.shift.x, sheet.shift.y);
  }
  absl::StrAppend(&text, mover.takes_links ? "" : "\ntakes no links", "\nhas ",
                  absl::StrJoin(grid.has, ", "));
  for (const Patch& patch : grid.patches) {
    absl::StrAppend(&text, "\npatch ", patch.id, ": ", patch.min ? Describe(*patch.min) : "", " ",
                    patch.max ? Describe(*patch.max) : "", " ", patch.terrain, patch.feature,
                    patch.cost != 0 ? absl::StrCat("x", patch.cost) : "",
                    absl::StrJoin(patch.rows, "/"));
  }
  return text;
}

GridModel::GridModel(const GridState& grid, const std::string& profile, const Hindrance& hindrance)
    : Model({.unit = grid.data.frame.value_or(GridFrame{}).cell_size, .knows_reach = true}),
      grid_(grid),
      rules_(grid.data, profile, grid.has),
      frame_(grid.data.frame),
      shape_{rules_.bounds()},
      indexed_(grid.indexed),
      patched_(!grid.patches.empty()),
      has_any_link_(!grid.data.links.empty() && rules_.profile().takes_links) {
  const GridLayout& layout = grid.data.layout;
  if (!layout.plain())
    shape_ = {layout.extent(), layout.has_floors(), layout.floors(), layout.tiling()};
  const double middle = frame_ ? 0.5 : 0;
  std::vector<Place> place_of(grid.data.symbols.size());
  for (int32_t floor = shape_.floors.min; floor <= shape_.floors.max; ++floor) {
    shape_.extent.ForEach([&](Cell number) {
      cells_.push_back(layout.Find(number, floor).value());
      place_of[rules_.IndexOf(cells_.back())] = points_.size();
      points_.push_back(PointIn(number, floor, middle, middle));
    });
  }
  const Reference bare = rules_;
  for (const Patch& patch : grid.patches) Paint(patch);
  Hinder(hindrance);
  std::set<double> costs;
  for (const Cell cell : cells_) {
    AddPlace(points_[size()], rules_.IsFree(cell), rules_.IsEntrance(cell));
    const Terrain& now = rules_.TerrainAt(cell);
    if (!now.blocked) costs.insert(now.cost * rules_.TollAt(cell));
    reshaped_ = reshaped_ || rules_.IsFree(cell) != bare.IsFree(cell);
  }
  uneven_ = costs.size() > 1;
  for (Place from = 0; from < size(); ++from) {
    rules_.ForEachMove(cells_[from], [&](Cell to, double cost, const std::string& link) {
      AddArc(from, {place_of[rules_.IndexOf(to)], cost * traits().unit, link});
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

// On a plane of its own, cell by cell.
void GridModel::Paint(const Patch& patch) {
  if (grid_.data.layout.plain() || !patch.min) return rules_.Paint(patch);
  const Cell min = AsCell(*patch.min);
  const Point last = patch.max.value_or(*patch.min);
  const Cell max = patch.rows.empty() ? AsCell(last)
                                      : Cell{min.x + static_cast<int32_t>(patch.rows[0].size()) - 1,
                                             min.y + static_cast<int32_t>(patch.rows.size()) - 1};
  for (Place place = 0; place < cells_.size(); ++place) {
    const Cell number = NumberAt(points_[place]);
    if (!Box{min, max}.Contains(number) || points_[place].z < patch.min->z ||
        points_[place].z > last.z)
      continue;
    rules_.Paint({.min = AsPoint(cells_[place]),
                  .terrain = patch.rows.empty()
                                 ? patch.terrain
                                 : patch.rows[number.y - min.y].substr(number.x - min.x, 1),
                  .cost = patch.cost});
  }
}

// A disc is as distances are measured, and a box as cells are numbered.
void GridModel::Hinder(Hindrance hindrance) {
  if (hindrance.areas.empty() && hindrance.bodies.empty()) return;
  Hindrance discs{.body_cost = hindrance.body_cost};
  Hindrance boxes;
  for (AvoidedArea& area : hindrance.areas) {
    if (area.center) area.center = AsMeasured(*area.center);
    for (std::optional<Point>* point : {&area.min, &area.max}) {
      if (*point && !frame_)
        *point = {std::floor((*point)->x), std::floor((*point)->y), (*point)->z};
    }
    (area.center ? discs : boxes).areas.push_back(area);
  }
  std::vector<bool> has_body(grid_.data.symbols.size());
  for (const Point& body : hindrance.bodies) {
    if (IsOnMap(body)) has_body[rules_.IndexOf(CellAt(body))] = true;
  }
  for (const Point& end : hindrance.own_ends) {
    if (!IsOnMap(end) && !grid_.data.layout.plain()) continue;
    const Cell anchor = IsOnMap(end) ? CellAt(end) : NumberAt(end);
    const int32_t last = rules_.profile().size - 1;
    Box{anchor, {anchor.x + last, anchor.y + last}}
        .Intersect(rules_.bounds())
        .ForEach([&](Cell cell) { has_body[rules_.IndexOf(cell)] = false; });
  }
  for (Place place = 0; place < cells_.size(); ++place) {
    const Point& at = points_[place];
    rules_.Toll(cells_[place], std::max(discs.FactorOn([&](const Point&) { return AsMeasured(at); },
                                                       has_body[rules_.IndexOf(cells_[place])]),
                                        boxes.FactorOn([&](const Point&) { return at; }, false)));
  }
}

std::unique_ptr<Model> GridModel::Among(const Hindrance& hindrance) const {
  return std::make_unique<GridModel>(grid_, rules_.profile().name, hindrance);
}

Cell GridModel::NumberAt(const Point& point) const {
  const GridFrame frame = frame_.value_or(GridFrame{});
  return AsCell({std::floor((point.x - frame.origin.x) / frame.cell_size),
                 std::floor((point.y - frame.origin.y) / frame.cell_size)});
}

Place GridModel::PlaceAt(const Point& point) const {
  const Cell number = NumberAt(point);
  const Box& extent = shape_.extent;
  const auto floors = static_cast<Place>(point.z - shape_.floors.min);
  return (floors * extent.height() + (number.y - extent.min.y)) * extent.width() +
         (number.x - extent.min.x);
}

Point GridModel::PointIn(Cell number, int32_t floor, double across, double down) const {
  const GridFrame frame = frame_.value_or(GridFrame{});
  return {frame.origin.x + (number.x + across) * frame.cell_size,
          frame.origin.y + (number.y + down) * frame.cell_size, 1.0 * floor};
}

// As Tiled draws interlocking cells, where those of a line lie 1 apart, and so do the lines.
Point GridModel::CentreOf(Cell number) const {
  const Tiling& tiling = shape_.tiling;
  const bool odd = (tiling.by_columns ? number.x : number.y) % 2 != 0;
  const double shift = odd != tiling.shifts_even ? 0.5 : 0;
  return {number.x + (tiling.by_columns ? 0 : shift), number.y + (tiling.by_columns ? shift : 0)};
}

Point GridModel::OnScreen(Place place) const {
  return shape_.tiling.lattice == Lattice::kStaggered ? CentreOf(NumberAt(position(place)))
                                                      : position(place);
}

std::optional<Place> GridModel::Under(const Point& point, double /*snap_radius*/) const {
  if (!IsOnMap(point) || !IsOpen(PlaceAt(point))) return std::nullopt;
  return PlaceAt(point);
}

bool GridModel::IsOnMap(const Point& point) const {
  return shape_.extent.Contains(NumberAt(point)) && point.z >= shape_.floors.min &&
         point.z <= shape_.floors.max;
}

std::vector<Place> GridModel::PlacesAt(const Point& point) const {
  const std::optional<Place> place = Under(point, 0);
  if (!place || Distance(position(*place), point) > traits().blur) return {};
  return {*place};
}

// Cell numbers have no fractions; world units keep theirs.
Point GridModel::AsMeasured(const Point& point) const {
  const double height = point.z * kBetweenFloors * 10;
  if (frame_) return {point.x, point.y, height};
  if (shape_.tiling.lattice == Lattice::kSquare)
    return {std::floor(point.x), std::floor(point.y), height};
  Point at = CentreOf(NumberAt(point));
  if (shape_.tiling.by_columns) std::swap(at.x, at.y);
  if (rules_.IsHexagonal()) return {at.x, at.y * std::numbers::sqrt3 / 2};
  return {at.y / 2 + at.x, at.y / 2 - at.x};
}

// Among hexagons, the metrics but the Euclidean count steps.
double GridModel::Length(const Point& a, const Point& b, RangeMetric metric) const {
  if (!rules_.IsHexagonal() || metric == RangeMetric::kEuclidean) return Distance(a, b, metric);
  const double lines = std::round(std::abs(a.y - b.y) * 2 / std::numbers::sqrt3);
  return lines + std::max(0.0, std::abs(a.x - b.x) - lines / 2);
}

// The goal's own cell is at no distance, wherever in it the goal stands.
bool GridModel::IsInRange(Place place, const Point& goal, const GoalRange& range) const {
  return (place == PlaceAt(goal) ? range.min == 0 : Model::IsInRange(place, goal, range)) &&
         (!range.needs_sight || rules_.Sees(cells_[place], CellAt(goal)));
}

std::optional<Walk> GridModel::Follow(const Walk& walk, const Point& from, const Point& to,
                                      const std::string& link) const {
  if (!link.empty()) return Model::Follow(walk, from, to, link);
  if (PlacesAt(to).empty() || from.z != to.z) return std::nullopt;
  const Cell a = CellAt(from);
  const Cell b = CellAt(to);
  if (a == b) return walk;
  if (walk.caught || !rules_.WalksStraight(a, b)) return std::nullopt;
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
  return Walk{{PlaceAt(to)},
              walk.least + least * traits().unit,
              walk.most + most * traits().unit,
              rules_.IsEntrance(b)};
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
  const auto is_plain = [](const GridLink& link) { return link.needs.empty(); };
  if (has_any_link_)
    refusals.push_back({"links", !grid_.tolled && std::ranges::all_of(grid_.data.links, is_plain)});
  if (rules_.IsHexagonal()) refusals.push_back({"hexag"});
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
    case Solver::kAnyAngle:
      return {{"solver"}};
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

Point GridModel::AnyPointIn(Cell number, int32_t floor, std::mt19937& random) const {
  constexpr std::array kFractions = {0.5, 0.5, 0.125, 0.75};
  const double across = PickFrom(random, kFractions);
  return PointIn(number, floor, across, PickFrom(random, kFractions));
}

Point GridModel::PointOn(Place place, std::mt19937& random) const {
  return AnyPointIn(NumberAt(position(place)), static_cast<int32_t>(position(place).z), random);
}

Point GridModel::PointOffMap(std::mt19937& random) const {
  const Point& inside = position(Pick(random, size()));
  Cell number = NumberAt(inside);
  const int32_t beyond = 1 + Pick(random, 4);
  if (shape_.has_floors && OneIn(random, 4))
    return AnyPointIn(number, shape_.floors.max + beyond, random);
  const auto axis = OneIn(random, 2) ? &Cell::x : &Cell::y;
  number.*axis =
      OneIn(random, 2) ? shape_.extent.min.*axis - beyond : shape_.extent.max.*axis + beyond;
  return AnyPointIn(number, static_cast<int32_t>(inside.z), random);
}

}  // namespace jerboa::conformance
