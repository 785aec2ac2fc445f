#include "loadtest/swarm/zone.h"

#include <bit>
#include <cmath>
#include <optional>
#include <random>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace jerboa::swarm {
namespace {

constexpr npc::Tick kFieldTicks = 2 * kTicksPerSecond;
// The zone's own queries supersede as an NPC's do, under ids that no NPC has.
constexpr uint64_t kFieldId = UINT64_MAX;
constexpr uint64_t kMapId = UINT64_MAX - 1;

v1::Query MapQuery(const InstanceName& name) {
  v1::Query query;
  query.mutable_get_map()->set_map(name.map);
  query.mutable_get_map()->set_instance(name.instance);
  return query;
}

// Blocks until the reply, which the client's deadline bounds.
absl::StatusOr<v1::GetMapResponse> AwaitMap(Client& client, const InstanceName& name) {
  std::optional<absl::StatusOr<v1::Answer>> answer;
  client.Ask(MapQuery(name), {.on_reply = [&](Reply& reply) { answer = std::move(reply.answer); }});
  while (!answer) {
    client.Wait(std::chrono::milliseconds(100));
    client.Collect();
  }
  if (!answer->ok()) return answer->status();
  return std::move(*(*answer)->mutable_get_map());
}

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

v1::FindPathRequest PathRequest(const InstanceName& name) {
  v1::FindPathRequest request;
  request.set_map(name.map);
  request.set_instance(name.instance);
  return request;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Zone>> Zone::Open(Client& client, const std::string& map,
                                                 size_t npcs, uint64_t seed) {
  JERBOA_ASSIGN_OR_RETURN(v1::GetMapResponse bare, AwaitMap(client, {map, ""}));
  JERBOA_ASSIGN_OR_RETURN(Land land, LandOf(bare));
  // Not from the seed: several swarms may share a server.
  InstanceName instance{map, absl::StrCat("swarm-", absl::Hex(std::random_device()()))};
  return std::unique_ptr<Zone>(new Zone(client, std::move(instance), std::move(bare),
                                        std::move(land), npcs, npc::Random(seed)));
}

Zone::Zone(Client& client, InstanceName instance, v1::GetMapResponse map, Land land, size_t npcs,
           npc::Random random)
    : client_(client),
      instance_(std::move(instance)),
      map_(std::move(map)),
      projection_(ProjectCells(map_)),
      stage_{std::move(land)},
      doors_(stage_.land, random.Next(), client, instance_),
      navigator_(client, PathRequest(instance_), projection_),
      cast_(npcs, random.Next(), stage_, navigator_),
      report_{.map = instance_.map, .width = map_.width(), .height = map_.height(), .npcs = npcs},
      newest_version_(map_.map_version()) {
  report_.doors = doors_.all().size();
  stage_.walls = stage_.land.walls();
  walls_.SetMap(map_, doors_.all());
  walls_.NoteDoors(client_.InstanceRevision(instance_), doors_.all());
  navigator_.Observe([this](const Reply& reply) { OnPath(reply); });
  setup_ = client_.stats();
}

absl::Status Zone::Step() {
  Collect();
  JERBOA_RETURN_IF_ERROR(fate_);
  if (const int moved = doors_.Update(stage_.now, cast_.bodies()); moved > 0) {
    report_.door_moves += moved;
    stage_.walls = doors_.Over(stage_.land.walls());
    walls_.NoteDoors(client_.InstanceRevision(instance_), doors_.all());
  }
  if (newest_version_ != map_.map_version() && !client_.IsPending(kMapId)) FetchMap();
  if (stage_.now >= next_field_at_ && !client_.IsPending(kFieldId)) SteerHorde();
  cast_.Step();
  client_.Flush();
  Audit();
  ++stage_.now;
  ++report_.ticks;
  return absl::OkStatus();
}

void Zone::Close() {
  Collect();
  while (client_.pending() > 0) {
    client_.Wait(std::chrono::milliseconds(100));
    Collect();
  }
  const absl::StatusOr<v1::GetMapResponse> theirs = AwaitMap(client_, instance_);
  const auto walls = theirs.ok() ? WallsOf(*theirs) : theirs.status();
  report_.doors_intact = walls.ok() && *walls == stage_.walls;
  client_.DeleteInstance(instance_).IgnoreError();
  client_.Wait(std::chrono::seconds(1));
}

void Zone::Collect() {
  older_tickets_ = client_.stats().queries;
  client_.Collect();
  report_.client = client_.stats();
  report_.client.queries -= setup_.queries;
  report_.client.batches -= setup_.batches;
}

bool Zone::Count(const Reply& reply) {
  report_.latencies.Add(reply.latency);
  if (reply.answer.ok()) {
    report_.on_time += reply.ticket > older_tickets_;
  } else if (report_.errors++ == 0) {
    report_.first_error = reply.answer.status().ToString();
  }
  return reply.answer.ok();
}

void Zone::OnPath(const Reply& reply) {
  if (!Count(reply)) return;
  const v1::FindPathResponse& response = reply.answer->find_path();
  const std::string& outcome = v1::Outcome_Name(response.outcome());
  ++report_.outcomes[absl::AsciiStrToLower(outcome.substr(outcome.find('_') + 1))];
  report_.long_paths += response.cost() > kLongPath * map_.cell_size();
  newest_version_ = response.map_version();
  if (response.x().empty() || response.map_version() != map_.map_version()) return;
  ++report_.paths_checked;
  report_.bad_paths += !walls_.IsWalkable(ToPath(response, projection_), response.revision());
}

void Zone::SteerHorde() {
  next_field_at_ = stage_.now + kFieldTicks;
  const npc::Vec2 goal = cast_.bodies()[0].position;
  v1::Query query;
  v1::GetFlowFieldRequest& request = *query.mutable_get_flow_field();
  request.set_map(instance_.map);
  request.set_instance(instance_.instance);
  request.set_directions_only(true);
  *request.add_goals() = projection_.to_map(0, Projection::End::kGoal, goal);
  const auto adopt = [this, goal](Reply& reply) {
    if (!Count(reply)) return;
    ++report_.flow_fields;
    auto field = ToFlowField(std::move(*reply.answer->mutable_get_flow_field()), InCells(map_));
    if (!field.ok()) return fate_.Update(field.status());
    stage_.horde_field = *std::move(field);
    stage_.horde_goal = goal;
  };
  client_.Ask(std::move(query), {.npc = kFieldId, .on_reply = adopt});
}

void Zone::FetchMap() {
  const auto adopt = [this](Reply& reply) {
    if (Count(reply)) fate_.Update(AdoptMap(std::move(*reply.answer->mutable_get_map())));
  };
  client_.Ask(MapQuery({instance_.map, ""}), {.npc = kMapId, .on_reply = adopt});
}

absl::Status Zone::AdoptMap(v1::GetMapResponse map) {
  if (map.width() != map_.width() || map.height() != map_.height() ||
      map.cell_size() != map_.cell_size() || map.origin().x() != map_.origin().x() ||
      map.origin().y() != map_.origin().y() || map.world_units() != map_.world_units()) {
    return absl::AbortedError("the map was reloaded with another size or other units");
  }
  report_.map_reloads += map.map_version() != map_.map_version();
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
  for (size_t i = 0; i < bodies.size(); ++i) {
    report_.wall_violations += walls_.IsInWall(bodies[i].position);
    stuck_.Watch(i, bodies[i].position, cast_.IsTrying(i));
    report_.trail_hash =
        npc::Random(report_.trail_hash ^ std::bit_cast<uint64_t>(bodies[i].position)).Next();
  }
  report_.stuck = stuck_.places().size();
}

}  // namespace jerboa::swarm
