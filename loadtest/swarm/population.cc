#include "loadtest/swarm/population.h"

#include <numeric>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/random.h"
#include "base/status_macros.h"
#include "loadtest/swarm/swarm.h"
#include "maps/formats/ragnarok/scripts.h"

namespace jerboa::swarm {
namespace {

// Of a hundred, by role.
constexpr size_t kShares[] = {25, 27, 12, 8, 25, 3};
constexpr size_t kTravellersShare = kShares[static_cast<int>(Role::kTraveller)];

Role RoleOfKind(const std::string& kind) {
  uint64_t hash = 0;
  for (const char letter : kind) hash = SplitMix(hash += static_cast<uint8_t>(letter));
  size_t draw = hash % std::reduce(kShares, kShares + static_cast<int>(Role::kHorde));
  int role = 0;
  while (draw >= kShares[role]) draw -= kShares[role++];
  return static_cast<Role>(role);
}

}  // namespace

size_t Headcount(std::span<const Herd> herds) {
  size_t count = 0;
  for (const Herd& herd : herds) count += herd.count;
  return count;
}

std::vector<size_t> Apportion(size_t total, std::span<const size_t> weights) {
  const size_t whole = std::reduce(weights.begin(), weights.end());
  std::vector<size_t> shares;
  size_t so_far = 0;
  for (const size_t weight : weights) {
    const size_t before = total * so_far / whole;
    shares.push_back(total * (so_far += weight) / whole - before);
  }
  return shares;
}

Herds MixedHerds(size_t npcs, bool with_horde) {
  const size_t travellers = (npcs * kTravellersShare + 99) / 100;
  const Role end = with_horde ? Role::kTraveller : Role::kHorde;
  Herds herds;
  for (const size_t count :
       Apportion(npcs - travellers, std::span(kShares, static_cast<size_t>(end))))
    herds.push_back({static_cast<Role>(herds.size()), count});
  herds.push_back({Role::kTraveller, travellers});
  return herds;
}

absl::StatusOr<std::map<std::string, Herds>> ReadSpawns(const std::string& checkout,
                                                        std::optional<size_t> npcs) {
  MapSource source{.file = checkout};
  source.read = [&](const std::string& file) {
    return ReadFile(file, source.limits.max_file_bytes);
  };
  JERBOA_ASSIGN_OR_RETURN(const ragnarok::Scripts scripts, ragnarok::ReadScripts(Checkout(source)));
  if (scripts.spawns.empty()) return absl::NotFoundError(checkout + ": no script has a spawn line");
  std::map<std::string, Herds> maps;
  for (const ragnarok::Spawn& spawn : scripts.spawns)
    maps[spawn.map].push_back(
        {RoleOfKind(spawn.kind), static_cast<size_t>(spawn.count), spawn.area});
  std::vector<size_t> counts;
  for (auto& [map, herds] : maps) {
    herds.push_back({Role::kTraveller, (Headcount(herds) * kTravellersShare + 99) / 100});
    for (const Herd& herd : herds) counts.push_back(herd.count);
  }
  const size_t total = std::reduce(counts.begin(), counts.end());
  if (total > 100 * kMostNpcs || npcs.value_or(total) > kMostNpcs)
    return absl::InvalidArgumentError(absl::StrCat(checkout, ": the spawns come to ", total,
                                                   " NPCs, and the limit is ", kMostNpcs));
  counts = Apportion(npcs.value_or(total), counts);
  auto count = counts.begin();
  for (auto& [map, herds] : maps) {
    for (Herd& herd : herds) herd.count = *count++;
  }
  return maps;
}

}  // namespace jerboa::swarm
