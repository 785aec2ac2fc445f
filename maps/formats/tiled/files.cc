#include "maps/formats/tiled/files.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "base/checkpoint.h"
#include "base/text_lines.h"
#include "maps/formats/tiled/json_to_xml.h"

namespace jerboa {

std::string DescribeTiledNode(pugi::xml_node node) {
  const absl::string_view kind = node.name();
  if (node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata || kind == "tileoffset" ||
      kind == "data" || kind == "chunk" || kind == "properties" || kind == "property") {
    return DescribeTiledNode(node.parent());
  }
  std::string text(kind == "objectgroup" || kind == "imagelayer" ? "layer" : kind);
  if (kind == "object" || kind == "tile")
    absl::StrAppend(&text, " ", node.attribute("id").as_uint());
  if (const absl::string_view name = node.attribute("name").value(); !name.empty()) {
    absl::StrAppend(&text, " ", Excerpt(name));
  }
  return text;
}

absl::Status TiledFiles::Parse(const std::string& path, std::string text, const char* kind) {
  pugi::xml_document& document = documents_[path];
  paths_[document] = path;
  const auto ends_in = [&](const char* end) { return absl::EndsWithIgnoreCase(path, end); };
  if (ends_in(".json") || ends_in(".tmj") || ends_in(".tsj") || ends_in(".tj")) {
    return TiledJsonToXml(text, path, kind, document);
  }
  // A copy of the text, a node or two for each tag, and one for each attribute.
  Checkpoint(text.size() + 128 * std::ranges::count(text, '<') +
             40 * std::ranges::count(text, '='));
  const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size());
  if (parsed) {
    if (path == source_.file && parsed.encoding == pugi::encoding_utf8) map_text_ = std::move(text);
    return absl::OkStatus();
  }
  const auto end = text.begin() + std::min(parsed.offset, std::ssize(text));
  return absl::InvalidArgumentError(absl::StrCat(path, ": line ",
                                                 1 + std::count(text.begin(), end, '\n'),
                                                 ": broken XML: ", parsed.description()));
}

pugi::xml_node TiledFiles::OpenMap() {
  absl::StatusOr<std::string> text = source_.read(source_.file);
  status_ = text.ok() ? Parse(source_.file, *std::move(text), "map") : text.status();
  const pugi::xml_document& document = documents_[source_.file];
  if (!document.child("map")) Fail(document.document_element(), "this is not a Tiled map");
  return document.child("map");
}

pugi::xml_node TiledFiles::Follow(pugi::xml_node from, const char* attribute, const char* kind) {
  if (!status_.ok()) return {};
  const std::string reference =
      absl::StrReplaceAll(from.attribute(attribute).value(), {{"\\", "/"}});
  const std::string path =
      (std::filesystem::path(paths_[from.root()]).parent_path() / reference).lexically_normal();
  if (!documents_.contains(path)) {
    absl::StatusOr<std::string> text = source_.read(path);
    if (!text.ok()) {
      // Not NOT_FOUND, which would say that the map itself is gone.
      Fail(from, absl::StrCat("cannot read the ", kind, " ", Excerpt(reference), ": ",
                              text.status().message()));
      return {};
    }
    status_ = Parse(path, *std::move(text), kind);
  }
  const pugi::xml_node top = documents_[path].child(kind);
  if (!top) Fail(from, absl::StrCat(Excerpt(reference), " is not a Tiled ", kind));
  return top;
}

double TiledFiles::Number(pugi::xml_node node, const char* attribute, double absent, double min,
                          double max) {
  const pugi::xml_attribute given = node.attribute(attribute);
  double value = absent;
  if ((!given || absl::SimpleAtod(given.value(), &value)) && value >= min && value <= max) {
    return value;
  }
  Fail(node, absl::StrCat(attribute, " must be a number from ", min, " to ", max, ", and is ",
                          given ? Excerpt(given.value()) : "missing"));
  return std::clamp(1.0, min, max);
}

int64_t TiledFiles::Integer(pugi::xml_node node, const char* attribute, int64_t absent, int64_t min,
                            int64_t max) {
  const double value = Number(node, attribute, static_cast<double>(absent),
                              static_cast<double>(min), static_cast<double>(max));
  if (value != std::floor(value)) Fail(node, absl::StrCat(attribute, " must be a whole number"));
  return static_cast<int64_t>(value);
}

bool TiledFiles::Spend(pugi::xml_node node, int64_t cells) {
  const int64_t most = 8 * std::max(source_.limits.max_cells, MapLimits().max_cells);
  if ((spent_ + cells) >> 16 != spent_ >> 16) Checkpoint();
  spent_ += cells;
  if (spent_ > most) {
    Fail(node, absl::StrCat("layers and objects together are past the limit of ", most, " cells"));
  }
  return status_.ok();
}

void TiledFiles::Fail(pugi::xml_node node, absl::string_view problem) {
  if (!status_.ok()) return;
  status_ = absl::InvalidArgumentError(
      absl::StrCat(paths_[node.root()], ": ", DescribeTiledNode(node), ": ", problem));
}

void TiledFiles::FailAtLine(pugi::xml_node node, int64_t lines_on, absl::string_view problem) {
  const ptrdiff_t offset = node.offset_debug();
  if (!status_.ok() || offset < 0 || offset >= std::ssize(map_text_)) return Fail(node, problem);
  const int64_t line =
      1 + lines_on + std::count(map_text_.begin(), map_text_.begin() + offset, '\n');
  status_ = absl::InvalidArgumentError(
      absl::StrCat(source_.file, ": line ", line, ": ", DescribeTiledNode(node), ": ", problem));
}

}  // namespace jerboa
