#pragma once

#include <cstring>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "maps/map_source.h"

// What importers share in reading a game's folder.

namespace jerboa {

// Paths are from the folder, but messages give them whole.
class Checkout {
 public:
  // `source` must outlive this.
  explicit Checkout(const MapSource& source) : source_(source) {}

  const MapSource& source() const { return source_; }
  std::string PathOf(const std::string& path) const {
    return (std::filesystem::path(source_.file) / path).lexically_normal();
  }

  absl::StatusOr<std::string> Read(const std::string& path) const {
    return source_.read(PathOf(path));
  }
  // Nothing if there is no such file.
  absl::StatusOr<std::optional<std::string>> ReadIfThere(const std::string& path) const {
    absl::StatusOr<std::string> bytes = Read(path);
    if (absl::IsNotFound(bytes.status())) return std::nullopt;
    if (!bytes.ok()) return bytes.status();
    return *std::move(bytes);
  }

  // The sorted names, less the extension, of the files right in a folder, which need not be there.
  absl::StatusOr<std::vector<std::string>> Stems(const std::string& folder,
                                                 std::string_view extension) const {
    const absl::StatusOr<std::vector<std::string>> files =
        source_.list(std::string(absl::StripSuffix(PathOf(folder), "/")));
    std::vector<std::string> stems;
    if (absl::IsNotFound(files.status())) return stems;
    JERBOA_RETURN_IF_ERROR(files.status());
    for (const std::string& file : *files) {
      if (file.ends_with(extension) && file.find('/') == std::string::npos && file[0] != '.')
        stems.push_back(file.substr(0, file.size() - extension.size()));
    }
    return stems;
  }

  template <class... Pieces>
  absl::Status Error(const std::string& path, const Pieces&... problem) const {
    return absl::InvalidArgumentError(absl::StrCat(PathOf(path), ": ", problem...));
  }
  absl::Status Damaged(const std::string& path) const {
    return Error(path, "the file is damaged or cut short");
  }
  absl::Status WrongFolder(const char* game, const char* wanted) const {
    return absl::NotFoundError(
        absl::StrCat(source_.file, ": not a folder of ", game, ": it has no ", wanted));
  }

  absl::Status Progress(double done) const {
    return source_.progress(done) ? absl::OkStatus()
                                  : absl::CancelledError("the import was abandoned");
  }

 private:
  const MapSource& source_;
};

// Little-endian values off the front of some bytes. Once those have run out, all are zero.
class ByteCursor {
 public:
  explicit ByteCursor(std::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  bool has_more() const { return ok_ && !rest_.empty(); }

  std::string_view Bytes(size_t count) {
    ok_ = ok_ && count <= rest_.size();
    const std::string_view taken = rest_.substr(0, ok_ ? count : 0);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  template <class Number>
  Number Take() {
    Number value = 0;
    if (const std::string_view bytes = Bytes(sizeof(value)); ok_)
      std::memcpy(&value, bytes.data(), bytes.size());
    return value;
  }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

// Things of one kind that an import leaves.
class Tally {
 public:
  void Add(const std::string& which) {
    if (++count_ <= kNamed) first_.push_back(which);
  }
  // Adds "3 WHAT: a, b, c" unless there are none.
  void Report(const char* what, std::vector<std::string>& lines) const {
    if (count_ > 0)
      lines.push_back(absl::StrCat(count_, " ", what, ": ", absl::StrJoin(first_, ", "),
                                   count_ > kNamed ? ", ..." : ""));
  }

 private:
  static constexpr size_t kNamed = 3;
  size_t count_ = 0;
  std::vector<std::string> first_;
};

}  // namespace jerboa
