#include "loadtest/swarm/zone.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace jerboa::swarm {
namespace {

constexpr npc::Tick kFieldTicks = 2 * kTicksPerSecond;
constexpr int kMostBodies = 100'000;  // The API's limit for a crowd.
constexpr double kBodysCost = 4;      // So that a mover goes round a body, but is never walled in.

// One that keeps to its home gives up on what is near but far round a wall.
constexpr double kLongestChase = 64;

// The zone measures in cells, whatever the map's units.
v1::GetMapResponse InCells(const v1::GetMapResponse& map) {
  v1::GetMapResponse frame;
  frame.set_width(map.width());
  frame.set_height(map.height());
  frame.set_cell_size(1);
  return frame;
}

absl::StatusOr<npc::WalkGrid> WallsOf(const v1::GetMapResponse& map) {
  if (map.kind() != v1::MAP_KIND_GRID) {
    return absl::InvalidArgumentError("the swarm needs a grid, and the map is not one");
  }
  if (map.has_floors() || map.lattice() == v1::LATTICE_HEXAGONAL ||
      map.lattice() == v1::LATTICE_STAGGERED) {
    return absl::InvalidArgumentError("the swarm needs a grid of squares on one floor");
  }
  return npc::WalkGrid::Create({map.width(), map.height()}, map.walkable());
}

absl::StatusOr<Land> LandOf(const v1::GetMapResponse& map) {
  JERBOA_ASSIGN_OR_RETURN(npc::WalkGrid walls, WallsOf(map));
  Land land(std::move(walls));
  if (land.mainland_cells() == 0) return absl::InvalidArgumentError("the map has no free cell");
  return land;
}

Projection ProjectCells(const v1::GetMapResponse& map) {
  const Projection world = Projection::ForGrid(map);
  const npc::Vec2 origin{map.origin().x(), map.origin().y()};
  const auto size = static_cast<float>(map.cell_size());
  return {[=](npc::NpcId npc, Projection::End end, npc::Vec2 at) {
            const npc::Vec2 center{std::floor(at.x) + 0.5F, std::floor(at.y) + 0.5F};
            return world.to_map(npc, end, origin + center * size);
          },
          [=](float x, float y, float z) { return (world.from_map(x, y, z) - origin) / size; }};
}

v1::FindPathRequest PathRequest(const InstanceName& name, const std::string& profile = "",
                                const std::string& crowd = "", double cell_size = 1) {
  v1::FindPathRequest request;
  request.set_map(name.map);
  request.set_instance(name.instance);
  request.set_profile(profile);
  request.set_crowd(crowd);
  if (!crowd.empty()) request.set_max_cost(kLongestChase * cell_size);
  return request;
}

}  // namespace

absl::StatusOr<Plot> Plot::Survey(std::string name, v1::GetMapResponse map) {
  JERBOA_ASSIGN_OR_RETURN(Land land, LandOf(map));
  return Plot{std::move(name), std::move(map), std::move(land)};
}

v1::RouteEnd Plot::DrawSight(npc::Random& random) const {
  const v1::Point at = ProjectCells(map).to_map(0, Projection::End::kGoal, land.Anywhere(random));
  v1::RouteEnd sight;
  sight.set_map(name);
  sight.set_x(at.x());
  sight.set_y(at.y());
  return sight;
}

