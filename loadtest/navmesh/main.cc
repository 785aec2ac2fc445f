// navmesh_bench [LEVEL.obj]...
//
// Times FindPath beside Detour called directly, on the same tiles and the same random queries: on
// a generated town, and on each level given. Fails if an outcome differs or a target is missed.

#include <chrono>
#include <filesystem>
#include <iostream>

#include "absl/strings/str_format.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "loadtest/navmesh/level_maker.h"
#include "loadtest/navmesh/plain_detour.h"
#include "maps/formats/navmesh/mesh_file.h"
#include "maps/navmesh/nav_mesh.h"
#include "solvers/load/load_world.h"
#include "solvers/world/mesh/mesh_world.h"

namespace jerboa::navmesh {
namespace {

constexpr int kTownSide = 768;
constexpr size_t kQueries = 1000;
constexpr size_t kUnreachableQueries = 200;
constexpr int kMinRounds = 5;
constexpr std::chrono::seconds kMinTime{1};
constexpr float kNearby = 40;
constexpr double kReachableTarget = 1 / 1.1;
constexpr double kUnreachableTarget = 20;

using Queries = std::vector<std::pair<Vec, Vec>>;

template <class Work>
double SecondsFor(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

MapSource SourceOf(const std::string& file, const std::string& content) {
  return {.file = file, .read = [&content](const std::string&) { return content; }};
}

// Prints one row, and says whether all outcomes agree and we are `target` times as fast.
bool Race(const char* kind, const Queries& queries, const World& world, PlainDetour& detour,
          double target) {
  if (queries.empty()) return true;
  Workspace workspace;
  PathQuery query;
  Path path;
  const auto ours = [&](Vec start, Vec goal) {
    query.start = PointOf(start);
    query.goal = PointOf(goal);
    return world.FindPath(query, workspace, path).ok() && path.outcome == Outcome::kFound;
  };
  int wrong = 0;
  for (const auto& [start, goal] : queries) {
    wrong += ours(start, goal) != detour.FindPath(start, goal).arrived ? 1 : 0;
  }
  double our_time = kInfinity;
  double their_time = kInfinity;
  const auto enough = std::chrono::steady_clock::now() + kMinTime;
  for (int round = 0; round < kMinRounds || std::chrono::steady_clock::now() < enough; ++round) {
    our_time = std::min(our_time, SecondsFor([&] {
                          for (const auto& ends : queries) ours(ends.first, ends.second);
                        }));
    their_time = std::min(their_time, SecondsFor([&] {
                            for (const auto& ends : queries)
                              detour.FindPath(ends.first, ends.second);
                          }));
  }
  const double micros = 1e6 / static_cast<double>(queries.size());
  const bool passed = wrong == 0 && their_time >= our_time * target;
  std::cout << absl::StrFormat("  %-12s %7d %5d %10.2f %10.2f %8.2fx%s\n", kind, queries.size(),
                               wrong, our_time * micros, their_time * micros, their_time / our_time,
                               passed ? "" : "  MISSED");
  return passed;
}

absl::StatusOr<bool> Measure(const std::string& name, const std::string& obj,
                             double unreachable_target) {
  MapReport report;
  absl::StatusOr<std::string> bytes;
  const double bake_time = SecondsFor([&] { bytes = BakeMeshFile(SourceOf(name, obj), report); });
  JERBOA_RETURN_IF_ERROR(bytes.status());
  absl::StatusOr<std::shared_ptr<const World>> world;
  const double load_time = SecondsFor([&] { world = ReadWorld(SourceOf("a.navmesh", *bytes)); });
  JERBOA_RETURN_IF_ERROR(world.status());
  JERBOA_ASSIGN_OR_RETURN(MeshFile file, ReadMeshFile(*bytes));
  if (file.mesh.offset != Point{}) {
    return absl::InvalidArgumentError(name + ": move the level to within 4096 of the origin");
  }
  PlainDetour detour(std::move(file.mesh.surfaces[0]));

  Queries anywhere;
  Queries nearby;
  Queries unreachable;
  std::vector<Vec> points(4 * kQueries);
  for (Vec& point : points) point = detour.RandomPoint();
  for (size_t i = 0; i + 1 < points.size(); ++i) {
    if (anywhere.size() < kQueries) {
      const bool arrived = detour.FindPath(points[i], points[i + 1]).arrived;
      (arrived ? anywhere : unreachable).emplace_back(points[i], points[i + 1]);
    }
    const auto near = std::find_if(points.begin() + static_cast<ptrdiff_t>(i) + 1, points.end(),
                                   [&](Vec p) { return Distance(p, points[i]) < kNearby; });
    if (nearby.size() < kQueries && near != points.end() &&
        detour.FindPath(points[i], *near).arrived) {
      nearby.emplace_back(points[i], *near);
    }
  }
  unreachable.resize(std::min(unreachable.size(), kUnreachableQueries));

  std::cout << absl::StrFormat("%s: %s; %s; baked in %.2f s, loaded in %.1f ms, %d KB in memory\n",
                               name, report.notes[0], report.notes[1], bake_time, load_time * 1e3,
                               (*world)->Bytes() >> 10)
            << "  goal         queries wrong  jerboa us  detour us  speed-up\n";
  bool passed = Race("within 40", nearby, **world, detour, kReachableTarget);
  passed &= Race("anywhere", anywhere, **world, detour, kReachableTarget);
  passed &= Race("unreachable", unreachable, **world, detour, unreachable_target);
  return passed;
}

absl::StatusOr<bool> MeasureAll(std::span<char*> levels) {
  JERBOA_ASSIGN_OR_RETURN(bool passed, Measure("town", MakeTown(kTownSide, 1), kUnreachableTarget));
  for (const char* level : levels) {
    JERBOA_ASSIGN_OR_RETURN(const std::string obj, ReadFile(level, MapLimits().max_file_bytes));
    JERBOA_ASSIGN_OR_RETURN(const bool also, Measure(std::filesystem::path(level).stem(), obj, 0));
    passed &= also;
  }
  return passed;
}

}  // namespace
}  // namespace jerboa::navmesh

int main(int argc, char** argv) {
  const absl::StatusOr<bool> passed = jerboa::navmesh::MeasureAll({argv + 1, argv + argc});
  if (!passed.ok()) std::cerr << passed.status().message() << "\n";
  return passed.value_or(false) ? 0 : 1;
}
