#include "service/catalog/folder_scan.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/files.h"
#include "base/json_reader.h"
#include "maps/formats/formats.h"
#include "service/catalog/folder_change.h"

namespace jerboa {

namespace fs = std::filesystem;

namespace {

uint64_t StampOf(const std::string& path, struct stat& facts) {
  // A link that leads nowhere differs from no link.
  if (stat(path.c_str(), &facts) != 0 && lstat(path.c_str(), &facts) != 0) return kNoFile;
  // The time of the last change of status gives away a copy that keeps size and mtime.
  return absl::HashOf(facts.st_ino, facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec,
                      facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec);
}

}  // namespace

uint64_t Stamp(const std::string& path) {
  struct stat facts{};
  return StampOf(path, facts);
}

uint64_t Fingerprint(const std::string& path) {
  struct stat facts{};
  const uint64_t stamp = StampOf(path, facts);
  if (!S_ISDIR(facts.st_mode)) return stamp;
  std::string text;
  for (const std::string& file : ListFiles(path).value_or(std::vector<std::string>())) {
    absl::StrAppend(&text, file, "/", Fingerprint(absl::StrCat(path, "/", file)), "/");
  }
  return absl::HashOf(text);
}

Dependencies Refreshed(Dependencies dependencies) {
  for (auto& [path, fingerprint] : dependencies) fingerprint = Fingerprint(path);
  return dependencies;
}

absl::StatusOr<std::string> ChooseFile(std::vector<std::string> files) {
  const auto format_of = [](const std::string& file) { return &FormatOf(file); };
  const Format* const earliest = format_of(std::ranges::min(files, {}, format_of));
  std::erase_if(files, [&](const std::string& file) {
    return format_of(file)->yields && format_of(file) != earliest;
  });
  if (files.size() == 1) return files[0];
  if (files.size() == 2) {
    for (const int baked : {0, 1}) {
      const std::string_view source = FormatOf(files[baked]).baked_from;
      if (!source.empty() && source == MapExtension(files[1 - baked])) return files[baked];
    }
  }
  return absl::InvalidArgumentError(absl::StrCat(
      absl::StrJoin(files, " and "), " are maps of one name; remove or rename all but one"));
}

FolderContent FolderScanner::Scan() {
  last_verdicts_ = std::exchange(verdicts_, {});
  FolderContent content;
  Visit(root_, "", content);
  for (auto& [name, files] : content.maps) std::ranges::sort(files);
  return content;
}

void FolderScanner::Visit(const fs::path& folder, const std::string& prefix,
                          FolderContent& content) {
  std::error_code error;
  const fs::path resolved = fs::canonical(folder, error);
  if (std::ranges::count(ancestors_, resolved) > 0) return;
  ancestors_.push_back(resolved);
  content.folders_and_links.insert(folder);
  bool changing = false;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    const std::string& path = entry->path().native();
    std::error_code dangling;
    if (entry->is_symlink(dangling)) content.folders_and_links.insert(path);
    if (name.starts_with('.')) {
      changing |= name.starts_with(FolderChange::kFilePrefix);
    } else if (!entry->is_directory(dangling)) {
      const Format& format = FormatOf(name);
      if (format.extension.empty() || (format.is_map != nullptr && !IsJsonMap(path))) continue;
      content.maps[prefix + MapStem(name)].push_back(path);
    } else if (IsVenueFolder(path)) {
      content.maps[prefix + name].push_back(path);
      content.folders_and_links.insert(path);
    } else {
      Visit(entry->path(), absl::StrCat(prefix, name, "/"), content);
    }
  }
  ancestors_.pop_back();
  if (changing) content.changing.push_back(folder);
  // A volume's lost+found, for one, is not ours to read.
  const bool private_subfolder = error == std::errc::permission_denied && !prefix.empty();
  if (error && !private_subfolder) content.status.Update(FileError(folder, error.value()));
}

bool FolderScanner::IsJsonMap(const std::string& path) {
  JsonVerdict verdict = last_verdicts_[path];
  if (const uint64_t fingerprint = Fingerprint(path); fingerprint != verdict.fingerprint) {
    verdict.fingerprint = fingerprint;
    const std::string text = ReadFile(path, max_file_bytes_).value_or("");
    // A map that is half written is still that map.
    verdict.is_map =
        FormatOf(path).is_map(text) || (verdict.is_map && !Json::Parse(text, "").status().ok());
  }
  verdicts_[path] = verdict;
  return verdict.is_map;
}

}  // namespace jerboa
