#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "maps/pace.h"
#include "maps/venue/plan.h"
#include "maps/venue/polygon_locator.h"

namespace jerboa::indoor {

// IMDF does not say which units an opening lies between. This finds them, and so settles which way
// each opening is passed, and which lead to another level of the same ordinal.
class Openings {
 public:
  // `plan` has its units and openings, and gets no more until Finish. A unit may lie `tolerance`
  // from its opening.
  Openings(Plan& plan, double tolerance, Pace& pace);

  // Notes a relationship within one ordinal, by the ids of the units and openings on its way. False
  // if it passes no opening, or one whose direction cannot be told.
  bool Follow(std::span<const std::string> way, bool directed);

  // The units on an opening's sides; or, for any other id, just that.
  std::vector<std::string> UnitsAt(const std::string& id);

  // Shuts the directions that only go against relationships, and joins the levels.
  void Finish() &&;

 private:
  struct Space {
    uint32_t floor;
    std::string id;
    double size;
    PolygonLocator locator;
  };

  struct Opening {
    uint32_t floor;
    size_t index;  // Among the floor's doors.
    bool probed = false;
    const Space* left = nullptr;
    const Space* right = nullptr;
    bool leftwards = false;  // Whether a relationship passes it so.
    bool rightwards = false;
  };

  Door& DoorOf(const Opening& opening) const {
    return plan_.floors[opening.floor].doors[opening.index];
  }
  const Space* UnitAt(Vec point, uint32_t floor);
  Opening& WithSides(Opening& opening);
  static bool Direct(Opening& opening, std::span<const std::string> before,
                     std::span<const std::string> after, bool directed);
  void JoinLevels(Opening& opening);

  Plan& plan_;
  double tolerance_;
  Pace& pace_;
  std::map<int32_t, std::vector<uint32_t>> floors_;  // By ordinal.
  std::map<uint32_t, std::vector<Space>> units_;     // By floor, once needed; smallest first.
  std::multimap<std::string, Opening> openings_;     // By id.
};

}  // namespace jerboa::indoor
