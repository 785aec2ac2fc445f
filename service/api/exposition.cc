#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <limits>

#include "service/api/handlers.h"
#include "service/telemetry/allocator.h"

namespace jerboa {
namespace {

using prometheus::MetricType;

class MetricsPage {
 public:
  using Labels = std::vector<prometheus::ClientMetric::Label>;

  // Begins a family, to which the samples that follow belong.
  MetricsPage& Family(MetricType type, const char* name, const char* help) {
    families_.push_back({std::string("jerboa_") + name, help, type, {}});
    return *this;
  }
  MetricsPage& Counter(const char* name, const char* help) {
    return Family(MetricType::Counter, name, help);
  }
  MetricsPage& Gauge(const char* name, const char* help) {
    return Family(MetricType::Gauge, name, help);
  }

  MetricsPage& Add(uint64_t value, Labels labels = {}) {
    prometheus::ClientMetric& sample = families_.back().metric.emplace_back();
    sample.label = std::move(labels);
    sample.counter.value = sample.gauge.value = static_cast<double>(value);
    return *this;
  }

  void Add(const Histogram::Totals& totals, Labels labels) {
    auto& histogram = Add(0, std::move(labels)).families_.back().metric.back().histogram;
    histogram.sample_sum = totals.seconds;
    for (size_t i = 0; i < totals.buckets.size(); ++i) {
      histogram.sample_count += totals.buckets[i];
      histogram.bucket.push_back(
          {histogram.sample_count, i < Histogram::kBoundsInSeconds.size()
                                       ? Histogram::kBoundsInSeconds[i]
                                       : std::numeric_limits<double>::infinity()});
    }
  }

  std::string Text() const { return prometheus::TextSerializer().Serialize(families_); }

 private:
  std::vector<prometheus::MetricFamily> families_;
};

// Of the many pairs of labels, only those that have happened are listed.
void AddDurations(const Metrics& metrics, MetricsPage& page) {
  page.Family(MetricType::Histogram, "call_duration_seconds",
              "From a call's arrival to its reply. Each batch of a stream is a call.");
  for (size_t m = 0; m < kMethods; ++m) {
    for (size_t c = 0; c < Metrics::kCodes; ++c) {
      const auto method = static_cast<Method>(m);
      const auto code = static_cast<absl::StatusCode>(c);
      if (const Histogram::Totals totals = metrics.Calls(method, code); totals.count > 0) {
        page.Add(totals, {{"call", NameOf(method)}, {"code", absl::StatusCodeToString(code)}});
      }
    }
  }
  static constexpr std::array<const char*, Metrics::kOutcomes> kOutcomeLabels = {
      "answered",      "found",        "partial",       "unreachable", "limit_reached",
      "start_blocked", "goal_blocked", "out_of_bounds", "error"};
  page.Family(MetricType::Histogram, "query_duration_seconds",
              "A worker's time on one query, alone or in a batch.");
  for (size_t m = 0; m < kQueryMethods; ++m) {
    for (size_t o = 0; o < Metrics::kOutcomes; ++o) {
      const auto method = static_cast<Method>(m);
      const Histogram::Totals totals = metrics.Queries(method, static_cast<int>(o));
      if (totals.count > 0) {
        page.Add(totals, {{"call", NameOf(method)}, {"outcome", kOutcomeLabels[o]}});
      }
    }
  }
  // A family of its own: one more label above would split the series that alerts are written for.
  page.Family(MetricType::Histogram, "path_duration_seconds",
              "A worker's time on one FindPath that was answered, by the solver that ran.");
  for (int solver = 0; solver <= Metrics::kFromCache; ++solver) {
    if (const Histogram::Totals totals = metrics.Paths(solver); totals.count > 0) {
      const bool cached = solver == Metrics::kFromCache;
      page.Add(totals, {{"solver", cached ? "cache" : NameOf(static_cast<Solver>(solver))}});
    }
  }
}

}  // namespace

std::string Exposition(const Backend& backend) {
  const Metrics& metrics = backend.metrics;
  const CatalogStats catalog = backend.catalog->Stats();
  const CacheStats paths = backend.paths.Stats();
  const CacheStats flow_fields = backend.flow_fields.Stats();
  const AllocatorStats allocator = ReadAllocatorStats();

  MetricsPage page;
  page.Gauge("build_info", "The server's version.").Add(1, {{"version", JERBOA_VERSION}});
  AddDurations(metrics, page);
  page.Counter("expanded_nodes_total", "Nodes expanded by searches.").Add(metrics.expanded());
  page.Counter("rejected_calls_total", "Calls refused for overload.").Add(metrics.rejected);
  page.Counter("dropped_queries_total", "Queries given up because the caller had gone.")
      .Add(metrics.dropped);
  page.Gauge("workers", "Threads that search.").Add(backend.workers.workers());
  page.Gauge("queue_depth", "Calls waiting for a worker.").Add(backend.workers.waiting());
  page.Gauge("streams", "Open streams.").Add(metrics.streams);
  page.Gauge("maps", "Maps being served.").Add(catalog.maps);
  page.Gauge("broken_maps", "Maps whose files do not load.").Add(catalog.broken_maps);
  page.Counter("reloads_total", "Changes to the maps, those at the start included.")
      .Add(catalog.loads, {{"result", "loaded"}})
      .Add(catalog.failed_loads, {{"result", "failed"}})
      .Add(catalog.removals, {{"result", "removed"}});
  page.Counter("index_builds_total", "Route indexes built.").Add(catalog.index_builds);
  page.Counter("index_cache_lookups_total", "Indexes restored from --index-cache, and not.")
      .Add(catalog.index_cache_hits, {{"result", "hit"}})
      .Add(catalog.index_cache_misses, {{"result", "miss"}});
  page.Gauge("instances", "Instances held.").Add(backend.instances.size());
  page.Counter("expired_instances_total", "Instances deleted for being idle.")
      .Add(metrics.expired_instances);
  page.Counter("cache_lookups_total", "Look-ups in the caches of answers.")
      .Add(paths.hits, {{"cache", "path"}, {"result", "hit"}})
      .Add(paths.misses, {{"cache", "path"}, {"result", "miss"}})
      .Add(flow_fields.hits, {{"cache", "flow"}, {"result", "hit"}})
      .Add(flow_fields.misses, {{"cache", "flow"}, {"result", "miss"}});
  page.Gauge("memory_bytes", "Memory held by each part of the server.")
      .Add(catalog.map_bytes, {{"part", "maps"}})
      .Add(catalog.index_bytes, {{"part", "indexes"}})
      .Add(backend.instances.Bytes(), {{"part", "instances"}})
      .Add(backend.workers.WorkspaceBytes(), {{"part", "workspaces"}})
      .Add(paths.bytes, {{"part", "path_cache"}})
      .Add(flow_fields.bytes, {{"part", "flow_cache"}})
      .Add(backend.buffers.used(), {{"part", "buffers"}});
  page.Gauge("allocated_bytes", "All memory in use.").Add(allocator.allocated_bytes);
  page.Gauge("resident_bytes", "Memory that the allocator holds.").Add(allocator.resident_bytes);
  return page.Text();
}

}  // namespace jerboa
