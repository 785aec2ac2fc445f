#pragma once

#include <cstdint>
#include <map>
#include <pugixml.hpp>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "maps/map_source.h"

namespace jerboa {

// Such as `layer "Ground"` or `object 12`.
std::string DescribeTiledNode(pugi::xml_node node);

// A Tiled map's own file and those that it refers to, each read once, and each in the form of
// Tiled's XML. Like Json, it keeps the first complaint and gives harmless values after it.
class TiledFiles {
 public:
  explicit TiledFiles(const MapSource& source) : source_(source) {}

  // The top element of the map's file.
  pugi::xml_node OpenMap();

  // The top element, which must be a `kind`, of the file that an attribute of `from` names.
  pugi::xml_node Follow(pugi::xml_node from, const char* attribute, const char* kind);

  // These complain of a value outside [min, max]; `absent` must lie within if it may be absent.
  double Number(pugi::xml_node node, const char* attribute, double absent, double min = -1e9,
                double max = 1e9);
  int64_t Integer(pugi::xml_node node, const char* attribute, int64_t absent, int64_t min,
                  int64_t max);

  // Counts cells decoded or painted, so that a small file cannot ask for endless work. False,
  // with a complaint, past the limit or after any other complaint.
  bool Spend(pugi::xml_node node, int64_t cells);

  // "FILE: NODE: problem".
  void Fail(pugi::xml_node node, absl::string_view problem);
  // "FILE: line N: NODE: problem", for a node of the map's own file. N is `lines_on` past the line
  // where the node begins, and is left out if the file is not XML in UTF-8.
  void FailAtLine(pugi::xml_node node, int64_t lines_on, absl::string_view problem);
  const absl::Status& status() const { return status_; }

 private:
  absl::Status Parse(const std::string& path, std::string text, const char* kind);

  const MapSource& source_;
  std::map<std::string, pugi::xml_document> documents_;
  std::map<pugi::xml_node, std::string> paths_;  // Of each document.
  std::string map_text_;  // Kept to count lines in, if the parser's offsets refer to it.
  int64_t spent_ = 0;
  absl::Status status_;
};

}  // namespace jerboa
