#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "tests/eventually.h"
#include "tests/files.h"

namespace jerboa {

// A child process, which is killed on destruction, or if the thread that started it dies.
class Process {
 public:
  // A program with no slash is looked for in PATH. `environment` adds NAME=value pairs to ours.
  explicit Process(std::vector<std::string> arguments, std::vector<std::string> environment = {});
  ~Process();

  pid_t pid() const { return pid_; }
  bool running();

  // Each gives the exit code, or 128 plus the signal that ended it.
  int Wait();
  int Stop(int signal);

  // What it has written so far.
  std::string output() const { return ReadWhole(files_.path() / "out"); }
  std::string errors() const { return ReadWhole(files_.path() / "err"); }

  // A number from /proc/PID/status, such as "Threads", or "VmRSS" in kilobytes.
  long Status(const std::string& field) const;

 private:
  void Reap(int flags);

  TempFolder files_;
  pid_t pid_ = 0;
  std::optional<int> exit_code_;
};

}  // namespace jerboa
