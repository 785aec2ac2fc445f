#include "loadtest/swarm/report.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace jerboa::swarm {
namespace {

double Percent(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

std::string Spread(const Timings& times) {
  return absl::StrFormat("p50 %.1f ms, p99 %.1f ms, max %.1f ms", times.Quantile(0.5),
                         times.Quantile(0.99), times.Quantile(1));
}

// Those that there were: "found", "unreachable"...
std::map<std::string, uint64_t> OutcomesByName(const Report& report) {
  std::map<std::string, uint64_t> counts;
  for (int outcome = 0; outcome < v1::Outcome_ARRAYSIZE; ++outcome) {
    const std::string& name = v1::Outcome_Name(outcome);
    if (report.outcomes[outcome] > 0)
      counts[absl::AsciiStrToLower(name.substr(name.find('_') + 1))] = report.outcomes[outcome];
  }
  return counts;
}

}  // namespace

Counts& Counts::operator+=(const Counts& other) {
  for (const auto count :
       {&ClientStats::queries, &ClientStats::batches, &ClientStats::retried_queries,
        &ClientStats::superseded_queries, &ClientStats::instance_resends})
    client.*count += other.client.*count;
  for (const auto count :
       {&Counts::on_time, &Counts::errors, &Counts::long_paths, &Counts::flow_fields,
        &Counts::flights, &Counts::surrounds, &Counts::routes, &Counts::warps,
        &Counts::wall_violations, &Counts::paths_checked, &Counts::bad_paths, &Counts::stuck,
        &Counts::doors, &Counts::door_moves, &Counts::map_reloads})
    this->*count += other.*count;
  for (size_t i = 0; i < outcomes.size(); ++i) outcomes[i] += other.outcomes[i];
  latencies.Add(other.latencies);
  if (first_error.empty()) first_error = other.first_error;
  return *this;
}

void Timings::Add(const Timings& other) {
  for (const auto& [microseconds, count] : other.counts_) counts_[microseconds] += count;
  total_ += other.total_;
}

void Timings::Add(std::chrono::microseconds time) {
  int64_t unit = 1;
  while (time.count() >= 1000 * unit) unit *= 10;
  ++counts_[(time.count() + unit - 1) / unit * unit];
  ++total_;
}

double Timings::Quantile(double share) const {
  const auto rank = static_cast<uint64_t>(std::ceil(share * static_cast<double>(total_)));
  uint64_t seen = 0;
  for (const auto& [microseconds, count] : counts_) {
    seen += count;
    if (seen >= rank) return static_cast<double>(microseconds) / 1000;
  }
  return 0;
}

std::string ToText(const Report& report) {
  std::string text;
  const auto line = [&](const char* label, const std::string& value) {
    absl::StrAppendFormat(&text, "%-10s%s\n", label, value);
  };
  line("world",
       absl::StrFormat("%d NPCs (%d monsters) on %d map(s) of %s, for %d ticks on %d thread(s)",
                       report.npcs, report.monsters, report.maps, absl::Utf8SafeCEscape(report.map),
                       report.ticks, report.threads));
  line("tick", Spread(report.tick_times));
  line("latency", Spread(report.latencies));
  line("queries", absl::StrFormat("%d in %d batches; %.2f%% answered by the next tick; %d retries",
                                  report.client.queries, report.client.batches,
                                  Percent(report.on_time, report.client.queries),
                                  report.client.retried_queries));
  line("outcomes",
       absl::StrFormat("%s; %d paths over %d cells; %d flow fields",
                       absl::StrJoin(OutcomesByName(report), ", ", absl::PairFormatter(" ")),
                       report.long_paths, kLongPath, report.flow_fields));
  line("tactics", absl::StrFormat("%d flights, %d surrounds, %d routes, %d warps taken",
                                  report.flights, report.surrounds, report.routes, report.warps));
  line("errors", report.errors == 0 ? "0"
                                    : absl::StrFormat("%d; the first: %s", report.errors,
                                                      absl::Utf8SafeCEscape(report.first_error)));
  line("walls", absl::StrFormat("%d times an NPC was in one; %d of %d paths crossed one",
                                report.wall_violations, report.bad_paths, report.paths_checked));
  line("stuck",
       absl::StrFormat("%d NPCs (%.2f%%)", report.stuck, Percent(report.stuck, report.npcs)));
  line("doors",
       absl::StrFormat("%d, moved %d times; %s at the end", report.doors, report.door_moves,
                       report.doors_intact ? "intact" : "NOT CONFIRMED"));
  line("server", absl::StrFormat("map reloads %d, instance resends %d", report.map_reloads,
                                 report.client.instance_resends));
  return text;
}

std::string ToJson(const Report& report) {
  const nlohmann::ordered_json json = {
      {"map", report.map},
      {"maps", report.maps},
      {"npcs", report.npcs},
      {"monsters", report.monsters},
      {"threads", report.threads},
      {"ticks", report.ticks},
      {"tick_p50_ms", report.tick_times.Quantile(0.5)},
      {"tick_p99_ms", report.tick_times.Quantile(0.99)},
      {"tick_max_ms", report.tick_times.Quantile(1)},
      {"queries", report.client.queries},
      {"batches", report.client.batches},
      {"retries", report.client.retried_queries},
      {"superseded", report.client.superseded_queries},
      {"latency_p50_ms", report.latencies.Quantile(0.5)},
      {"latency_p99_ms", report.latencies.Quantile(0.99)},
      {"latency_max_ms", report.latencies.Quantile(1)},
      {"next_tick_percent", Percent(report.on_time, report.client.queries)},
      {"outcomes", OutcomesByName(report)},
      {"long_paths", report.long_paths},
      {"flow_fields", report.flow_fields},
      {"flights", report.flights},
      {"surrounds", report.surrounds},
      {"routes", report.routes},
      {"warps", report.warps},
      {"errors", report.errors},
      {"first_error", report.first_error},
      {"wall_violations", report.wall_violations},
      {"paths_checked", report.paths_checked},
      {"bad_paths", report.bad_paths},
      {"stuck", report.stuck},
      {"stuck_percent", Percent(report.stuck, report.npcs)},
      {"doors", report.doors},
      {"door_moves", report.door_moves},
      {"doors_intact", report.doors_intact},
      {"map_reloads", report.map_reloads},
      {"instance_resends", report.client.instance_resends},
      {"trail_hash", absl::StrFormat("%016x", report.trail_hash)}};
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

}  // namespace jerboa::swarm
