#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/json_reader.h"
#include "maps/map_source.h"

struct zip;

namespace jerboa::indoor {

// The files of a venue, in a zip or a folder. Nothing is written to disk.
class Bundle {
 public:
  // Refuses a zip that expands past the source's limit or names a path outside itself. `source`
  // must outlive the bundle.
  static absl::StatusOr<Bundle> Open(const MapSource& source);

  // Makes paths relative to the folder that holds `file`, since people zip a folder as often as its
  // content. False, and no change, unless there is just one such folder.
  bool RootAt(const std::string& file);

  bool Has(const std::string& path) const;
  const std::vector<std::string>& paths() const {
    return paths_;
  }  // From the top, whatever the root.
  absl::StatusOr<std::string> ReadText(const std::string& path) const;

  // The file as messages name it.
  std::string NameOf(const std::string& path) const;

  // The complaints of the result, a failure to read it among them, also become status().
  Json Read(const std::string& path);

  // As Read, but a missing file is an absent value.
  Json ReadIfPresent(const std::string& path);

  // As ReadIfPresent, for a file that is only looked at: its complaints do not become status().
  Json Peek(const std::string& path) const;

  // The first complaint about any file read.
  absl::Status status() const;

 private:
  explicit Bundle(const MapSource& source) : source_(&source) {}

  absl::Status OpenZip();

  const MapSource* source_;
  std::shared_ptr<const std::string> zip_bytes_;
  std::shared_ptr<zip> zip_;  // Null for a folder.
  std::vector<std::string> paths_;
  std::string root_;
  std::vector<Json> documents_;
  absl::Status read_status_;
};

}  // namespace jerboa::indoor