Zone::Zone(GameLoop& loop, const Gazetteer& gazetteer, Plot plot, npc::Random random)
    : loop_(loop),
      // Not from the seed: several swarms may share a server.
      instance_{plot.name, absl::StrCat("swarm-", absl::Hex(std::random_device()()))},
      map_(std::move(plot.map)),
      projection_(ProjectCells(map_)),
      travellers_(loop.client(), PathRequest(instance_), projection_),
      hunters_(loop.client(), PathRequest(instance_, plot.monsters_profile), projection_),
      in_crowd_(loop.client(),
                PathRequest(instance_, plot.monsters_profile, plot.name, map_.cell_size()),
                projection_),
      stage_{std::move(plot.land)},
      doors_(stage_.land, Headcount(plot.herds), random.Next(), loop.client(), instance_,
             loop.route()),
      trips_(loop, gazetteer, instance_, projection_),
      cast_(plot.herds, (gazetteer.zones.at(plot.name) + 1) << 32, random.Next(), stage_,
            {travellers_, hunters_, in_crowd_}),
      newest_version_(map_.map_version()),
      has_horde_(std::ranges::count(plot.herds, Role::kHorde, &Herd::role) > 0) {
  loop_.counts().doors += doors_.all().size();
  stage_.walls = stage_.land.walls();
  stage_.plan_trip = [this](Actor& traveller) { return trips_.Plan(traveller); };
  walls_.SetMap(map_, doors_.all());
  walls_.NoteDoors(loop_.client().InstanceRevision(instance_), doors_.all());
  for (ServiceNavigator* navigator : {&travellers_, &hunters_, &in_crowd_})
    navigator->Observe([this](const Reply& reply) { OnReply(reply); });
}

absl::Status Zone::Step() {
  JERBOA_RETURN_IF_ERROR(fate_);
  if (const int moved = doors_.Update(stage_.now, cast_.bodies()); moved > 0) {
    loop_.counts().door_moves += moved;
    stage_.walls = doors_.Over(stage_.land.walls());
    walls_.NoteDoors(loop_.client().InstanceRevision(instance_), doors_.all());
  }
  if (newest_version_ != map_.map_version() && !awaits_map_) FetchMap();
  if (has_horde_ && stage_.now >= next_field_at_ && !awaits_field_) SteerHorde();
  SendCrowd();
  cast_.Step();
  Audit();
  for (size_t i = cast_.bodies().size(); i-- > cast_.monsters();) {
    if (!cast_.actor(i).at_warp) continue;
    ++loop_.counts().warps;
    departures_.push_back(trips_.Leave(cast_.actor(i).walk.npc()));
    cast_.Dismiss(i);
    stuck_.Remove(i);
  }
  ++stage_.now;
  return absl::OkStatus();
}

void Zone::Admit(const Departure& departure) {
  const npc::Vec2 at = projection_.from_map(static_cast<float>(departure.landing.x),
                                            static_cast<float>(departure.landing.y), 0);
  trips_.Arrive(cast_.Admit(at), departure);
}

bool Zone::Matches(const v1::GetMapResponse& theirs) const {
  const absl::StatusOr<npc::WalkGrid> walls = WallsOf(theirs);
  return walls.ok() && *walls == stage_.walls;
}

void Zone::OnReply(const Reply& reply) {
  if (!loop_.Count(reply)) return;
  Counts& counts = loop_.counts();
  if (reply.answer->has_surround()) {
    const v1::SurroundResponse& pack = reply.answer->surround();
    ++counts.surrounds;
    for (const v1::MoverPath& path : pack.paths())
      CheckPath(path, pack.map_version(), pack.revision());
  } else if (reply.answer->has_flee()) {
    const v1::FleeResponse& path = reply.answer->flee();
    ++counts.flights;
    CheckPath(path, path.map_version(), path.revision());
  } else {
    const v1::FindPathResponse& path = reply.answer->find_path();
    ++counts.outcomes[v1::Outcome_IsValid(path.outcome()) ? path.outcome() : 0];
    counts.long_paths += path.cost() > kLongPath * map_.cell_size();
    CheckPath(path, path.map_version(), path.revision());
  }
}

template <class Response>
void Zone::CheckPath(const Response& path, const std::string& map_version, uint64_t revision) {
  newest_version_ = map_version;
  if (path.x().empty() || map_version != map_.map_version()) return;
  ++loop_.counts().paths_checked;
  loop_.counts().bad_paths += !walls_.IsWalkable(ToPath(path, projection_), revision);
}

