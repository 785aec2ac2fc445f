#include "loadtest/bench/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <thread>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace jerboa {
namespace {

// Linux starts a child's peak memory at its parent's, which would credit the command with our maps.
// So a small shell forks it and exits, and we adopt the orphan, which begins only once its shell is
// gone and cannot reap it. Gives the shell's id, which is also that of a new process group.
absl::StatusOr<pid_t> SpawnAsOrphan(const std::vector<std::string>& command,
                                    const std::string& folder, const std::string& log) {
  if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) return absl::ErrnoToStatus(errno, "prctl");
  std::vector<std::string> words = {"sh", "-c",
                                    R"({ while kill -0 $$ 2>&-; do :; done; exec "$@"; } &)", "sh"};
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t shell = 0;
  const int error =
      posix_spawn(&shell, "/bin/sh", &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return absl::ErrnoToStatus(error, "cannot start /bin/sh");
  return shell;
}

}  // namespace

absl::StatusOr<ProcessUsage> RunProcess(const std::vector<std::string>& command,
                                        const std::string& folder, const std::string& log,
                                        const std::function<absl::Status(double seconds)>& watch) {
  using Seconds = std::chrono::duration<double>;
  auto began = std::chrono::steady_clock::now();
  JERBOA_ASSIGN_OR_RETURN(const pid_t shell, SpawnAsOrphan(command, folder, log));
  ProcessUsage result;
  absl::Status status;
  while (true) {
    int how = 0;
    rusage usage = {};
    const pid_t ended = wait4(-shell, &how, WNOHANG, &usage);
    if (ended < 0) break;
    const double seconds = Seconds(std::chrono::steady_clock::now() - began).count();
    result.milliseconds = seconds * 1e3;
    if (ended == 0) {
      status.Update(watch(seconds));
      if (!status.ok()) kill(-shell, SIGKILL);
      std::this_thread::sleep_for(Seconds(std::clamp(seconds / 50, 0.001, 0.05)));
    } else if (ended == shell) {
      began = std::chrono::steady_clock::now();
    } else {
      result.peak_bytes = std::max(result.peak_bytes, int64_t{usage.ru_maxrss} * 1024);
      if (how == 0) continue;
      status.Update(absl::UnknownError(WIFEXITED(how)
                                           ? absl::StrCat("exited with code ", WEXITSTATUS(how))
                                           : absl::StrCat("ended by signal ", WTERMSIG(how))));
    }
  }
  JERBOA_RETURN_IF_ERROR(status);
  return result;
}

}  // namespace jerboa
