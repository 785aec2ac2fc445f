#include <cmath>

#include "base/status_macros.h"
#include "loadtest/bench/subject.h"
#include "loadtest/navmesh/plain_detour.h"
#include "maps/formats/table.h"
#include "solvers/world/make_world.h"

namespace jerboa {
namespace {

// Ends are drawn evenly over the ground. Detour, on the same tiles, is both reference and rival.
class MeshSubject final : public Subject {
  // Leaves a baked file as the source, so that a level is baked once however often it is loaded.
  absl::Status Bake() {
    MapReport report;
    double nanoseconds = 0;
    JERBOA_ASSIGN_OR_RETURN(std::string bytes, Timed(nanoseconds, [&] {
                              return navmesh::BakeMeshFile(map_.source, report);
                            }));
    bake_ms_ = nanoseconds / 1e6;
    map_.source = {.file = MapStem(map_.source.file) + ".navmesh",
                   .read = [bytes = std::move(bytes)](const std::string&) { return bytes; }};
    return absl::OkStatus();
  }

  absl::Status Prepare() override {
    if (MapExtension(map_.source.file) == ".obj") JERBOA_RETURN_IF_ERROR(Bake());
    JERBOA_RETURN_IF_ERROR(LoadOwnWorld());
    JERBOA_ASSIGN_OR_RETURN(auto data, ReadMap<navmesh::MeshData>(map_.source));
    const auto& mover = *std::ranges::find(data.settings.profiles, options().profile,
                                           &navmesh::ProfileSettings::name);
    frame_ = {data.settings.recipe.axes, data.baked.offset};
    detour_.emplace(std::move(data.baked.surfaces[mover.body]));
    const auto rates = std::span(mover.rates).first(data.settings.recipe.terrains.size());
    all_open_ = data.baker == navmesh::Baker::kJerboa;
    cost_is_length_ = all_open_ && data.settings.links.empty() &&
                      std::ranges::count(rates, 1) == std::ssize(rates);

    JERBOA_ASSIGN_OR_RETURN(const MapView view, world()->View({options().profile}));
    double area = 0;
    for (const Figure& figure : view.floors.front().figures) {
      all_open_ &= figure.kind != "obstacle";
      const std::vector<Point>& at = figure.points;
      for (size_t i = 2; i < at.size() && figure.kind == "floor"; ++i) {
        area += std::abs(navmesh::Turn(frame_.In(at[0]), frame_.In(at[i - 1]), frame_.In(at[i])));
        ground_.push_back({at[0], at[i - 1], at[i], area});
      }
    }
    return area > 0 ? absl::OkStatus() : absl::NotFoundError("the mover has no ground");
  }

  double Fraction() { return static_cast<double>(SplitMix(random_) >> 11) * 0x1p-53; }

  absl::StatusOr<Point> Anywhere() {
    const Triangle& in = *std::ranges::lower_bound(ground_, Fraction() * ground_.back().area_so_far,
                                                   {}, &Triangle::area_so_far);
    const Point on_base = Lerp(in.b, in.c, Fraction());
    const NearestQuery query{Lerp(in.a, on_base, std::sqrt(Fraction())), 0, options().profile};
    JERBOA_ASSIGN_OR_RETURN(const auto ground, world()->NearestWalkable(query, pilot_.workspace));
    return ground.point;
  }

  absl::StatusOr<bool> Propose(const Wish& wish, double reach, Trip& trip) override {
    JERBOA_ASSIGN_OR_RETURN(trip.query.start, Anywhere());
    const bool near = wish.reachable && std::isfinite(reach);
    JERBOA_ASSIGN_OR_RETURN(trip.query.goal,
                            near ? PointNear(trip.query.start, reach) : Anywhere());
    return trip.query.start != trip.query.goal;
  }

  absl::Status Refer(const Wish& /*wish*/, Trip& trip) override {
    const auto answer = detour_->FindPath(frame_.In(trip.query.start), frame_.In(trip.query.goal));
    if (!answer.arrived || !all_open_) return absl::OkStatus();
    trip.reachable = true;
    if (cost_is_length_) trip.length = answer.Length();
    return absl::OkStatus();
  }

  void AddRival(Workload& paths) override {
    const auto ask = [this](const Trip& trip, Player& /*player*/, Sample& sample) {
      const auto [start, goal] = std::pair(frame_.In(trip.query.start), frame_.In(trip.query.goal));
      const auto answer = Timed(sample.nanoseconds, [&] { return detour_->FindPath(start, goal); });
      sample.solved = answer.arrived;
      sample.length = answer.Length();
      return absl::OkStatus();
    };
    paths.rival_name = "detour";
    paths.rival = std::make_shared<Workload>(Workload{paths.trips, ask});
  }

  struct Triangle {
    Point a, b, c;
    double area_so_far;
  };

  std::vector<Triangle> ground_;
  navmesh::Frame frame_;
  std::optional<navmesh::PlainDetour> detour_;
  // Whether no polygon is closed to the mover. Detour is not told, so else its answers do not bind.
  bool all_open_ = false;
};

}  // namespace

std::unique_ptr<Subject> NewMeshSubject() { return std::make_unique<MeshSubject>(); }

}  // namespace jerboa
