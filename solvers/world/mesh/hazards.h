#pragma once

#include <span>
#include <vector>

#include "solvers/path_query.h"
#include "solvers/surface/mesh/scene.h"

namespace jerboa::navmesh {

struct HazardScratch final : Workspace::Part {
  size_t Bytes() const override {
    return cuts.Bytes() + states.capacity() + due.capacity() * sizeof(uint32_t) +
           ends.capacity() * sizeof(End);
  }

  enum class State : uint8_t { kUnmet, kDue, kDone };  // Done is cut, or left out.

  struct End {
    Vec at;
    float reach;  // A body within this is the query's own.
  };

  CutSurface cuts;
  std::vector<State> states;  // Of the areas, and then the bodies.
  std::vector<uint32_t> due;
  std::vector<End> ends;
};

// One query's avoided areas and bodies. They only make ways dearer, so a way that is best among
// some of them, and meets no other, is best among all. Only those that a way meets are cut into the
// ground.
class Hazards {
 public:
  // The scene's ground must be the workspace's HazardScratch::cuts.
  Hazards(Scene& scene, std::span<const AvoidedArea> areas, const Crowd* crowd);

  // Leaves out the bodies at one of the query's own ends. If a mover `stands` there, so are those
  // that it would touch.
  void Spare(const Point& end, bool stands);

  // Each makes some due to be cut: those within `radius` in plan, or those that scratch.steps meet.
  // The second gives whether there are any.
  void NoteNear(const Point& point, double radius);
  bool NoteOnWay();

  // Cuts those that are due, and gives whether there were any. Each time, the ways are taken to be
  // wider, so that a crowd takes few rounds.
  bool CutDue();
  void Cut(const Blot& blot);

  bool out_of_memory() const { return out_of_memory_; }

 private:
  // Notes each whose blot may come within `margin` of some steps, and gives whether any that is not
  // yet cut does. Unless `exactly`, heights do not count.
  bool NoteAlong(std::span<const Step> steps, float margin, bool exactly);
  Blot BlotOf(uint32_t number) const;
  bool IsOwn(Vec body) const;

  Scene& scene_;
  const std::span<const AvoidedArea> areas_;
  const Crowd* const crowd_;
  HazardScratch& own_;
  float margin_ = 0;
  bool out_of_memory_ = false;
};

}  // namespace jerboa::navmesh
