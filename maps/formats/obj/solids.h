#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/obj/level.h"
#include "maps/pace.h"

namespace jerboa::navmesh {

// The closed shells of a level: sets of faces that meet edge to edge and leave no gap. One whose
// faces look outwards is a solid, and one whose faces look inwards is a room.
class Solids {
 public:
  // The level must outlive the result.
  static absl::StatusOr<Solids> Of(const Level& level, Pace& pace);

  // Whether the innermost shell round `point` is a solid. `triangles` must list all that are over
  // the point.
  bool Hold(Vec point, std::span<const uint32_t> triangles) const;

  // Takes the solid that holds `point`, if there is one, for a room from now on.
  void HollowOut(Vec point, std::span<const uint32_t> triangles);

  struct Shell {
    Bounds bounds;
    bool hollow = false;
  };
  // All that Hold knows of a triangle's shell. Its bounds are empty if it closes nothing.
  const Shell& ShellOf(uint32_t triangle) const { return shells_[shell_of_[triangle]]; }

 private:
  explicit Solids(const Level& level) : level_(&level) {}

  std::optional<uint32_t> SolidAround(Vec point, std::span<const uint32_t> triangles) const;

  const Level* level_;
  std::vector<Shell> shells_ = {{}};  // The first stands for all faces that close nothing.
  std::vector<uint32_t> shell_of_;    // Each triangle's.
};

}  // namespace jerboa::navmesh
