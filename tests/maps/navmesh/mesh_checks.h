#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>
#include <string>

#include "loadtest/navmesh/level_maker.h"
#include "solvers/load/load_world.h"
#include "solvers/world/make_world.h"
#include "tests/files.h"
#include "tests/maps/navmesh/tile_maker.h"

// What the tests of navigation meshes share.

namespace jerboa::navmesh {

using WorldPtr = std::shared_ptr<const World>;

// Fails the test, by an exception, on an error.
template <class T>
T Must(absl::StatusOr<T> result) {
  if (!result.ok()) throw std::runtime_error(result.status().ToString());
  return *std::move(result);
}

inline absl::StatusOr<WorldPtr> LoadObj(const std::string& text, const std::string& settings = "") {
  return ReadWorld(MemorySource("a.obj", {{"a.obj", text}}, settings));
}

inline absl::StatusOr<WorldPtr> LoadTiles(const std::string& bytes,
                                          const std::string& settings = "") {
  return ReadWorld(MemorySource("a.navmesh", {{"a.navmesh", bytes}}, settings));
}

inline WorldPtr Drawn(const std::vector<std::string>& rows, const std::string& settings = "") {
  return Must(LoadTiles(SaveAsRecastDemo(DrawTiles(rows)), settings));
}

// The middle of a drawn cell.
inline Point Mid(int x, int z) { return {x + 0.5, 0, z + 0.5}; }

inline double Apart(const Point& a, const Point& b) {
  return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}

// The message of an error with this code; otherwise a text that says what came instead.
inline std::string ErrorOf(const absl::Status& status,
                           absl::StatusCode code = absl::StatusCode::kInvalidArgument) {
  return status.code() == code ? std::string(status.message())
                               : "(" + absl::StatusCodeToString(status.code()) + ")";
}

// One for all tests, so that it is rebound from mesh to mesh as a worker's is.
inline Workspace& SharedWorkspace() {
  static Workspace workspace;
  return workspace;
}

// FindPath, and a check that what it gives can be walked.
inline Path Find(const WorldPtr& world, const PathQuery& query) {
  Path path;
  EXPECT_EQ(world->FindPath(query, SharedWorkspace(), path), absl::OkStatus());
  if (!path.points.empty()) {
    const auto check = Must(
        world->CheckPath({path.points, path.links, query.profile, query.has}, SharedWorkspace()));
    EXPECT_TRUE(check.valid) << "segment " << check.failed_segment << " of "
                             << path.points.size() - 1;
  }
  return path;
}

}  // namespace jerboa::navmesh
