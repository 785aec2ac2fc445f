#pragma once

#include <map>
#include <pugixml.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "maps/map_source.h"

namespace jerboa {

// What a map has that is not honoured: one warning for each problem, with its first few culprits.
class TiledWarnings {
 public:
  void Add(const std::string& problem, pugi::xml_node culprit);
  // The caller gives each `culprit` once.
  void Add(const std::string& problem, std::string culprit) {
    culprits_[problem].push_back(std::move(culprit));
  }

  void AppendTo(MapReport& report) const;

 private:
  std::map<std::string, std::set<pugi::xml_node>> nodes_;
  std::map<std::string, std::vector<std::string>> culprits_;
};

}  // namespace jerboa
