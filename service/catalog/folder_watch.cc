#include "service/catalog/folder_watch.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/threads.h"

namespace jerboa {
namespace {

// Each kind of polling rests this many times as long as it took.
constexpr int kRestRatio = 200;

constexpr uint32_t kWatchedEvents =
    IN_MODIFY | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF;

}  // namespace

FolderWatch::FolderWatch() : inotify_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

FolderWatch::~FolderWatch() {
  if (inotify_ >= 0) close(inotify_);
}

bool FolderWatch::TakeEvents() const {
  std::array<char, 4096> events;
  bool any = false;
  while (read(inotify_, events.data(), events.size()) > 0) any = true;
  return any;
}

void FolderWatch::BeginLook() {
  look_began_ = ThreadTime();
  TakeEvents();
  for (auto& [path, stamp] : stamps_) stamp = Stamp(path);
}

void FolderWatch::EndLook(const std::set<std::string>& paths) {
  std::set<int> watches;
  Dependencies stamps;
  unwatched_ = false;
  for (const std::string& path : paths) {
    const int watch = inotify_add_watch(inotify_, path.c_str(), kWatchedEvents);
    unwatched_ |= watch < 0 ? errno != ENOENT && errno != EACCES : !watches_.contains(watch);
    if (watch >= 0) watches.insert(watch);
    stamps[path] = stamps_[path];
  }
  for (const int watch : watches_) {
    if (!watches.contains(watch)) inotify_rm_watch(inotify_, watch);
  }
  watches_ = std::move(watches);
  stamps_ = std::move(stamps);
  next_look_ = Clock::now() + kRestRatio * (ThreadTime() - look_began_);
}

bool FolderWatch::WantsLook() {
  if (unwatched_ || TakeEvents() || Clock::now() >= next_look_) return true;
  if (Clock::now() < next_stamping_) return false;
  const auto began = ThreadTime();
  const bool changed = std::ranges::any_of(
      stamps_, [](const auto& each) { return Stamp(each.first) != each.second; });
  next_stamping_ = Clock::now() + kRestRatio * (ThreadTime() - began);
  return changed;
}

}  // namespace jerboa
