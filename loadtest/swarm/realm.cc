#include "loadtest/swarm/realm.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace jerboa::swarm {
namespace {

constexpr char kMonstersProfile[] = "monster";

v1::GetMapRequest MapRequest(const InstanceName& name, const std::string& profile = "") {
  v1::GetMapRequest request;
  request.set_map(name.map);
  request.set_instance(name.instance);
  request.set_profile(profile);
  return request;
}

// The zones know only the default mover's walls.
bool KeepsWithin(const v1::GetMapResponse& profile, const v1::GetMapResponse& map) {
  return std::ranges::equal(profile.walkable(), map.walkable(),
                            [](char own, char all) { return (own & ~all) == 0; });
}

// Of several maps, those that cannot be played are passed over, unless they have spawns.
absl::StatusOr<std::vector<Plot>> FindPlots(const SwarmOptions& options, GameLoop& loop) {
  std::vector<std::string> names = options.maps;
  std::map<std::string, Herds> spawns;
  if (!options.spawns.empty()) {
    JERBOA_ASSIGN_OR_RETURN(spawns, ReadSpawns(options.spawns, options.npcs));
    names.clear();
    for (const auto& [map, herds] : spawns) names.push_back(map);
  }
  std::vector<v1::GetMapRequest> requests;
  for (const std::string& name : names)
    requests.insert(requests.end(), {MapRequest({name}), MapRequest({name}, kMonstersProfile)});
  auto maps = loop.FetchMaps(requests);

  std::vector<Plot> plots;
  std::vector<size_t> room;
  absl::Status unfit = absl::NotFoundError("there is no grid to play");
  for (size_t i = 0; i < names.size(); ++i) {
    JERBOA_RETURN_IF_ERROR(maps[2 * i].status());
    absl::StatusOr<Plot> plot = Plot::Survey(names[i], *std::move(maps[2 * i]));
    if (!plot.ok()) {
      unfit = {plot.status().code(), absl::StrCat(names[i], ": ", plot.status().message())};
      if (!spawns.empty()) return unfit;
      continue;
    }
    if (maps[2 * i + 1].ok() && KeepsWithin(*maps[2 * i + 1], plot->map))
      plot->monsters_profile = kMonstersProfile;
    room.push_back(plot->land.mainland_cells());
    plots.push_back(*std::move(plot));
  }
  if (plots.empty()) return unfit;
  const std::vector<size_t> counts = Apportion(options.npcs.value_or(kUsualNpcs), room);
  for (size_t i = 0; i < plots.size(); ++i)
    plots[i].herds = spawns.empty() ? MixedHerds(counts[i], i == 0) : spawns[plots[i].name];
  return plots;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Realm>> Realm::Open(const SwarmOptions& options) {
  ClientOptions patient = options.client;
  patient.max_pending = std::max(patient.max_pending, 2 * kMostNpcs);
  std::vector<std::unique_ptr<Shard>> shards;
  std::vector<Plot> plots;
  do {
    JERBOA_ASSIGN_OR_RETURN(auto client, Client::Connect(patient));
    shards.push_back(
        std::make_unique<Shard>(Shard{{std::move(client), absl::StrCat("swarm-", shards.size())}}));
    if (plots.empty()) {
      JERBOA_ASSIGN_OR_RETURN(plots, FindPlots(options, shards[0]->loop));
    }
  } while (shards.size() < std::min(options.threads, plots.size()));
  return std::unique_ptr<Realm>(new Realm(std::move(shards), std::move(plots), options.seed));
}

Realm::Realm(std::vector<std::unique_ptr<Shard>> shards, std::vector<Plot> plots, uint64_t seed)
    : shards_(std::move(shards)), turn_(std::ssize(shards_)) {
  constexpr int kSightsInAZone = 8;
  npc::Random random(seed);
  for (const Plot& plot : plots) {
    gazetteer_.zones.emplace(plot.name, gazetteer_.zones.size());
    for (int i = 0; i < kSightsInAZone; ++i) gazetteer_.sights.push_back(plot.DrawSight(random));
  }
  for (Plot& plot : plots) {
    Shard& lightest = **std::ranges::min_element(shards_, {}, &Shard::npcs);
    lightest.npcs += Headcount(plot.herds);
    zones_.push_back(std::make_unique<Zone>(lightest.loop, gazetteer_, std::move(plot),
                                            npc::Random(random.Next())));
    lightest.zones.push_back(zones_.back().get());
  }
  for (size_t i = 1; i < shards_.size(); ++i) {
    threads_.emplace_back([this, &shard = *shards_[i]] {
      for (turn_.arrive_and_wait(); !ended_; turn_.arrive_and_wait()) {
        Tick(shard);
        turn_.arrive_and_wait();
      }
    });
  }
}

Realm::~Realm() {
  ended_ = true;
  turn_.arrive_and_wait();
}

void Realm::Tick(Shard& shard) {
  shard.loop.Collect();
  for (Zone* zone : shard.zones) shard.fate.Update(zone->Step());
  shard.loop.client().Flush();
}

absl::Status Realm::Step() {
  turn_.arrive_and_wait();
  Tick(*shards_[0]);
  turn_.arrive_and_wait();
  for (const auto& shard : shards_) JERBOA_RETURN_IF_ERROR(shard->fate);
  for (const auto& zone : zones_) {
    for (const Departure& departure : zone->TakeDepartures())
      zones_[departure.zone]->Admit(departure);
  }
  return absl::OkStatus();
}

void Realm::Wait(std::chrono::milliseconds timeout) {
  for (const auto& shard : shards_) shard->loop.client().Wait(timeout);
}

bool Realm::Close() {
  for (const auto& shard : shards_) shard->loop.CollectTheRest();
  bool intact = true;
  for (const auto& shard : shards_) {
    std::vector<v1::GetMapRequest> requests;
    for (const Zone* zone : shard->zones) requests.push_back(MapRequest(zone->instance()));
    const auto theirs = shard->loop.FetchMaps(requests);
    for (size_t i = 0; i < theirs.size(); ++i) {
      intact = intact && theirs[i].ok() && shard->zones[i]->Matches(*theirs[i]);
      shard->loop.client().DeleteInstance(shard->zones[i]->instance()).IgnoreError();
    }
  }
  Wait(std::chrono::seconds(1));
  return intact;
}

void Realm::Describe(Report& report) const {
  Counts& counts = report;
  counts = {};
  for (const auto& shard : shards_) counts += shard->loop.counts();
  report.maps = zones_.size();
  report.threads = shards_.size();
  report.npcs = report.monsters = report.trail_hash = 0;
  for (const auto& zone : zones_) {
    report.npcs += zone->cast().bodies().size();
    report.monsters += zone->cast().monsters();
    report.trail_hash = npc::Random(report.trail_hash ^ zone->trail_hash()).Next();
  }
}

}  // namespace jerboa::swarm
