#include "loadtest/swarm/report.h"

#include <cmath>
#include <nlohmann/json.hpp>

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

}  // namespace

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
  line("zone", absl::StrFormat("%d NPCs on %s (%dx%d) for %d ticks", report.npcs,
                               absl::Utf8SafeCEscape(report.map), report.width, report.height,
                               report.ticks));
  line("tick", Spread(report.tick_times));
  line("latency", Spread(report.latencies));
  line("queries", absl::StrFormat("%d in %d batches; %.2f%% answered by the next tick; %d retries",
                                  report.client.queries, report.client.batches,
                                  Percent(report.on_time, report.client.queries),
                                  report.client.retried_queries));
  line("outcomes", absl::StrFormat("%s; %d paths over %d cells; %d flow fields",
                                   absl::StrJoin(report.outcomes, ", ", absl::PairFormatter(" ")),
                                   report.long_paths, kLongPath, report.flow_fields));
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
      {"npcs", report.npcs},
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
      {"outcomes", report.outcomes},
      {"long_paths", report.long_paths},
      {"flow_fields", report.flow_fields},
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
