#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "maps/formats/obj/level.h"
#include "maps/pace.h"

namespace jerboa::navmesh {

// Reads the vertices and faces of a Wavefront OBJ file, and reports any other geometry in it. A
// face is of the terrain that its material is named after, if there is one; material files are not
// read. A file that shows signs of being cut short is refused. The result has a triangle.
absl::StatusOr<Level> ReadObj(const std::string& text, const std::string& name,
                              const Recipe& recipe, Pace pace = Pace());

}  // namespace jerboa::navmesh
