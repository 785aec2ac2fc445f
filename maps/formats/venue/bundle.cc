#include "maps/formats/venue/bundle.h"

#include <zip.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "maps/formats/formats.h"

namespace jerboa::indoor {
namespace {

bool LeavesArchive(const std::string& path) {
  return path.starts_with('/') || (path.size() > 1 && path[1] == ':') ||
         absl::StrContains(absl::StrCat("/", path, "/"), "/../");
}

}  // namespace

absl::StatusOr<Bundle> Bundle::Open(const MapSource& source) {
  Bundle bundle(source);
  if (!MapExtension(source.file).empty()) {
    JERBOA_RETURN_IF_ERROR(bundle.OpenZip());
  } else {
    JERBOA_ASSIGN_OR_RETURN(bundle.paths_, source.list(source.file));
  }
  return bundle;
}

absl::Status Bundle::OpenZip() {
  const auto refuse = [&](const auto&... why) {
    return absl::InvalidArgumentError(absl::StrCat(source_->file, ": ", why...));
  };
  JERBOA_ASSIGN_OR_RETURN(std::string bytes, source_->read(source_->file));
  zip_bytes_ = std::make_shared<const std::string>(std::move(bytes));
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* buffer =
      zip_source_buffer_create(zip_bytes_->data(), zip_bytes_->size(), 0, &error);
  zip_t* archive = buffer != nullptr ? zip_open_from_source(buffer, ZIP_RDONLY, &error) : nullptr;
  const std::string problem = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (archive == nullptr) {
    zip_source_free(buffer);
    return refuse("cannot be opened as a zip: ", problem);
  }
  zip_.reset(archive, zip_discard);

  auto room = static_cast<uint64_t>(source_->limits.max_file_bytes);
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); ++i) {
    zip_stat_t entry;
    if (zip_stat_index(archive, i, 0, &entry) != 0) return refuse(zip_strerror(archive));
    std::string path = entry.name;
    std::ranges::replace(path, '\\', '/');
    if (LeavesArchive(path)) return refuse("the entry \"", path, "\" lies outside the zip");
    if (entry.size > room) {
      return refuse("expands past the limit of ", source_->limits.max_file_bytes, " bytes");
    }
    room -= entry.size;
    paths_.push_back(std::move(path));
  }
  return absl::OkStatus();
}

bool Bundle::RootAt(const std::string& file) {
  if (Has(file)) return true;
  const auto holds = [&](const std::string& path) { return path.ends_with("/" + file); };
  if (std::ranges::count_if(paths_, holds) != 1) return false;
  const std::string& path = *std::ranges::find_if(paths_, holds);
  root_ = path.substr(0, path.size() - file.size());
  return true;
}

bool Bundle::Has(const std::string& path) const {
  return std::ranges::find(paths_, root_ + path) != paths_.end();
}

std::string Bundle::NameOf(const std::string& path) const {
  return absl::StrCat(source_->file, source_->file.ends_with('/') ? "" : "/", root_, path);
}

absl::StatusOr<std::string> Bundle::ReadText(const std::string& path) const {
  const auto refuse = [&](const char* why) {
    return absl::InvalidArgumentError(absl::StrCat(NameOf(path), ": ", why));
  };
  // Only what was listed is read, so an id that is made into a path cannot lead elsewhere.
  const auto listed = std::ranges::find(paths_, root_ + path);
  if (listed == paths_.end()) return refuse("the file is missing");
  if (zip_ == nullptr) return source_->read(NameOf(path));

  const auto index = static_cast<zip_uint64_t>(listed - paths_.begin());
  zip_stat_t entry;
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen_index(zip_.get(), index, 0), zip_fclose);
  if (file == nullptr || zip_stat_index(zip_.get(), index, 0, &entry) != 0) {
    return refuse(zip_strerror(zip_.get()));
  }
  Checkpoint(entry.size);
  // Asking for one byte more reaches the checksum, and finds out an entry that lies of its size.
  std::string text(entry.size + 1, '\0');
  const zip_int64_t size = zip_fread(file.get(), text.data(), text.size());
  if (size < 0 || zip_fread(file.get(), &text.back(), 1) < 0) {
    return refuse(zip_file_strerror(file.get()));
  }
  if (static_cast<zip_uint64_t>(size) != entry.size) {
    return refuse("its size is not what the zip declares");
  }
  text.pop_back();
  return text;
}

Json Bundle::Read(const std::string& path) {
  const absl::StatusOr<std::string> text = ReadText(path);
  if (status().ok()) read_status_ = text.status();
  return documents_.emplace_back(
      Json::Parse(text.ok() ? std::string_view(*text) : "null", NameOf(path)));
}

Json Bundle::ReadIfPresent(const std::string& path) {
  return Has(path) ? Read(path) : documents_.emplace_back(Json::Parse("null", NameOf(path)));
}

Json Bundle::Peek(const std::string& path) const {
  return Json::Parse(ReadText(path).value_or("null"), NameOf(path));
}

absl::Status Bundle::status() const {
  absl::Status first = read_status_;
  for (const Json& document : documents_) first.Update(document.status());
  return first;
}

}  // namespace jerboa::indoor
