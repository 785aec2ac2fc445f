#include "loadtest/bench/report.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

namespace jerboa {
namespace {

// About three significant digits; nothing for an absent value.
std::string Rounded(std::optional<double> value, const char* unit = "") {
  if (!value) return "";
  const int decimals = *value < 0.1 ? 3 : *value < 10 ? 2 : *value < 100 ? 1 : 0;
  return absl::StrFormat("%.*f%s", decimals, *value, unit);
}

std::string Megabytes(int64_t bytes) {
  return bytes > 0 ? Rounded(static_cast<double>(bytes) / 1e6) : "";
}

std::string LabelOf(const BenchRow& row, int maps) {
  std::string label = row.Contender();
  if (row.summary && !row.variant.empty()) label = absl::StrCat(row.variant, ", ", label);
  if (!row.ran.empty() && row.ran != row.solver) absl::StrAppend(&label, " (", row.ran, ")");
  if (row.threads > 1) absl::StrAppend(&label, ", ", row.threads, " threads");
  if (row.summary && row.maps < maps) absl::StrAppend(&label, " (", row.maps, " maps)");
  return label;
}

// Pairs of heading and cell. A column whose cells are all empty is left out.
std::vector<std::pair<const char*, std::string>> CellsOf(const BenchRow& row, bool threaded) {
  return {
      {"solved", absl::StrCat(row.solved, "/", row.queries)},
      {"wrong", absl::StrCat(row.wrong)},
      {"total ms", Rounded(row.total_ms)},
      {"mean us", Rounded(row.mean_us)},
      {"p99 us", Rounded(row.p99_us)},
      {"worst us", Rounded(row.worst_us)},
      {"20 steps us", Rounded(row.first_20_steps_us)},
      {"length", Rounded(row.mean_length)},
      {"subopt", row.suboptimality ? absl::StrFormat("%.4f", *row.suboptimality) : ""},
      {"expanded", row.peer ? "" : Rounded(row.mean_expanded)},
      {"MB", Megabytes(row.peer ? row.peak_process_bytes : row.map_bytes + row.workspace_bytes)},
      {"prep ms", Rounded(row.preprocess_ms)},
      {"bake ms", Rounded(row.bake_ms)},
      {"B/instance", Rounded(row.instance_bytes)},
      {"times plain", Rounded(row.times_plain)},
      {"vs best search", Rounded(row.speedup_over_best_search, "x")},
      {"vs A*", Rounded(row.speedup_over_astar, "x")},
      {"vs best peer", Rounded(row.speedup_over_best_peer, "x")},
      {"at least", Rounded(row.least_speedup_over_best_peer, "x")},
      {"queries/s", threaded && !row.peer ? Rounded(row.queries_per_second) : ""},
      {"vs 1 thread", Rounded(row.speedup_over_one_thread, "x")}};
}

void AppendTable(std::span<const BenchRow> rows, std::string& text) {
  const int maps = std::ranges::max(rows, {}, &BenchRow::maps).maps;
  const bool threaded = std::ranges::max(rows, {}, &BenchRow::threads).threads > 1;
  const std::string title =
      rows.front().summary ? absl::StrCat("geometric mean of ", maps, " maps") : rows.front().map;
  const auto headings = CellsOf({}, threaded);
  size_t label_width = title.size();
  std::vector<size_t> widths(headings.size());
  for (const BenchRow& row : rows) {
    label_width = std::max(label_width, LabelOf(row, maps).size());
    const auto cells = CellsOf(row, threaded);
    for (size_t i = 0; i < cells.size() && row.error.empty(); ++i) {
      const auto& [heading, cell] = cells[i];
      if (!cell.empty()) widths[i] = std::max({widths[i], cell.size(), std::strlen(heading)});
    }
  }
  const auto append_line = [&](const std::string& label, const auto& cell_at) {
    absl::StrAppendFormat(&text, "%-*s", label_width, label);
    for (size_t i = 0; i < widths.size(); ++i) {
      if (widths[i] > 0) absl::StrAppendFormat(&text, "  %*s", widths[i], cell_at(i));
    }
    absl::StripTrailingAsciiWhitespace(&text);
    text += '\n';
  };
  append_line(title, [&](size_t i) { return headings[i].first; });
  for (const BenchRow& row : rows) {
    if (!row.error.empty()) {
      absl::StrAppendFormat(&text, "%-*s  %s\n", label_width, LabelOf(row, maps), row.error);
      continue;
    }
    const auto cells = CellsOf(row, threaded);
    append_line(LabelOf(row, maps), [&](size_t i) { return cells[i].second; });
    if (!row.first_wrong.empty()) absl::StrAppend(&text, "  first wrong: ", row.first_wrong, "\n");
  }
}

nlohmann::ordered_json ObjectOf(const BenchRow& row) {
  nlohmann::ordered_json object;
  const auto put = [&](const char* name, const auto& value, bool wanted = true) {
    if (wanted) object[name] = value;
  };
  const auto measure = [&](const char* name, std::optional<double> value, bool wanted = true) {
    if (wanted && value) object[name] = *value;
    if (wanted && value && !row.error.empty()) object[name] = nullptr;
  };
  put("map", row.map, !row.summary);
  put("maps", row.maps, row.summary);
  put("summary", row.summary);
  put("variant", row.variant, !row.variant.empty());
  put("workload", row.workload);
  put("solver", row.solver);
  put("ran", row.ran, !row.ran.empty());
  put("peer", row.peer);
  put("threads", row.threads);
  put("error", row.error, !row.error.empty());
  put("queries", row.queries);
  put("solved", row.solved);
  put("unsolved", row.queries - row.solved);
  put("wrong", row.wrong);
  put("first_wrong", row.first_wrong, !row.first_wrong.empty());
  measure("total_ms", row.total_ms);
  measure("mean_us", row.mean_us);
  measure("p99_us", row.p99_us);
  measure("worst_us", row.worst_us);
  measure("first_20_steps_us", row.first_20_steps_us);
  measure("mean_length", row.mean_length);
  measure("suboptimality", row.suboptimality);
  measure("p99_suboptimality", row.p99_suboptimality);
  measure("worst_suboptimality", row.worst_suboptimality);
  measure("mean_expanded", row.mean_expanded, !row.peer);
  measure("preprocess_ms", row.preprocess_ms);
  measure("bake_ms", row.bake_ms);
  measure("instance_bytes", row.instance_bytes);
  put("map_bytes", row.map_bytes);
  measure("bytes_per_free_cell", row.bytes_per_free_cell);
  put("workspace_bytes", row.workspace_bytes, !row.peer);
  put("peak_process_bytes", row.peak_process_bytes, row.peer);
  measure("queries_per_second", row.queries_per_second, !row.peer);
  measure("times_plain", row.times_plain);
  measure("speedup_over_best_search", row.speedup_over_best_search);
  measure("speedup_over_astar", row.speedup_over_astar);
  measure("speedup_over_best_peer", row.speedup_over_best_peer);
  measure("least_speedup_over_best_peer", row.least_speedup_over_best_peer);
  measure("speedup_over_one_thread", row.speedup_over_one_thread);
  return object;
}

}  // namespace

std::string BenchTable(const std::vector<BenchRow>& rows) {
  std::string text;
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last =
        std::find_if(first, rows.end(), [&](const BenchRow& row) { return row.map != first->map; });
    if (!text.empty()) text += '\n';
    AppendTable({first, last}, text);
    first = last;
  }
  return text;
}

