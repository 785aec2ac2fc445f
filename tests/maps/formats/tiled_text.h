#pragma once

#include <string>

#include "absl/strings/str_cat.h"
#include "tests/maps/formats/grid_text.h"

namespace jerboa {

// A map of 4x3 tiles of 10 pixels. Tile 3 collides, 4 is of class "mud", 5 has a toll, 6 has a
// collision shape and 7 has edge walls.
inline std::string Tmx(const std::string& body,
                       const std::string& header = "orientation='orthogonal'") {
  return "<map width='4' height='3' tilewidth='10' tileheight='10' " + header + R"(>
    <tileset firstgid='1' name='ground' tilewidth='10' tileheight='10'>
      <tile id='2'><properties><property name='collides' value='true'/></properties></tile>
      <tile id='3' type='mud'/>
      <tile id='4'><properties><property name='toll' value='5'/></properties></tile>
      <tile id='5'><objectgroup><object width='10' height='10'/></objectgroup></tile>
      <tile id='6'><properties><property name='enter_from' value='up'/></properties></tile>
    </tileset><tileset firstgid='20' name='more'/>)" +
         body + "</map>";
}

// A layer whose top row is given, and whose others are empty.
inline std::string TopRow(const std::string& name, const std::string& gids,
                          const std::string& more = "") {
  return absl::StrCat("<layer name='", name, "' ", more, "><data encoding='csv'>", gids,
                      ",\r\n0,0,0,0,\r\n0,0,0,0\r\n</data></layer>");
}

inline absl::StatusOr<GridData> ReadTmx(const std::string& body, const std::string& tiled = "{}") {
  return ReadText("a.tmx", Tmx(body), R"({"tiled": )" + tiled + "}");
}

inline std::string InObjectLayer(const std::string& objects) {
  return "<objectgroup name='things'>" + objects + "</objectgroup>";
}

inline std::string Flagged(const std::string& property, const std::string& value = "true") {
  return "<properties><property name='" + property + "' value='" + value + "'/></properties>";
}

}  // namespace jerboa
