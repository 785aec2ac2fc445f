// Writes a .navmesh file of each kind into the folder named. Run it from the root of the checkout.

#include "solvers/world/make_world.h"
#include "tests/files.h"
#include "tests/maps/navmesh/tile_maker.h"

int main(int argc, char** argv) {
  namespace mesh = jerboa::navmesh;
  if (argc != 2) return 2;
  const std::filesystem::path folder = argv[1];

  jerboa::MapReport report;
  const auto baked = mesh::BakeMeshFile(
      jerboa::DiskSource("demo/castle.obj", R"({"cell_size": 0.5, "tile_size": 48})"), report);
  if (!baked.ok()) return 1;
  jerboa::WriteWhole(folder / "baked", *baked);

  const mesh::TileSet tiles =
      mesh::DrawTiles({"..1.", ".#.-"}, 1, 2, {{{0.5, 0, 0.5}, {2.5, 0, 1.5}, true, 7}});
  jerboa::WriteWhole(folder / "recast-demo", mesh::SaveAsRecastDemo(tiles));
}