std::string BenchJson(const std::vector<BenchRow>& rows) {
  auto array = nlohmann::ordered_json::array();
  for (const BenchRow& row : rows) array.push_back(ObjectOf(row));
  return array.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

absl::Status CheckTarget(const std::vector<BenchRow>& rows, const std::string& target) {
  const size_t sign = target.find_first_of("<>");
  const size_t start = target.rfind(':', sign) + 1;
  double bound = 0;
  if (sign == std::string::npos || !absl::SimpleAtod(target.substr(sign + 1), &bound)) {
    return absl::InvalidArgumentError(target + ": a target is like mean_us<100 or index:p99_us<50");
  }
  std::vector<std::string> names = absl::StrSplit(target.substr(0, start), ':', absl::SkipEmpty());
  // One map is its own mean.
  const bool of_means =
      std::erase(names, "mean") > 0 && std::ranges::any_of(rows, &BenchRow::summary);
  const std::string field = target.substr(start, sign - start);
  absl::Status status = absl::NotFoundError(target + ": no row has such a figure");
  for (const BenchRow& row : rows) {
    const bool meant = std::ranges::all_of(names, [&](const std::string& name) {
      return name == row.solver || name == row.workload || name == row.variant;
    });
    const auto figure = ObjectOf(row)[field];
    if (!meant || row.peer || row.summary != of_means || !row.error.empty() || !figure.is_number())
      continue;
    const auto value = figure.get<double>();
    if (!(target[sign] == '<' ? value <= bound : value >= bound)) {
      const std::string where = row.summary
                                    ? absl::StrCat("the mean of ", row.maps, " maps",
                                                   row.variant.empty() ? "" : "+", row.variant)
                                    : row.map;
      return absl::OutOfRangeError(
          absl::StrCat(row.Contender(), " on ", where, " missed ", target, " with ", value));
    }
    status = absl::OkStatus();
  }
  return status;
}

}  // namespace jerboa
