#include "cli/command.h"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <iostream>
#include <map>
#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace jerboa {
namespace {

constexpr int kUsageExitCode = 2;
constexpr absl::string_view kUsagePayload = "jerboa/usage";

struct Registration {
  std::string summary;
  void (*define)(Command&) = nullptr;
};

// By full name, such as "jerboa maps list".
std::map<std::string, Registration>& Registry() {
  static std::map<std::string, Registration> registry = {
      {"jerboa", {"Jerboa finds paths for game servers, on grids, navmeshes, graphs and venues."}}};
  return registry;
}

// Makes `app` list the subcommands of a group, none of which was chosen.
void DescribeGroup(const std::string& group, CLI::App& app) {
  for (const auto& [name, registration] : Registry()) {
    if (name.starts_with(group + " ") && name.rfind(' ') == group.size()) {
      app.add_subcommand(name.substr(group.size() + 1), registration.summary);
    }
  }
  app.set_version_flag("--version", "jerboa " JERBOA_VERSION);
  app.footer(absl::StrCat("Run `", group, " SUBCOMMAND --help` for its options."));
}

// Appends to `reversed`, which CLI11 reads from its end, so that typed flags come later and win.
// CLI11's own reading of the environment would rank it below the file.
void AddFlagsFromEnvironment(const CLI::App& app, std::vector<std::string>& reversed) {
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_lnames().empty() || option == app.get_help_ptr()) continue;
    const std::string& flag = option->get_lnames().front();
    const std::string variable =
        "JERBOA_" + absl::AsciiStrToUpper(absl::StrReplaceAll(flag, {{"-", "_"}}));
    const char* value = std::getenv(variable.c_str());
    if (value != nullptr && *value != '\0')
      reversed.push_back(absl::StrCat("--", flag, "=", value));
  }
}

template <class T>
CLI::Option* AddValue(CLI::App& app, const std::string& name, T& value, const std::string& help) {
  CLI::Option* option = app.add_option(name, value, help);
  if (name.starts_with('-')) option->take_last();
  if (value != T{}) option->capture_default_str();
  return option;
}

// CLI11 would read -1 as the largest unsigned number.
std::string RefuseSign(const std::string& text) {
  return text.find('-') == std::string::npos ? "" : text + " is negative";
}

// Reads a --config file as an editor may have saved it.
class FlagFile : public CLI::ConfigTOML {
 public:
  explicit FlagFile(const CLI::App& app) : app_(app) {}

  std::vector<CLI::ConfigItem> from_config(std::istream& input) const override {
    const std::string text(std::istreambuf_iterator<char>(input), {});
    std::istringstream unmarked(std::string(absl::StripPrefix(text, "\xEF\xBB\xBF")));
    std::vector<CLI::ConfigItem> entries = ConfigBase::from_config(unmarked);
    for (CLI::ConfigItem& item : entries) {
      item.name = absl::StrReplaceAll(absl::StripPrefix(item.name, "--"), {{"_", "-"}});
      if (!item.parents.empty()) throw CLI::ConfigError("--config: the file takes no [sections]");
      const CLI::Option* const flag = app_.get_option_no_throw("--" + item.name);
      if (flag == nullptr) throw CLI::ConfigError("--config: there is no flag called " + item.name);
      if (item.inputs.empty() && flag->get_items_expected_max() <= 1)
        throw CLI::ConfigError("--config: " + item.name + " needs a value, not an empty list");
    }
    // CLI11 reads the first value of a list without looking whether it has one.
    std::erase_if(entries, [](const CLI::ConfigItem& item) { return item.inputs.empty(); });
    return entries;
  }

 private:
  const CLI::App& app_;
};

std::string WithUnit(uint64_t bytes) {
  for (const char* unit : {"", "KB", "MB"}) {
    if (bytes == 0 || bytes % 1024 != 0) return absl::StrCat(bytes, unit);
    bytes /= 1024;
  }
  return absl::StrCat(bytes, "GB");
}

}  // namespace

