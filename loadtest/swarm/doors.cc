#include "loadtest/swarm/doors.h"

#include <algorithm>
#include <string>
#include <utility>

#include "client/npc_maps.h"

namespace jerboa::swarm {
namespace {

constexpr size_t kMaxDoors = 48;
constexpr size_t kNpcsToADoor = 32;
constexpr npc::Tick kShortestSpell = 40;
constexpr uint32_t kSpellSpread = 160;
// In case the run is killed, and cannot delete its instance.
constexpr double kIdleSeconds = 600;

bool IsOccupied(const Box& box, std::span<const npc::Body> bodies) {
  return std::any_of(bodies.begin(), bodies.end(), [&](const npc::Body& body) {
    return box.Contains(
        {static_cast<int32_t>(body.position.x), static_cast<int32_t>(body.position.y)});
  });
}

}  // namespace

Doors::Doors(const Land& land, size_t npcs, uint64_t seed, Client& client, InstanceName instance,
             const std::string& route)
    : random_(seed), client_(client), instance_(std::move(instance)) {
  for (const Box& cells :
       land.FindDoorways(std::min(2 + npcs / kNpcsToADoor, kMaxDoors), random_)) {
    doors_.push_back({cells, false, doors_.size() % 3 == 0 ? 0 : random_.Below(kSpellSpread)});
  }
  client_.SetInstance(instance_, {}, {route, kIdleSeconds});
}

int Doors::Update(npc::Tick now, std::span<const npc::Body> bodies) {
  std::vector<std::string> opened;
  std::vector<v1::Patch> shut;
  for (size_t i = 0; i < doors_.size(); ++i) {
    Door& door = doors_[i];
    if (now < door.next_move) continue;
    if (!door.shut && IsOccupied(door.cells, bodies)) {
      door.next_move = now + 3;
      continue;
    }
    door.shut = !door.shut;
    // Open for twice as long as shut.
    door.next_move = now + (kShortestSpell + random_.Below(kSpellSpread)) / (door.shut ? 2 : 1);
    const std::string id = "door-" + std::to_string(i);
    if (!door.shut) {
      opened.push_back(id);
      continue;
    }
    v1::Patch& patch = shut.emplace_back();
    patch.set_id(id);
    *patch.mutable_min() = MakePoint(door.cells.min.x, door.cells.min.y);
    *patch.mutable_max() = MakePoint(door.cells.max.x, door.cells.max.y);
  }
  const auto moved = static_cast<int>(opened.size() + shut.size());
  // The only error is for an instance that was never set.
  if (moved > 0)
    client_.UpdateInstance(instance_, std::move(opened), std::move(shut)).IgnoreError();
  return moved;
}

npc::WalkGrid Doors::Over(npc::WalkGrid walls) const {
  for (const Door& door : doors_) {
    for (int32_t y = door.cells.min.y; door.shut && y <= door.cells.max.y; ++y) {
      for (int32_t x = door.cells.min.x; x <= door.cells.max.x; ++x) walls.SetFree(x, y, false);
    }
  }
  return walls;
}

}  // namespace jerboa::swarm
