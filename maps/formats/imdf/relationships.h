#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "maps/formats/venue/features.h"
#include "maps/venue/plan.h"

namespace jerboa::indoor {

// What a relationship may refer to. The maps are by the feature's id.
struct Relatable {
  const std::map<std::string, Anchor>& anchors;
  const std::map<std::string, uint32_t>& stops;  // Indices into Plan::stops.
  const std::vector<bool>& restricted_levels;    // As Plan::floors.
};

// Joins a plan's levels, by its relationships and by the openings between them, and makes openings
// one-way. The plan has its units and openings. Complaints go to the relationships' document.
void ReadRelationships(const std::vector<Feature>& relationships, const Relatable& known,
                       const Settings& settings, Pace& pace, Plan& plan);

}  // namespace jerboa::indoor
