#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"

// How a subcommand declares itself. CLI11 does the parsing, behind this header because its own is
// slow to compile. A subcommand is one file, listed in CMakeLists.txt:
//
//   void DefineGreet(Command& command) {
//     auto& flags = command.Make<GreetFlags>();
//     command.Add("name", flags.name, "Whom to greet").Required();
//     command.Add("--times", flags.times, "How often").Range(1, 10);
//     command.OnRun([&flags] { return Greet(flags); });
//   }
//   const Subcommand kGreet("greet", "Say hello", DefineGreet);

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace jerboa {

// A handle to a flag or a positional argument.
class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option Required();
  Option OneOf(const std::vector<std::string>& choices);
  Option Range(double min, double max);
  Option Label(const std::string& label);    // What --help calls the value, such as "HOST:PORT".
  Option Group(const std::string& heading);  // Where --help lists it.
  Option Commas();                           // A list that may also be given as a,b,c.
  Option Needs(Option other);
  Option Excludes(Option other);
  Option Environment(const std::string& variable);  // Read if the flag is not given.

  // Whether the user set it. For use while the command runs.
  bool given() const;

 private:
  CLI::Option* option_;
};

class Command {
 public:
  explicit Command(CLI::App& app) : app_(app) {}

  // A T that lives until the command has run.
  template <class T>
  T& Make() {
    return *static_cast<T*>(state_.emplace_back(std::make_shared<T>()).get());
  }

  // A name with dashes in front is a flag, and one without is positional. What `value` holds now is
  // the default. A bool takes no value, and a vector takes one each time its flag is repeated.
  Option Add(const std::string& name, bool& value, const std::string& help);
  Option Add(const std::string& name, int& value, const std::string& help);
  Option Add(const std::string& name, int64_t& value, const std::string& help);
  Option Add(const std::string& name, uint64_t& value, const std::string& help);
  Option Add(const std::string& name, double& value, const std::string& help);
  Option Add(const std::string& name, std::string& value, const std::string& help);
  Option Add(const std::string& name, std::vector<std::string>& value, const std::string& help);
  // A size such as 4096, 64KB or 2GiB. Units are powers of 1024.
  Option AddBytes(const std::string& name, uint64_t& value, const std::string& help);

  // Text for the end of --help, such as examples.
  void Footer(const std::string& text);

  // Lets every flag also come from the environment (--max-maps from JERBOA_MAX_MAPS) or from
  // `name = value` lines in the file given to --config, in that order of precedence.
  void AllowEnvironmentAndFile();

  // An error is printed to standard error, and makes the exit code 1. Bad usage makes it 2.
  void OnRun(std::function<absl::Status()> run) { run_ = std::move(run); }

 private:
  friend int RunCommandLine(int argc, char** argv);

  CLI::App& app_;
  std::vector<std::shared_ptr<void>> state_;
  std::function<absl::Status()> run_;
  bool from_environment_ = false;
};

// A constant of this type at namespace scope adds a subcommand. `name` is one word, or two for a
// member of a group, such as "maps bake". A group itself has no `define`.
struct Subcommand {
  Subcommand(const char* name, const char* summary, void (*define)(Command&) = nullptr);
};

// An error in how a subcommand was called, which it finds itself.
absl::Status UsageError(const std::string& message);

// Runs the subcommand that the arguments name, and gives the exit code.
int RunCommandLine(int argc, char** argv);

}  // namespace jerboa
