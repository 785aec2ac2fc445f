// venue_bench VENUE...: how long each venue takes to build and to route in, with no cache, and how
// near its routes come to the shortest. The exit code is 1 if a target is missed.

#include <chrono>
#include <iostream>
#include <numeric>

#include "absl/strings/str_format.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "loadtest/venue/audit.h"
#include "solvers/load/load_world.h"

namespace jerboa::indoor {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kRoutes = 1000;
constexpr size_t kRoutesCompared = 300;
constexpr int kRounds = 5;

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

double Mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double Percentile(std::vector<double> values, size_t percent) {
  std::ranges::sort(values);
  return values[(values.size() - 1) * percent / 100];
}

class VenueBench {
 public:
  VenueBench(const World& world, const Venue& venue)
      : world_(world), venue_(venue), audit_(venue) {}

  // Draws queries until `count` have a route. The others take no time, and would flatter the mean.
  template <class Draw>
  std::vector<RouteQuery> Routable(size_t count, Draw draw) {
    std::vector<RouteQuery> queries;
    for (size_t drawn = 0; queries.size() < count && drawn < 100 * count; ++drawn) {
      const RouteQuery query = draw();
      const absl::StatusOr<Route> route = world_.FindRoute(query, workspace_);
      if (route.ok() && route->outcome == Outcome::kFound) queries.push_back(query);
    }
    return queries;
  }

  size_t AnyFloor() { return random_() % venue_.floors.size(); }
  RouteEnd PositionOn(size_t floor) { return audit_.RandomPosition(floor, random_); }
  RouteEnd AnyPlace() {
    const Label& label = venue_.plan.places[random_() % venue_.places.size()].label;
    return {label.name.empty() ? label.id : label.name};
  }

  // Gives the mean in microseconds.
  double Time(const char* title, const std::vector<RouteQuery>& queries) {
    if (queries.empty()) return 0;
    std::vector<double> times;
    std::vector<double> expanded;
    for (int round = 0; round < kRounds; ++round) {
      for (const RouteQuery& query : queries) {
        const Clock::time_point start = Clock::now();
        expanded.push_back(static_cast<double>(world_.FindRoute(query, workspace_)->expanded));
        times.push_back(SecondsSince(start) * 1e6);
      }
    }
    absl::PrintF("  %-22s mean %5.1f us, p99 %5.1f us, %4.0f nodes expanded\n", title, Mean(times),
                 Percentile(times, 99), Mean(expanded));
    return Mean(times);
  }

  // Gives the mean excess in percent.
  double Compare() {
    std::vector<double> excess;
    for (const RouteQuery& query : Routable(kRoutesCompared, [&] {
           const size_t floor = AnyFloor();
           return RouteQuery{PositionOn(floor), PositionOn(floor), false, true};
         })) {
      const Route route = *world_.FindRoute(query, workspace_);
      const std::optional<double> shortest = audit_.Shortest(query.start, query.goal);
      // One that pays to go round a costly area is not trying to be short, and one that squeezes
      // through a gap earns no credit for it.
      if (!shortest || route.legs.size() > 1 || HasCosts(query.start.floor)) continue;
      excess.push_back(100 * std::max(0.0, route.length / *shortest - 1));
    }
    if (excess.empty()) return 0;
    absl::PrintF("  %-22s mean %5.1f %%,  p99 %5.1f %%,  of %d routes\n", "over the shortest",
                 Mean(excess), Percentile(excess, 99), excess.size());
    return Mean(excess);
  }

  bool Run() {
    const auto anywhere = [&] { return PositionOn(AnyFloor()); };
    double slowest = Time("between positions",
                          Routable(kRoutes, [&] { return RouteQuery{anywhere(), anywhere()}; }));
    slowest = std::max(slowest, Time("accessible", Routable(kRoutes, [&] {
                                       return RouteQuery{anywhere(), anywhere(), true};
                                     })));
    if (!venue_.places.empty()) {
      slowest = std::max(slowest, Time("between named places", Routable(kRoutes, [&] {
                                         return RouteQuery{AnyPlace(), AnyPlace()};
                                       })));
    }
    return Compare() < 5 && slowest < 100;
  }

 private:
  bool HasCosts(const std::string& floor) const {
    const Floor& built = venue_.floors[venue_.floor_names.Find(floor)[0]];
    return std::ranges::any_of(built.rooms, [](const Room& room) { return room.cost != 1; });
  }

  const World& world_;
  const Venue& venue_;
  Audit audit_;
  Workspace workspace_;
  std::mt19937_64 random_{1};
};

// Whether the venue meets the targets.
absl::StatusOr<bool> BenchVenue(const std::string& path) {
  MapSource source{.file = path, .list = ListFiles};
  source.read = [&](const std::string& file) {
    return ReadFile(file, source.limits.max_file_bytes);
  };
  const Clock::time_point start = Clock::now();
  JERBOA_ASSIGN_OR_RETURN(const auto world, ReadWorld(source));
  const double seconds = SecondsSince(start);
  JERBOA_ASSIGN_OR_RETURN(const Venue venue, LoadVenue(source));
  absl::PrintF("%s\n  built in %.2f s: %d nodes, %d directed edges, %.1f MB\n", path, seconds,
               venue.graph.size(), venue.graph.edges().size(),
               static_cast<double>(world->Bytes()) / 1e6);
  return VenueBench(*world, venue).Run() && seconds < 3;
}

}  // namespace
}  // namespace jerboa::indoor

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only if memory runs out.
  if (argc < 2 || argv[1][0] == '-') {
    std::cerr << "usage: venue_bench VENUE...\n";
    return 2;
  }
  bool met = true;
  for (const char* path : std::span(argv + 1, argc - 1)) {
    const absl::StatusOr<bool> result = jerboa::indoor::BenchVenue(path);
    if (!result.ok()) std::cerr << result.status().message() << "\n";
    if (result.ok() && !*result) std::cout << "  missed a target: 3 s, 100 us or 5 %\n";
    met = met && result.value_or(false);
  }
  return met ? 0 : 1;
}
