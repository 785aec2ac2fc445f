#include "tests/service/real_server.h"

#include <algorithm>
#include <csignal>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace jerboa {
namespace {

// The rest of the whole line that holds `prefix`; empty if there is none.
std::string LineAfter(const std::string& text, const std::string& prefix) {
  const size_t start = text.find(prefix);
  const size_t end = text.find('\n', start);
  if (end == std::string::npos) return "";
  return text.substr(start + prefix.size(), end - start - prefix.size());
}

}  // namespace

const char* JerboaProgram() { return JERBOA_PROGRAM; }

RealServer::RealServer(const std::map<std::string, std::string>& files,
                       std::vector<std::string> flags, std::vector<std::string> environment)
    : flags_(std::move(flags)), environment_(std::move(environment)) {
  for (const auto& [name, content] : files) WriteWhole(folder() / name, content);
  Start("127.0.0.1:0");
}

RealServer::~RealServer() {
  if (stopped_) return;
  api_.reset();
  EXPECT_EQ(Stop(SIGTERM), 0) << process_->errors();
}

int RealServer::Stop(int signal) {
  stopped_ = true;
  return process_->Stop(signal);
}

void RealServer::Start(const std::string& address) {
  std::vector<std::string> arguments = {JerboaProgram(), "serve", "--maps", folder()};
  if (std::ranges::count(flags_, "--listen") == 0) {
    arguments.insert(arguments.end(), {"--listen", address});
  }
  arguments.insert(arguments.end(), flags_.begin(), flags_.end());
  process_ = std::make_unique<Process>(arguments, environment_);
  const auto listening = [&] { return LineAfter(process_->output(), "listening on "); };
  const auto settled = [&] { return !listening().empty() || !process_->running(); };
  // Large maps load slowly under a sanitizer.
  for (int tries = 0; tries < 4 && !Eventually(settled);) ++tries;
  if (listening().empty()) {
    throw std::runtime_error("the server did not start: " + process_->errors());
  }
  address_ = absl::StrReplaceAll(listening(), {{"0.0.0.0", "127.0.0.1"}});
  http_address_ = LineAfter(process_->output(), "http on ");
  api_ = std::make_unique<Connection>(address_);
  stopped_ = false;
}

std::string MapFile(const std::string& rows) {
  const std::vector<std::string> lines =
      absl::StrSplit(absl::StrReplaceAll(rows, {{"S", "."}, {"G", "."}}), '/');
  return absl::StrCat("type octile\nheight ", lines.size(), "\nwidth ", lines[0].size(), "\nmap\n",
                      absl::StrJoin(lines, "\n"), "\n");
}

std::string OpenMapFile(int width, int height) {
  return MapFile(absl::StrJoin(std::vector(height, std::string(width, '.')), "/"));
}

}  // namespace jerboa
