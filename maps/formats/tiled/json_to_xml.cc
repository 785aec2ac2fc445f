#include "maps/formats/tiled/json_to_xml.h"

#include <cstdint>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/checkpoint.h"
#include "base/json_reader.h"

namespace jerboa {
namespace {

void CopyScalar(const Json& value, const std::string& name, pugi::xml_node to) {
  if (value.is_string()) to.append_attribute(name.c_str()) = value.String().c_str();
  if (value.is_number()) to.append_attribute(name.c_str()) = value.Number();
  if (value.is_bool()) to.append_attribute(name.c_str()) = value.Bool();
}

void CopyProperties(const Json& properties, pugi::xml_node to) {
  pugi::xml_node list = to.append_child("properties");
  const auto add = [&](const std::string& name, const Json& value) {
    pugi::xml_node property = list.append_child("property");
    property.append_attribute("name") = name.c_str();
    CopyScalar(value, "value", property);
    if (value.is_object()) CopyProperties(value, property);
  };
  if (properties.is_object()) {  // The members of a class, or any properties before Tiled 1.2.
    for (const auto& [name, value] : properties.Members()) add(name, value);
  } else {
    for (const Json& item : properties.Items()) add(item["name"].String(), item["value"]);
  }
}

void CopyTiles(const Json& data, pugi::xml_node to) {
  std::string text = data.is_string() ? data.String() : "";
  for (size_t i = 0; data.is_array() && i < data.size(); ++i) {
    absl::StrAppend(&text, data.Item(i).Integer(0, UINT32_MAX), ",");
  }
  Checkpoint(text.size());
  to.text() = text.c_str();
}

void CopyLayerData(const Json& layer, pugi::xml_node to) {
  pugi::xml_node data = to.append_child("data");
  data.append_attribute("encoding") = layer["encoding"].StringOr("csv").c_str();
  CopyScalar(layer["compression"], "compression", data);
  CopyTiles(layer["data"], data);
  for (const Json& item : layer["chunks"].Items()) {
    const pugi::xml_node chunk = data.append_child("chunk");
    for (const char* key : {"x", "y", "width", "height"}) CopyScalar(item[key], key, chunk);
    CopyTiles(item["data"], chunk);
  }
}

void CopyPoints(const Json& points, pugi::xml_node to) {
  std::string text;
  for (const Json& point : points.Items()) {
    absl::StrAppendFormat(&text, "%.17g,%.17g ", point["x"].Number(), point["y"].Number());
  }
  to.append_attribute("points") = text.c_str();
}

// Before Tiled 1.2, tiles and their properties were two objects keyed by id.
void CopyOldTiles(const Json& tileset, pugi::xml_node to);

void CopyElement(const Json& from, pugi::xml_node to);

// Lists that only give rise to warnings: one of another form is passed over.
void CopyOptionalList(const std::string& key, const Json& list, pugi::xml_node to) {
  const char* const name = key == "wangsets"   ? "wangset"
                           : key == "colors"   ? "wangcolor"
                           : key == "terrains" ? "terrain"
                                               : "frame";
  pugi::xml_node parent = to.append_child(key.c_str());
  for (size_t i = 0; list.is_array() && i < list.size(); ++i) {
    if (list.Item(i).is_object()) CopyElement(list.Item(i), parent.append_child(name));
  }
}

void CopyElement(const Json& from, pugi::xml_node to) {
  for (const auto& [key, value] : from.Members()) {
    if (key == "layers") {
      for (const Json& layer : value.Items()) {
        const std::string type = layer["type"].String();
        const pugi::xml_node child = to.append_child(type == "tilelayer" ? "layer" : type.c_str());
        CopyElement(layer, child);
        if (type == "tilelayer") CopyLayerData(layer, child);
      }
    } else if (key == "tilesets" || key == "objects" || (key == "tiles" && value.is_array())) {
      const std::string singular = key.substr(0, key.size() - 1);
      for (const Json& item : value.Items()) CopyElement(item, to.append_child(singular.c_str()));
    } else if (key == "tileset" || key == "object" || key == "objectgroup" ||
               (value.is_object() && (key == "tileoffset" || key == "grid" || key == "text"))) {
      CopyElement(value, to.append_child(key.c_str()));
    } else if (key == "wangsets" || key == "colors" || key == "terrains" || key == "animation") {
      CopyOptionalList(key, value, to);
    } else if (key == "properties") {
      CopyProperties(value, to);
    } else if (key == "polygon" || key == "polyline") {
      CopyPoints(value, to.append_child(key.c_str()));
    } else if (key == "ellipse" || key == "point" || (key == "capsule" && value.is_bool())) {
      if (value.Bool()) to.append_child(key.c_str());
    } else if (key != "data") {
      CopyScalar(value, key, to);
    }
  }
  CopyOldTiles(from, to);
}

void CopyOldTiles(const Json& tileset, pugi::xml_node to) {
  const Json tiles = tileset["tiles"];
  const Json properties = tileset["tileproperties"];
  const auto add = [&](const std::string& id) {
    pugi::xml_node tile = to.append_child("tile");
    tile.append_attribute("id") = id.c_str();
    if (tiles.is_object()) CopyElement(tiles[id], tile);
    CopyProperties(properties[id], tile);
  };
  for (const auto& member : properties.Members()) add(member.first);
  if (!tiles.is_object()) return;
  for (const auto& member : tiles.Members()) {
    if (!properties[member.first].present()) add(member.first);
  }
}

}  // namespace

absl::Status TiledJsonToXml(const std::string& text, const std::string& name, const char* kind,
                            pugi::xml_document& document) {
  const Json root = Json::Parse(text, name);
  const std::string type = root["type"].StringOr(kind);
  if (type != kind) root.Fail(absl::StrCat("this is not a Tiled ", kind));
  CopyElement(root, document.append_child(kind));
  return root.status();
}

}  // namespace jerboa
