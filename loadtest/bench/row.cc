#include "loadtest/bench/row.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "absl/strings/str_format.h"
#include "solvers/world.h"

namespace jerboa {
namespace {

std::string FaultOf(const Sample& sample, bool exact) {
  if (!sample.fault.empty()) return sample.fault;
  const Trip& trip = *sample.trip;
  const double expected = trip.length.value_or(0);
  if (!sample.solved && !trip.length) return trip.reachable ? "no path; expected one" : "";
  if (!sample.solved) return absl::StrFormat("no path; expected %g", expected);
  const double excess = sample.length - expected;
  const bool fits =
      !trip.tolerance || (excess >= -*trip.tolerance && (!exact || excess <= *trip.tolerance));
  if (trip.reachable && fits) return "";
  return absl::StrFormat("length %.9g; expected %.9g", sample.length, expected);
}

// Sorts `values`, which must not be empty.
double P99(std::vector<double>& values) {
  std::ranges::sort(values);
  return values[(values.size() * 99 + 99) / 100 - 1];
}

// Whether the row is of one of our exact solvers that need no index.
bool IsPlainSearch(const BenchRow& row) {
  using enum Solver;
  return !row.peer &&
         std::ranges::none_of(std::array{kAuto, kBfs, kGreedy, kIndex, kHpa},
                              [&](Solver other) { return row.solver == NameOf(other); });
}

class GeometricMean {
 public:
  void Add(std::optional<double> value) {
    if (!value || *value <= 0) return;
    log_sum_ += std::log(*value);
    ++count_;
  }

  std::optional<double> value() const {
    return count_ > 0 ? std::optional(std::exp(log_sum_ / count_)) : std::nullopt;
  }

