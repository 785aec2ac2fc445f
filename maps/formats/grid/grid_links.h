#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/json_reader.h"
#include "maps/grid/grid_data.h"

namespace jerboa {

// A link of a grid in the numbers that users know, wherever it was written.
struct LinkDraft {
  // Its id, cost, needs and target. One that stays on the map has no `to_map`, or the map's own
  // name.
  Warp warp;
  Box from;
  int32_t floor = 0;
  bool leads_anywhere = true;
  bool two_way = false;
  bool forced = false;
};

// Gives a grid that has its cells and layout its links, warps and forced entrances.
class GridLinker {
 public:
  // `grid` must outlive this.
  GridLinker(const std::string& file, GridData& grid);

  // From the settings' "links". Complains to them.
  void Read(const Json& links);

  // Gives what is wrong with it, or nothing. Its id must be one that FreshId gave.
  std::string Add(LinkDraft draft);
  // `wanted`, with a number after it if that is taken.
  std::string FreshId(const std::string& wanted);

 private:
  void ReadLink(const Json& link);
  std::pair<Cell, int32_t> ReadCell(const Json& end) const;
  std::optional<Cell> Find(Cell number, int32_t floor) const;
  bool IsWall(Cell cell) const;
  void WarnOfWall(const std::string& id, Cell number);
  std::string AddWithin(const LinkDraft& draft, std::vector<Cell> entrances);

  const std::string own_name_;
  GridData& grid_;
  std::set<std::string> ids_;
  size_t entrances_ = 0;
};

}  // namespace jerboa
