// Surround on a mesh.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/status_macros.h"
#include "solvers/queries/assignment.h"
#include "solvers/queries/find_path.h"
#include "solvers/surface/mesh/rings.h"
#include "solvers/world/mesh/mesh_answers.h"

namespace jerboa::navmesh {
namespace {

// Places lie on rings, a mover's width apart. Those in range are shared out first, and then one
// ring after another beyond it.
class MeshSurrounder {
 public:
  MeshSurrounder(const Stage& stage, const SurroundQuery& query, std::span<Path> paths)
      : stage_(stage),
        scene_(stage.scene),
        query_(query),
        paths_(paths),
        target_(scene_.mesh.frame.In(query.target)),
        width_(std::max(2 * scene_.surface.body().radius, scene_.surface.body().height / 8)),
        outer_(static_cast<float>(std::min(query.range.max, 1e7))) {}

  absl::Status Run() {
    if (stage_.hazards != nullptr) {
      stage_.hazards->NoteNear(query_.target, outer_ + 2 * width_);
      for (const Point& mover : query_.movers) stage_.hazards->NoteNear(mover, 0);
      stage_.CutHazards();
    }
    for (uint32_t i = 0; i < paths_.size(); ++i) {
      const Spot start = stage_.Stand(query_.movers[i]);
      paths_[i].outcome =
          start ? scene_.Refusal(target_, Outcome::kUnreachable)
                : scene_.Refusal(scene_.mesh.frame.In(query_.movers[i]), Outcome::kStartBlocked);
      if (paths_[i].outcome == Outcome::kUnreachable)
        movers_.push_back({i, start.at, stage_.LiftOf(query_.movers[i], start)});
    }
    if (movers_.empty()) return absl::OkStatus();
    ListInRange();
    JERBOA_RETURN_IF_ERROR(ShareOut(true));
    JERBOA_RETURN_IF_ERROR(ShareOutRings({target_, outer_, query_.range.metric}));
    // The rest are cut off from the target, or hemmed in. They gather where they can come nearest.
    while (!movers_.empty()) {
      const Waiting first = movers_[0];
      Path& path = paths_[first.number];
      JERBOA_RETURN_IF_ERROR(AnswerOnMesh(
          stage_,
          {.start = query_.movers[first.number], .goal = query_.target, .allow_partial = true},
          path));
      if (!path.points.empty())
        JERBOA_RETURN_IF_ERROR(ShareOutRings({scene_.mesh.frame.In(path.points.back()), -width_}));
      if (movers_.empty() || movers_[0].number != first.number) continue;
      movers_.erase(movers_.begin());
      JERBOA_RETURN_IF_ERROR(Send(first, scene_.mesh.frame.Out(first.at), Outcome::kPartial));
    }
    return absl::OkStatus();
  }

 private:
  struct Waiting {
    uint32_t number;
    Vec at;
    float lift;
  };

  void Offer(Vec at) {
    const auto is_near = [&](Vec other) { return Distance(at, other) < 0.999F * width_; };
    if (std::ranges::none_of(places_, is_near) && std::ranges::none_of(taken_, is_near))
      places_.push_back(at);
  }

  // On edges too, but after the others, so that a narrow passage has some and open ground is evenly
  // set.
  void ListRing(const Ring& ring, float spacing, auto admits) {
    Checkpoint();
    const float angle =
        2 * std::asin(std::min(spacing / (2 * std::max(ring.radius, spacing / 2)), 1.0F));
    ForEachOnRing(scene_, ring, movers_[0].at,
                  static_cast<int>(std::min(2 * std::numbers::pi_v<float> / angle, 512.0F)), true,
                  [&](Spot spot) {
                    if (admits(spot.at)) Offer(scene_.Settle(spot).at);
                  });
  }

