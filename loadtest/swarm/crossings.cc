#include "loadtest/swarm/crossings.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <vector>

#include "client/npc/avoidance.h"
#include "client/npc/steering.h"
#include "loadtest/swarm/pace.h"

namespace jerboa::swarm {
namespace {

constexpr float kMoverSpacing = 1.6F;

struct Crossing {
  std::vector<npc::Body> bodies;
  std::vector<npc::Vec2> goals;
  std::optional<npc::WalkGrid> walls;
  npc::Vec2 door;
  float door_half_width = 0;
};

void AddMover(npc::Vec2 start, npc::Vec2 goal, npc::Random& random, Crossing& crossing) {
  crossing.bodies.push_back({.position = start + random.InDisc() * 0.1F});
  crossing.goals.push_back(goal);
  // In no order, so that a mover's place in the array tells nothing.
  const size_t other = random.Below(crossing.bodies.size());
  std::swap(crossing.bodies.back(), crossing.bodies[other]);
  std::swap(crossing.goals.back(), crossing.goals[other]);
}

Crossing Circle(size_t movers, npc::Random random) {
  Crossing crossing;
  const double step = 2 * std::numbers::pi / static_cast<double>(movers);
  const double radius = std::max(kMoverSpacing / step, 5.0);
  for (size_t i = 0; i < movers; ++i) {
    const double angle = step * static_cast<double>(i);
    const npc::Vec2 at{static_cast<float>(radius * std::cos(angle)),
                       static_cast<float>(radius * std::sin(angle))};
    AddMover(at, -at, random, crossing);
  }
  return crossing;
}

Crossing Doorway(size_t movers, int32_t door_cells, npc::Random random) {
  constexpr float kFromWall = 8;
  const auto files = static_cast<size_t>(std::ceil(std::sqrt(static_cast<double>(movers) / 2)));
  const float block = kMoverSpacing * static_cast<float>(files);
  const auto half = static_cast<int32_t>(block + 2 * kFromWall);
  const npc::GridFrame frame{2 * half + 1, 2 * half};
  Crossing crossing{.walls = *npc::WalkGrid::Create(frame, std::string((frame.size() + 7) / 8, -1)),
                    .door_half_width = static_cast<float>(door_cells) / 2};
  for (int32_t y = 0; y < frame.height; ++y)
    crossing.walls->SetFree(half, y, y >= half && y < half + door_cells);
  crossing.door = frame.Center(half, half) + npc::Vec2{0, crossing.door_half_width - 0.5F};
  for (size_t i = 0; i < movers; ++i) {
    const size_t rank = i / 2 / files;
    const float x = (kFromWall + kMoverSpacing * static_cast<float>(rank)) * (i % 2 == 0 ? 1 : -1);
    const float y = kMoverSpacing * static_cast<float>(i / 2 % files) - block / 2;
    AddMover(crossing.door + npc::Vec2{x, y}, crossing.door + npc::Vec2{-x, y}, random, crossing);
  }
  return crossing;
}

// As a path would lead it, with no thought of the others.
npc::Vec2 ForceAcross(const Crossing& crossing, size_t i) {
  const npc::Body& body = crossing.bodies[i];
  const npc::Vec2 from_door = body.position - crossing.door;
  const float onwards = crossing.goals[i].x > crossing.door.x ? 1 : -1;
  if (!crossing.walls || from_door.x * onwards > 0.5F)
    return npc::Arrive(body, crossing.goals[i], kTickSeconds);
  const float lane = crossing.door_half_width - body.radius;
  const npc::Vec2 aim{std::abs(from_door.y) > lane + 0.1F ? -onwards : onwards,
                      std::clamp(from_door.y, -lane, lane)};
  return npc::Seek(body, crossing.door + aim, kTickSeconds);
}

// By a sweep along x, which shares nothing with how the movers find each other.
double WorstOverlap(std::vector<npc::Body> bodies) {
  std::ranges::sort(bodies, {}, [](const npc::Body& body) { return body.position.x; });
  double worst = 0;
  for (auto a = bodies.begin(); a != bodies.end(); ++a) {
    for (auto b = a + 1; b != bodies.end() && b->position.x - a->position.x < 2 * a->radius; ++b)
      worst = std::max<double>(worst, 2 - Distance(a->position, b->position) / a->radius);
  }
  return worst;
}

}  // namespace

CrossingReport RunCrossing(const CrossingOptions& options) {
  const npc::Random random(options.seed);
  Crossing crossing = options.scene == CrossingOptions::Scene::kCircle
                          ? Circle(options.movers, random)
                          : Doorway(options.movers, options.door_cells, random);
  const npc::Body& first = crossing.bodies[0];
  const auto patience = static_cast<int64_t>(
      kTicksPerSecond * (60 + 3 * Distance(first.position, crossing.goals[0]) / first.max_speed));

  npc::Avoidance avoidance;
  std::vector<npc::Vec2> forces(options.movers);
  std::chrono::duration<double, std::micro> spent{0};
  CrossingReport report{.stuck = options.movers};
  size_t fewest = options.movers;
  for (int64_t gained_at = 0; report.stuck > 0 && report.ticks < gained_at + patience;
       ++report.ticks) {
    for (size_t i = 0; i < forces.size(); ++i) forces[i] = ForceAcross(crossing, i);
    const auto began = std::chrono::steady_clock::now();
    crossing.walls ? avoidance.Advance(crossing.bodies, forces, kTickSeconds, *crossing.walls)
                   : avoidance.Advance(crossing.bodies, forces, kTickSeconds);
    spent += std::chrono::steady_clock::now() - began;
    report.worst_overlap = std::max(report.worst_overlap, WorstOverlap(crossing.bodies));
    report.stuck = 0;
    for (size_t i = 0; i < forces.size(); ++i) {
      const npc::Body& body = crossing.bodies[i];
      report.stuck += Distance(body.position, crossing.goals[i]) > body.radius;
      report.wall_violations += crossing.walls && !crossing.walls->IsFree(body.position);
    }
    if (report.stuck < fewest) gained_at = report.ticks;
    fewest = std::min(fewest, report.stuck);
  }
  report.mover_tick_us = spent.count() / static_cast<double>(report.ticks * options.movers);
  return report;
}

}  // namespace jerboa::swarm
