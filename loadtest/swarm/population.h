#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/geometry.h"

// Who lives where.

namespace jerboa::swarm {

// Travellers stand in for players: they cross the world, and the rest are after them or avoid them.
enum class Role { kGuard, kHunter, kWolf, kHare, kHorde, kTraveller };

inline bool StaysNearHome(Role role) {
  return role == Role::kGuard || role == Role::kWolf || role == Role::kHare;
}

struct Herd {
  Role role;
  size_t count = 0;
  std::optional<Box> area;  // Where its members' homes are; anywhere, without.
};

using Herds = std::vector<Herd>;

size_t Headcount(std::span<const Herd> herds);

// Shares `total` out in proportion to the weights, of which one must be above 0.
std::vector<size_t> Apportion(size_t total, std::span<const size_t> weights);

// The usual mix of roles.
Herds MixedHerds(size_t npcs, bool with_horde);

// By map, from the spawn lines of a Ragnarok server's checkout, with travellers besides. Each kind
// of monster has one role. With `npcs`, all herds are scaled to that many.
absl::StatusOr<std::map<std::string, Herds>> ReadSpawns(const std::string& checkout,
                                                        std::optional<size_t> npcs);

}  // namespace jerboa::swarm
