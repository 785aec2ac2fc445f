#include "service/catalog/index_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <new>
#include <random>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/checkpoint.h"
#include "base/files.h"
#include "base/status_macros.h"

namespace jerboa {
namespace {

constexpr char kIndexSuffix[] = ".jerboa-index";
constexpr char kLeaseSuffix[] = ".jerboa-lease";
constexpr char kDraftSuffix[] = ".jerboa-draft";
constexpr std::chrono::hours kDraftTime(1);
constexpr int64_t kMaxLeaseBytes = 256 << 20;
constexpr size_t kNameDigits = 16;  // Each of our names begins with so many, in hexadecimal.

// What comes before the bytes of the index, in the processor's order.
struct IndexFileHead {
  uint64_t magic = 0x7865646e4942524a;  // "JRBIndex"
  uint64_t layout = 1;                  // Of this head; the index has a mark of its own.
  uint64_t name_hash = 0;               // Gives away a file that was made for another name.
  uint64_t bytes = 0;
  uint64_t checksum = 0;
};

uint64_t ChecksumOf(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

// Another release may read the same files as another map, and during an upgrade both are served.
std::string IndexFileName(const std::string& version) {
  return absl::StrCat(version, "-", JERBOA_VERSION, kIndexSuffix);
}

std::string RandomFileName(const char* suffix) {
  std::random_device random;
  return absl::StrCat(absl::Hex(uint64_t{random()} << 32 | random(), absl::kZeroPad16), suffix);
}

bool IsCacheFileName(std::string_view name, std::string_view suffix) {
  return name.size() >= kNameDigits + suffix.size() && name.ends_with(suffix) &&
         std::ranges::all_of(name.substr(0, kNameDigits), absl::ascii_isxdigit);
}

// Moves all of `bytes` by `call`, which is read or write, a step between checkpoints.
template <class Byte, class Call>
absl::Status MoveBytes(Call call, int file, Byte* bytes, size_t count, const std::string& path) {
  constexpr size_t kStepBytes = 4 << 20;
  for (size_t done = 0; done < count;) {
    Checkpoint();
    const ssize_t moved = call(file, bytes + done, std::min(count - done, kStepBytes));
    if (moved < 0 && errno != EINTR) return FileError(path, errno);
    if (moved == 0) return absl::DataLossError("it is cut short");
    if (moved > 0) done += moved;
  }
  return absl::OkStatus();
}

// DATA_LOSS if the file is at fault. The head is checked before any memory is taken.
absl::StatusOr<std::string> ReadIndexFile(const std::filesystem::path& path) {
  // Opening a named pipe would otherwise wait for a writer.
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return FileError(path, errno);
  const absl::Cleanup closer = [file] { close(file); };
  struct stat facts{};
  if (fstat(file, &facts) != 0) return FileError(path, errno);
  IndexFileHead head;
  JERBOA_RETURN_IF_ERROR(MoveBytes(read, file, reinterpret_cast<char*>(&head), sizeof(head), path));
  if (head.magic != IndexFileHead().magic || head.layout != IndexFileHead().layout) {
    return absl::DataLossError("it is not an index of this release");
  }
  if (head.name_hash != ChecksumOf(path.filename().native())) {
    return absl::DataLossError("it is the index of another map or release");
  }
  if (head.bytes != facts.st_size - sizeof(head)) {
    return absl::DataLossError("it is cut short, or too long");
  }
  Checkpoint(head.bytes);
  std::string saved(head.bytes, '\0');
  JERBOA_RETURN_IF_ERROR(MoveBytes(read, file, saved.data(), saved.size(), path));
  if (ChecksumOf(saved) != head.checksum) return absl::DataLossError("its checksum is wrong");
  return saved;
}

}  // namespace

IndexCache::IndexCache(std::filesystem::path folder, Warn warn)
    : folder_(std::move(folder)), warn_(std::move(warn)), lease_(RandomFileName(kLeaseSuffix)) {}

std::optional<std::string> IndexCache::Read(const std::string& version) {
  absl::StatusOr<std::string> saved = ReadIndexFile(folder_ / IndexFileName(version));
  if (absl::IsDataLoss(saved.status())) {
    Discard(version, std::string(saved.status().message()));
  } else if (!absl::IsNotFound(saved.status())) {
    Report(reads_fail_, saved.status());
  }
  return saved.ok() ? std::optional(*std::move(saved)) : std::nullopt;
}

void IndexCache::Discard(const std::string& version, const std::string& why) {
  const std::string path = folder_ / IndexFileName(version);
  unlink(path.c_str());
  warn_(absl::StrCat(path, ": ", why, "; the index is built anew"));
}

void IndexCache::Save(const std::string& version, const World& world) {
  const auto save = [&]() -> absl::Status {
    try {
      Checkpoint(world.IndexBytes());
      JERBOA_ASSIGN_OR_RETURN(const std::string saved, world.SaveIndex());
      const std::string name = IndexFileName(version);
      const IndexFileHead head{
          .name_hash = ChecksumOf(name), .bytes = saved.size(), .checksum = ChecksumOf(saved)};
      return Write(name, {reinterpret_cast<const char*>(&head), sizeof(head)}, saved);
    } catch (const std::bad_alloc&) {
      return absl::ResourceExhaustedError("the system has no more memory");
    }
  };
  const absl::Status status = Supervised([](size_t) { return absl::OkStatus(); }, save);
  if (absl::IsUnimplemented(status) || absl::IsCancelled(status) || absl::IsAborted(status)) return;
  Report(saves_fail_, status);
}

absl::Status IndexCache::Write(const std::string& name, std::string_view head,
                               std::string_view body) const {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) return FileError(folder_, error.value());
  const std::string draft = folder_ / RandomFileName(kDraftSuffix);
  const std::string path = folder_ / name;
  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return FileError(path, errno);
  const absl::Cleanup tidy = [&] {
    close(file);
    unlink(draft.c_str());
  };
  for (const std::string_view part : {head, body}) {
    JERBOA_RETURN_IF_ERROR(MoveBytes(write, file, part.data(), part.size(), path));
  }
  if (fdatasync(file) != 0 || rename(draft.c_str(), path.c_str()) != 0)
    return FileError(path, errno);
  return absl::OkStatus();
}

void IndexCache::Report(std::atomic<bool>& failing, const absl::Status& status) const {
  if (failing.exchange(!status.ok()) || status.ok()) return;
  warn_(absl::StrCat("the index cache is passed over: ", status.message()));
}

void IndexCache::Tend(const std::set<std::string>& versions) {
  namespace fs = std::filesystem;
  std::set<std::string> claimed;
  std::string list;
  for (const std::string& version : versions) {
    absl::StrAppend(&list, *claimed.insert(IndexFileName(version)).first, "\n");
  }
  // On a full disk this fails, and there is all the more reason to go on.
  const absl::Status leased = Write(lease_, "", list);
  Report(leases_fail_, leased);
  // By the file system's clock, which another machine's may not agree with.
  std::error_code error;
  fs::file_time_type now = fs::last_write_time(folder_ / lease_, error);
  if (error || !leased.ok()) now = fs::file_time_type::clock::now();

  const auto is_older = [&](const fs::path& path, auto age) {
    std::error_code gone;
    const fs::file_time_type written = fs::last_write_time(path, gone);
    return !gone && now - written > age;
  };
  std::vector<fs::path> indexes;
  bool claims_known = true;
  for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const fs::path& path = entry->path();
    const std::string name = path.filename();
    if (std::error_code gone; entry->is_symlink(gone) || !entry->is_regular_file(gone)) continue;
    const bool is_lease = IsCacheFileName(name, kLeaseSuffix) && name != lease_;
    if (IsCacheFileName(name, kIndexSuffix)) {
      indexes.push_back(path);
    } else if (is_lease ? is_older(path, kLeaseTime)
                        : IsCacheFileName(name, kDraftSuffix) && is_older(path, kDraftTime)) {
      unlink(path.c_str());
    } else if (is_lease) {
      const absl::StatusOr<std::string> names = ReadFile(path, kMaxLeaseBytes);
      claims_known &= names.ok();
      if (!names.ok()) continue;
      for (const absl::string_view line : absl::StrSplit(*names, '\n')) claimed.emplace(line);
    }
  }
  if (error || !claims_known) return;
  for (const fs::path& path : indexes) {
    if (!claimed.contains(path.filename()) && is_older(path, kGraceTime)) unlink(path.c_str());
  }
}

}  // namespace jerboa
