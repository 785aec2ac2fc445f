#pragma once

#include <map>
#include <string>
#include <vector>

// Small worlds of our own, in the games' formats.

namespace jerboa {

using GameFiles = std::map<std::string, std::string>;  // By path from the game's folder.

// A cell is '.' for ground, or the digit of its type. The first row is y = 0.
std::string Mcache(const std::vector<std::string>& rows);
std::string MapCacheDat(const std::map<std::string, std::vector<std::string>>& maps);

// town: 8x4 of ground, with a cliff at 3,0 and water at 3,1. Its warp at 6,0 to 6,2 leads to 0,0 of
// 1@cave, whose own at 3,0 leads back to 0,0.
GameFiles RagnarokFiles();

// Ground from 3200,3200 to 3205,3202 on plane 0, with a wall east of x = 3202 that has a door at
// y = 3200; and two cells at 3200,3200 on plane 1, reached by a ladder on the blocked 3199,3200.
GameFiles RuneScapeFiles();

// Rows from 32000,32000 on floors 7 and 6; see its definition.
GameFiles TibiaFiles();

// One zone, Ring: in Detour's axes, the squares ".#." and "..." from the origin.
GameFiles LandSandBoatFiles();

// How each core of World of Warcraft writes its mmaps.
enum class Core { kOldTrinity, kTrinity, kNewTrinity, kAzeroth };

// Map 1, of two tiles: in Detour's axes, a row of ground, water, magma and ground along x.
GameFiles TrinityFiles(Core core);

// By the name that `maps import` takes.
GameFiles FilesOfGame(const std::string& game);

}  // namespace jerboa