Option Option::Required() { return Option(option_->required()); }
Option Option::OneOf(const std::vector<std::string>& choices) {
  return Option(option_->type_name(absl::StrJoin(choices, "|"))
                    ->check(CLI::IsMember(choices).description("")));
}
Option Option::Range(double min, double max) {
  return Option(option_->check([min, max](const std::string& text) {
    const double value = std::strtod(text.c_str(), nullptr);
    if (value >= min && value <= max) return std::string();
    return absl::StrFormat("%s is not between %.15g and %.15g", text, min, max);
  }));
}
Option Option::Label(const std::string& label) { return Option(option_->type_name(label)); }
Option Option::Group(const std::string& heading) { return Option(option_->group(heading)); }
Option Option::Commas() { return Option(option_->delimiter(',')); }
Option Option::Needs(Option other) { return Option(option_->needs(other.option_)); }
Option Option::Excludes(Option other) { return Option(option_->excludes(other.option_)); }
Option Option::Environment(const std::string& variable) {
  return Option(option_->envname(variable));
}
bool Option::given() const { return option_->count() > 0; }

Option Command::Add(const std::string& name, bool& value, const std::string& help) {
  return Option(app_.add_flag(name, value, help));
}
Option Command::Add(const std::string& name, int& value, const std::string& help) {
  return Option(AddValue(app_, name, value, help)->type_name("N"));
}
Option Command::Add(const std::string& name, int64_t& value, const std::string& help) {
  return Option(AddValue(app_, name, value, help)->type_name("N"));
}
Option Command::Add(const std::string& name, uint64_t& value, const std::string& help) {
  return Option(AddValue(app_, name, value, help)->type_name("N")->check(RefuseSign));
}
Option Command::Add(const std::string& name, double& value, const std::string& help) {
  return Option(AddValue(app_, name, value, help)->type_name("NUMBER"));
}
Option Command::Add(const std::string& name, std::string& value, const std::string& help) {
  return Option(AddValue(app_, name, value, help));
}
Option Command::Add(const std::string& name, std::vector<std::string>& value,
                    const std::string& help) {
  return Option(app_.add_option(name, value, help)->allow_extra_args(!name.starts_with('-')));
}
Option Command::AddBytes(const std::string& name, uint64_t& value, const std::string& help) {
  return Option(AddValue(app_, name, value, help)
                    ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
                    ->transform(CLI::Validator(RefuseSign, ""))
                    ->type_name("SIZE")
                    ->default_str(WithUnit(value)));
}

void Command::Footer(const std::string& text) { app_.footer(text); }

void Command::AllowEnvironmentAndFile() {
  from_environment_ = true;
  app_.set_config("--config", "",
                  "Read flags from this file of `name = value` lines. Each flag can also be set in "
                  "the environment: --config as JERBOA_CONFIG, and so on")
      ->type_name("FILE")
      ->take_last();
  app_.config_formatter(std::make_shared<FlagFile>(app_));
}

Subcommand::Subcommand(const char* name, const char* summary, void (*define)(Command&)) {
  Registry()[absl::StrCat("jerboa ", name)] = {summary, define};
}

absl::Status UsageError(const std::string& message) {
  absl::Status status = absl::InvalidArgumentError(message);
  status.SetPayload(kUsagePayload, absl::Cord());
  return status;
}

int RunCommandLine(int argc, char** argv) {
  // The chosen subcommand becomes the root of the parse: only there does CLI11 read a --config.
  std::vector<std::string> reversed(std::make_reverse_iterator(argv + argc),
                                    std::make_reverse_iterator(argv + 1));
  // CLI11 takes -5 for a number, but -.5 for a flag.
  for (std::string& word : reversed) {
    if (word.starts_with("-.") && absl::ascii_isdigit(word[2])) word.insert(1, "0");
  }
  std::string name = "jerboa";
  while (!reversed.empty() && Registry().contains(name + " " + reversed.back())) {
    name += " " + reversed.back();
    reversed.pop_back();
  }
  const Registration& chosen = Registry().at(name);
  CLI::App app(chosen.summary, name);
  app.get_formatter()->column_width(34);
  Command command(app);
  if (chosen.define != nullptr) {
    chosen.define(command);
  } else {
    DescribeGroup(name, app);
  }
  if (command.from_environment_) AddFlagsFromEnvironment(app, reversed);
  try {
    app.parse(reversed);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? EXIT_SUCCESS : kUsageExitCode;
  }
  if (!command.run_) {
    std::cerr << app.help();
    return kUsageExitCode;
  }
  const absl::Status status = command.run_();
  if (!status.ok()) std::cerr << name << ": " << status.message() << "\n";
  if (status.GetPayload(kUsagePayload)) return kUsageExitCode;
  return status.ok() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace jerboa
