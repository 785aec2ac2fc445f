#include "maps/geometry.h"
#include "maps/map_source.h"
#include "maps/patch.h"
#include "maps/patch_set.h"
#include "show.h"

using namespace jerboa;

int main() {
  const Box box{.min = Cell{.x = 1, .y = 2}, .max = {4, 6}};
  int cells = 0;
  box.ForEach([&](Cell) { ++cells; });
  SHOW(box.width(), box.height(), box.empty(), box.Contains({4, 6}), cells);
  SHOW(box.Join({{0, 0}, {1, 1}}).min, box.Intersect({{3, 3}, {9, 9}}) == Box{{3, 3}, {4, 6}});

  const Patch wall{"wall", Point{1, 1, 0}, Point{.x = 2, .y = 3, .z = 0}, "@", {}, ""};
  const Patch rubble{.id = "rubble", .min = Point{7, 7}, .rows = {"@.", ".@"}};
  SHOW(ExtentOf(wall).max, ExtentOf(rubble).max, wall == rubble);

  std::vector<PatchSet::Entry> touched;
  const PatchSet both = PatchSet().Change({}, {wall, rubble}, touched);
  const std::string gone[] = {"wall"};
  const PatchSet one = both.Change(gone, {}, touched);
  SHOW(both.size(), one.size(), one.empty(), one.Bytes() > 0, touched.size());
  both.ForEach([](const PatchSet::Entry& patch) { SHOW(patch->id, patch->feature.empty()); });
  both.ForEachMeeting(box, [](const Patch& patch) { SHOW(patch.id, patch.terrain); });

  const MapReport report{.notes = {"read"}, .warnings = {}};
  SHOW(report.notes.size(), MapLimits().max_cells, MapLimits().max_file_bytes);
}
