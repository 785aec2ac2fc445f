// Fuzzes the file that `jerboa serve --config` reads. No server is started.

#include <array>
#include <sstream>

#include "cli/serve_flags.h"
#include "tests/files.h"
#include "tests/fuzz/fuzz.h"

namespace jerboa {
namespace {

void DefineReadFlags(Command& command) {
  auto& flags = command.Make<ServeFlags>();
  DefineServeFlags(command, flags);
  command.OnRun([&flags] {
    const ServiceOptions& service = flags.options.service;
    const double drain = flags.options.rpc.drain_seconds;
    const bool sound = service.workers <= 1024 && flags.options.rpc.io_threads <= 256 &&
                       service.max_queue >= 1 && service.max_batch >= 1 &&
                       service.catalog.limits.max_cells >= 1 && drain >= 0 && drain <= 3600 &&
                       flags.index_seconds >= 0 && flags.index_seconds <= 1e6 &&
                       service.max_reply_bytes <= 1 << 30 && flags.max_file_bytes <= 1 << 30;
    return sound ? absl::OkStatus() : absl::InternalError("a flag is out of its range");
  });
}

const Subcommand kReadFlags("flags", "Reads the flags of serve", DefineReadFlags);

void FuzzConfig(const std::string& text) {
  static const TempFolder folder;
  std::array<std::string, 4> words = {"jerboa", "flags", "--config", folder.path() / "jerboa.conf"};
  WriteWhole(words.back(), text);
  std::array argv = {words[0].data(), words[1].data(), words[2].data(), words[3].data()};
  std::ostringstream said;
  std::streambuf* const errors = std::cerr.rdbuf(said.rdbuf());
  std::streambuf* const output = std::cout.rdbuf(said.rdbuf());
  const int code = RunCommandLine(argv.size(), argv.data());
  std::cerr.rdbuf(errors);
  std::cout.rdbuf(output);
  Require(code == 0 || code == 2, said.str());
  RequireFairRefusal(code == 0 ? absl::OkStatus() : absl::InvalidArgumentError(said.str()));
}

}  // namespace
}  // namespace jerboa

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  jerboa::FuzzConfig(std::string(reinterpret_cast<const char*>(data), size));
  return 0;
}