void Zone::SendCrowd() {
  const v1::Point first = projection_.to_map(0, Projection::End::kStart, {});
  const auto size = static_cast<float>(map_.cell_size());
  const auto count = static_cast<int>(cast_.bodies().size());
  v1::Crowd crowd;
  crowd.set_id(instance_.map);
  crowd.set_cost(kBodysCost);
  crowd.mutable_x()->Reserve(count);
  crowd.mutable_y()->Reserve(count);
  for (const npc::Body& body : cast_.bodies()) {
    crowd.mutable_x()->AddAlreadyReserved(first.x() + size * std::trunc(body.position.x));
    crowd.mutable_y()->AddAlreadyReserved(first.y() + size * std::trunc(body.position.y));
    if (crowd.x_size() == kMostBodies) break;
  }
  loop_.client().SetCrowd(std::move(crowd));
}

void Zone::SteerHorde() {
  if (cast_.monsters() == cast_.bodies().size()) return;
  next_field_at_ = stage_.now + kFieldTicks;
  awaits_field_ = true;
  const npc::Vec2 goal = cast_.bodies()[cast_.monsters()].position;
  v1::Query query;
  v1::GetFlowFieldRequest& request = *query.mutable_get_flow_field();
  request.set_map(instance_.map);
  request.set_instance(instance_.instance);
  request.set_directions_only(true);
  *request.add_goals() = projection_.to_map(0, Projection::End::kGoal, goal);
  const auto adopt = [this, goal](Reply& reply) {
    awaits_field_ = false;
    if (!loop_.Count(reply)) return;
    ++loop_.counts().flow_fields;
    auto field = ToFlowField(std::move(*reply.answer->mutable_get_flow_field()), InCells(map_));
    if (!field.ok()) return fate_.Update(field.status());
    stage_.horde_field = *std::move(field);
    stage_.horde_goal = goal;
  };
  loop_.client().Ask(std::move(query), {.on_reply = adopt});
}

void Zone::FetchMap() {
  awaits_map_ = true;
  v1::Query query;
  query.mutable_get_map()->set_map(instance_.map);
  const auto adopt = [this](Reply& reply) {
    awaits_map_ = false;
    if (loop_.Count(reply)) fate_.Update(AdoptMap(std::move(*reply.answer->mutable_get_map())));
  };
  loop_.client().Ask(std::move(query), {.on_reply = adopt});
}

absl::Status Zone::AdoptMap(v1::GetMapResponse map) {
  if (map.width() != map_.width() || map.height() != map_.height() ||
      map.cell_size() != map_.cell_size() || map.origin().x() != map_.origin().x() ||
      map.origin().y() != map_.origin().y() || map.world_units() != map_.world_units()) {
    return absl::AbortedError("the map was reloaded with another size or other units");
  }
  loop_.counts().map_reloads += map.map_version() != map_.map_version();
  if (map.walkable() != map_.walkable()) {
    JERBOA_ASSIGN_OR_RETURN(stage_.land, LandOf(map));
    stage_.walls = doors_.Over(stage_.land.walls());
    walls_.SetMap(map, doors_.all());
    cast_.Rescue();
  }
  map_ = std::move(map);
  newest_version_ = map_.map_version();
  return absl::OkStatus();
}

void Zone::Audit() {
  const std::span<const npc::Body> bodies = cast_.bodies();
  const size_t were_stuck = stuck_.places().size();
  for (size_t i = 0; i < bodies.size(); ++i) {
    loop_.counts().wall_violations += walls_.IsInWall(bodies[i].position);
    stuck_.Watch(i, bodies[i].position, cast_.IsTrying(i));
    trail_hash_ = npc::Random(trail_hash_ ^ std::bit_cast<uint64_t>(bodies[i].position)).Next();
  }
  loop_.counts().stuck += stuck_.places().size() - were_stuck;
}

}  // namespace jerboa::swarm