 private:
  double log_sum_ = 0;
  int count_ = 0;
};

BenchRow SummaryOf(const std::vector<const BenchRow*>& rows) {
  const auto mean_of = [&](auto field) {
    GeometricMean mean;
    for (const BenchRow* row : rows) mean.Add(row->*field);
    return mean.value();
  };
  const BenchRow& first = *rows.front();
  BenchRow all = {.variant = first.variant,
                  .workload = first.workload,
                  .solver = first.solver,
                  .peer = first.peer,
                  .summary = true,
                  .maps = static_cast<int>(rows.size()),
                  .threads = first.threads};
  for (const auto field :
       {&BenchRow::mean_us, &BenchRow::p99_us, &BenchRow::first_20_steps_us, &BenchRow::mean_length,
        &BenchRow::preprocess_ms, &BenchRow::mean_expanded, &BenchRow::queries_per_second}) {
    all.*field = mean_of(field).value_or(0);
  }
  for (const auto field :
       {&BenchRow::suboptimality, &BenchRow::p99_suboptimality, &BenchRow::bake_ms,
        &BenchRow::instance_bytes, &BenchRow::speedup_over_best_peer, &BenchRow::speedup_over_astar,
        &BenchRow::speedup_over_one_thread, &BenchRow::speedup_over_best_search,
        &BenchRow::times_plain, &BenchRow::bytes_per_free_cell}) {
    all.*field = mean_of(field);
  }
  for (const auto field :
       {&BenchRow::map_bytes, &BenchRow::workspace_bytes, &BenchRow::peak_process_bytes}) {
    all.*field = std::llround(mean_of(field).value_or(0));
  }
  all.worst_suboptimality.reset();
  for (const BenchRow* row : rows) {
    all.queries += row->queries;
    all.solved += row->solved;
    all.wrong += row->wrong;
    all.total_ms += row->total_ms;
    all.worst_us = std::max(all.worst_us, row->worst_us);
    all.worst_suboptimality = std::max(all.worst_suboptimality, row->worst_suboptimality);
    if (const auto speedup = row->speedup_over_best_peer) {
      all.least_speedup_over_best_peer =
          std::min(*speedup, all.least_speedup_over_best_peer.value_or(*speedup));
    }
  }
  return all;
}

}  // namespace

BenchRow Tally(const std::vector<Sample>& samples, bool exact) {
  BenchRow row = {.queries = std::ssize(samples)};
  if (samples.empty()) return row;
  std::vector<double> times;
  std::vector<double> ratios;
  for (const Sample& sample : samples) {
    const Trip& trip = *sample.trip;
    times.push_back(sample.nanoseconds / 1e3);
    row.total_ms += sample.nanoseconds / 1e6;
    row.first_20_steps_us += sample.first_20_steps_nanoseconds / 1e3;
    row.mean_expanded += static_cast<double>(sample.expanded);
    if (const std::string fault = FaultOf(sample, exact); !fault.empty() && row.wrong++ == 0) {
      row.first_wrong = trip.name + ": " + fault;
    }
    if (!sample.solved) continue;
    ++row.solved;
    row.mean_length += sample.length;
    if (!trip.length) continue;
    const bool over = *trip.length > 0 && sample.length > *trip.length + trip.tolerance.value_or(0);
    ratios.push_back(over ? sample.length / *trip.length : 1);
  }
  row.mean_us = row.total_ms * 1e3 / row.queries;
  row.p99_us = P99(times);
  row.worst_us = times.back();
  row.first_20_steps_us /= row.queries;
  row.mean_expanded /= row.queries;
  row.mean_length /= std::max<int64_t>(row.solved, 1);
  if (!ratios.empty()) {
    row.suboptimality = std::accumulate(ratios.begin(), ratios.end(), 0.0) / ratios.size();
    row.p99_suboptimality = P99(ratios);
    row.worst_suboptimality = ratios.back();
  } else if (row.solved > 0) {
    row.suboptimality = row.p99_suboptimality = row.worst_suboptimality = std::nullopt;
  }
  return row;
}

void KeepBest(BenchRow pass, BenchRow& best) {
  const double rate = std::max(pass.queries_per_second, best.queries_per_second);
  if (best.queries == 0 || pass.total_ms < best.total_ms) std::swap(pass, best);
  best.queries_per_second = rate;
  if (pass.wrong > best.wrong) {
    best.wrong = pass.wrong;
    best.first_wrong = std::move(pass.first_wrong);
  }
}

void CompareRows(std::vector<BenchRow>& rows) {
  const auto measured = [](const BenchRow& row) { return row.error.empty() && row.mean_us > 0; };
  for (BenchRow& row : rows) {
    for (const BenchRow& other : rows) {
      if (!measured(row) || !measured(other) || other.threads != 1) continue;
      const double speedup = other.mean_us / row.mean_us;
      if (row.threads != 1) {
        if (other.peer || other.solver != row.solver) continue;
        row.speedup_over_one_thread = row.queries_per_second / other.queries_per_second;
      } else if (other.peer && other.wrong == 0) {
        row.speedup_over_best_peer =
            std::min(speedup, row.speedup_over_best_peer.value_or(speedup));
      } else if (!other.peer && other.solver == NameOf(Solver::kAStar)) {
        row.speedup_over_astar = speedup;
      }
      if (row.threads == 1 && row.solver == NameOf(Solver::kAuto) && IsPlainSearch(other)) {
        row.speedup_over_best_search =
            std::min(speedup, row.speedup_over_best_search.value_or(speedup));
      }
    }
  }
}

std::vector<BenchRow> SummariseRows(const std::vector<BenchRow>& rows) {
  std::vector<std::vector<const BenchRow*>> groups;
  for (const BenchRow& row : rows) {
    auto group = std::ranges::find_if(groups, [&](const auto& members) {
      const BenchRow& first = *members.front();
      return first.Contender() == row.Contender() && first.peer == row.peer &&
             first.threads == row.threads && first.variant == row.variant;
    });
    if (group == groups.end()) group = groups.emplace(groups.end());
    group->push_back(&row);
  }
  std::vector<BenchRow> summaries;
  for (auto& group : groups) {
    std::erase_if(group, [](const BenchRow* row) { return !row->error.empty(); });
    if (!group.empty()) summaries.push_back(SummaryOf(group));
  }
  return summaries;
}

}  // namespace jerboa
