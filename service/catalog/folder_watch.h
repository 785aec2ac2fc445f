#pragma once

#include <chrono>
#include <set>
#include <string>

#include "service/catalog/folder_scan.h"

namespace jerboa {

// Tells when a maps folder is worth another look, so that a large one costs next to nothing while
// it stands still. inotify reports this machine's writes at once. What another machine renames,
// makes or removes shows in the folders' own times, and all else is left to an occasional look. Not
// thread-safe.
class FolderWatch {
 public:
  using Clock = std::chrono::steady_clock;

  FolderWatch();
  FolderWatch(const FolderWatch&) = delete;
  ~FolderWatch();

  // Call before a look.
  void BeginLook();

  // Call after it, with the folders and links that bear on the maps.
  void EndLook(const std::set<std::string>& paths);

  bool WantsLook();

 private:
  bool TakeEvents() const;

  const int inotify_;
  std::set<int> watches_;
  bool unwatched_ = true;  // Something was not being watched during the last look.
  Dependencies stamps_;
  std::chrono::nanoseconds look_began_{};  // In this thread's time.
  Clock::time_point next_look_;
  Clock::time_point next_stamping_;
};

}  // namespace jerboa
