#include "maps/formats/moving_ai/scenario.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "base/status_macros.h"
#include "base/text_lines.h"

namespace jerboa {
namespace {

// Half a unit of the last digit. Files drop trailing zeros, so "12" is taken to be as exact as the
// coarsest that are published, with two decimals, or six significant digits.
double RoundingOf(absl::string_view digits, double length) {
  const size_t point = digits.find('.');
  const size_t decimals = point == absl::string_view::npos ? 0 : digits.size() - point - 1;
  const double sixth_digit = std::pow(10, std::floor(std::log10(std::max(length, 1.0))) - 5);
  const double last_digit = std::pow(10, -static_cast<double>(std::max<size_t>(decimals, 2)));
  // Publishers summed their lengths in single precision, or with a rounded root of two.
  return std::max(last_digit, sixth_digit) / 2 + length * 1e-6;
}

absl::Status AppendScenarioQuery(const TextLines& lines, Scenario& scenario) {
  // The map's name may have spaces in it, so the numbers are counted from the end.
  const auto words = lines.Words(100);
  if (words.size() < 9) {
    return lines.Error(
        "expected bucket, map, width, height, start x and y, goal x and y and length, not ",
        Excerpt(lines.line()));
  }
  std::array<int32_t, 7> numbers = {};
  for (size_t i = 0; i < numbers.size(); ++i) {
    const absl::string_view word = words[i == 0 ? 0 : words.size() - 8 + i];
    if (!absl::SimpleAtoi(word, &numbers[i]) || numbers[i] < 0) {
      return lines.Error(Excerpt(word), " is not a whole number of 0 or more");
    }
  }
  const auto [bucket, width, height, start_x, start_y, goal_x, goal_y] = numbers;
  double length = 0;
  if (!absl::SimpleAtod(words.back(), &length) || !std::isfinite(length) || length < 0) {
    return lines.Error(Excerpt(words.back()), " is not a length, such as 12.5");
  }
  if (!scenario.queries.empty() && (width != scenario.width || height != scenario.height)) {
    return lines.Error("this query is for a ", width, "x", height, " map and those before it for ",
                       scenario.width, "x", scenario.height);
  }
  if (std::max(start_x, goal_x) >= width || std::max(start_y, goal_y) >= height) {
    return lines.Error("the start or goal lies outside the ", width, "x", height, " map");
  }
  scenario.width = width;
  scenario.height = height;
  scenario.queries.push_back(
      {bucket, {start_x, start_y}, {goal_x, goal_y}, length, RoundingOf(words.back(), length)});
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Scenario> ParseScenario(std::string_view text, const std::string& name) {
  TextLines lines({text.data(), text.size()}, name);
  Scenario scenario;
  while (lines.Next()) {
    if (scenario.queries.empty() && absl::StartsWithIgnoreCase(lines.line(), "version")) {
      double version = 0;
      if (absl::SimpleAtod(lines.Words(2).back(), &version) && version == 1) continue;
      return lines.Error("only \"version 1\" can be read, not ", Excerpt(lines.line()));
    }
    JERBOA_RETURN_IF_ERROR(AppendScenarioQuery(lines, scenario));
  }
  if (scenario.queries.empty()) return lines.Error("the file has no queries");
  return scenario;
}

}  // namespace jerboa