  void ListInRange() {
    constexpr float kMostRings = 12;
    GoalRange blind = query_.range;
    blind.needs_sight = false;
    const auto admits = [&](Vec at) { return stage_.sight.IsInRange(at, 0, target_, blind); };
    // Who is in range already need not move.
    for (const Waiting& mover : movers_) {
      if (stage_.sight.IsInRange(mover.at, mover.lift, target_, query_.range)) Offer(mover.at);
    }
    const auto inner = static_cast<float>(std::min(query_.range.min, 1e7));
    const float first = outer_ - std::min((outer_ - inner) / 2, outer_ / 128);
    const float spacing = std::max(width_, outer_ / kMostRings);
    for (int i = 0; first - spacing * static_cast<float>(i) >= inner; ++i)
      ListRing({target_, first - spacing * static_cast<float>(i), query_.range.metric}, spacing,
               admits);
  }

  absl::Status ShareOutRings(Ring ring) {
    constexpr int kMostRings = 24;
    for (int i = 0; i < kMostRings && !movers_.empty(); ++i) {
      ring.radius += width_;
      places_.clear();
      ListRing(ring, width_, [&](Vec at) {
        return Ring{target_, 0, query_.range.metric}.DistanceTo(at) >= query_.range.min;
      });
      JERBOA_RETURN_IF_ERROR(ShareOut(false));
    }
    return absl::OkStatus();
  }

  // Those who get none of `places_` are left in `movers_`.
  absl::Status ShareOut(bool in_range) {
    if (places_.empty()) return absl::OkStatus();
    assignment_.Reset(movers_.size());
    for (const Waiting& mover : movers_) {
      if (scene_.workspace.ShouldStop()) return StoppedError();
      std::vector<Point> points;
      std::vector<Assignment::Choice> choices;
      for (uint32_t i = 0; i < places_.size(); ++i) {
        if (in_range && !stage_.sight.IsInRange(places_[i], mover.lift, target_, query_.range))
          continue;
        points.push_back(scene_.mesh.frame.Out(places_[i]));
        choices.push_back({{}, i});
      }
      std::vector<double> costs(points.size());
      JERBOA_RETURN_IF_ERROR(FindMeshCosts(stage_, query_.movers[mover.number], points, kNowhere,
                                           movers_.size(), costs));
      for (size_t i = 0; i < costs.size(); ++i) choices[i].weight.cost = costs[i];
      std::erase_if(
          choices, [](const Assignment::Choice& choice) { return choice.weight.cost == kNowhere; });
      assignment_.AddMover(choices);
    }
    assignment_.Solve();
    size_t left = 0;
    for (size_t i = 0; i < movers_.size(); ++i) {
      if (const Assignment::Choice* const choice = assignment_.ChoiceOf(i)) {
        taken_.push_back(places_[choice->place]);
        JERBOA_RETURN_IF_ERROR(Send(movers_[i], scene_.mesh.frame.Out(taken_.back()),
                                    in_range ? Outcome::kFound : Outcome::kPartial));
      } else {
        movers_[left++] = movers_[i];
      }
    }
    movers_.resize(left);
    return absl::OkStatus();
  }

  absl::Status Send(const Waiting& mover, const Point& place, Outcome outcome) {
    Path& path = paths_[mover.number];
    JERBOA_RETURN_IF_ERROR(AnswerOnMesh(
        stage_, {.start = query_.movers[mover.number], .goal = place, .shape = query_.shape},
        path));
    if (path.outcome == Outcome::kFound) path.outcome = outcome;
    return absl::OkStatus();
  }

  const Stage& stage_;
  Scene& scene_;
  const SurroundQuery& query_;
  const std::span<Path> paths_;
  const Vec target_;
  const float width_;
  const float outer_;
  std::vector<Waiting> movers_;  // Those that have no place yet.
  std::vector<Vec> places_;
  std::vector<Vec> taken_;
  Assignment assignment_;
};

}  // namespace

absl::Status AnswerOnMesh(const Stage& stage, const SurroundQuery& query, std::span<Path> paths) {
  return MeshSurrounder(stage, query, paths).Run();
}

}  // namespace jerboa::navmesh
