#pragma once

#include <optional>
#include <string>

#include "base/json_reader.h"
#include "maps/formats/tiled/shapes.h"
#include "maps/formats/tiled/warnings.h"
#include "maps/warp.h"

namespace jerboa {

// Which objects are warps, and where they lead, by the setting tiled.warps.
class TiledWarps {
 public:
  // Complains to `settings`, which may be absent.
  explicit TiledWarps(const Json& settings);

  // The id, cost and target of an object that is a warp. Warns of one that only looks like it.
  // `tile` is the element that describes its tile, if it has one.
  std::optional<Warp> Read(const TiledObject& object, pugi::xml_node tile,
                           TiledWarnings& warnings) const;

 private:
  // All are TiledNames, and empty if they are not given.
  std::string class_;
  std::string map_;
  std::string x_;
  std::string y_;
  std::string z_;
  std::string unless_;
};

}  // namespace jerboa
