#include "tests/service/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <system_error>
#include <thread>

namespace jerboa {
namespace {

std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Process::Process(std::vector<std::string> arguments, std::vector<std::string> environment) {
  for (char** variable = environ; *variable != nullptr; ++variable) {
    environment.emplace_back(*variable);
  }
  const std::vector<char*> argv = Pointers(arguments);
  const std::vector<char*> envp = Pointers(environment);
  const auto create = [&](const char* name) {
    return open((files_.path() / name).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  };
  const int out = create("out");
  const int err = create("err");
  // Unlike fork, this runs none of the handlers with which gRPC would stop its threads.
  pid_ = _Fork();
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    execvpe(argv[0], argv.data(), envp.data());
    _exit(127);
  }
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), arguments[0]);
  close(out);
  close(err);
}

Process::~Process() { Stop(SIGKILL); }

bool Process::running() {
  Reap(WNOHANG);
  return !exit_code_;
}

int Process::Wait() {
  while (!exit_code_) Reap(0);
  return *exit_code_;
}

int Process::Stop(int signal) {
  if (running()) kill(pid_, signal);
  return Wait();
}

long Process::Status(const std::string& field) const {
  std::ifstream status("/proc/" + std::to_string(pid_) + "/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field + ":")) return std::stol(line.substr(field.size() + 1));
  }
  ADD_FAILURE() << "process " << pid_ << " has no " << field;
  return 0;
}

void Process::Reap(int flags) {
  int status = 0;
  if (!exit_code_ && waitpid(pid_, &status, flags) == pid_) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
}

}  // namespace jerboa
