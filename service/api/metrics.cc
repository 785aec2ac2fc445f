#include "service/api/metrics.h"

#include <algorithm>

namespace jerboa {

void Histogram::Observe(Clock::duration duration) {
  const double seconds = std::chrono::duration<double>(duration).count();
  const auto bound = std::ranges::find_if(kBoundsInSeconds, [&](double b) { return seconds <= b; });
  buckets_[bound - kBoundsInSeconds.begin()].fetch_add(1, std::memory_order_relaxed);
  nanoseconds_.fetch_add(std::chrono::nanoseconds(duration).count(), std::memory_order_relaxed);
}

void Histogram::AddTo(Totals& totals) const {
  for (size_t i = 0; i < buckets_.size(); ++i) {
    const uint64_t count = buckets_[i].load(std::memory_order_relaxed);
    totals.buckets[i] += count;
    totals.count += count;
  }
  totals.seconds += static_cast<double>(nanoseconds_.load(std::memory_order_relaxed)) / 1e9;
}

Metrics::Metrics(size_t workers) : stripes_(std::min<size_t>(workers, 16)) {}

void Metrics::CountCall(Method method, absl::StatusCode code, Clock::duration duration) {
  calls_[static_cast<size_t>(method)].at(static_cast<size_t>(code)).Observe(duration);
}

void Metrics::CountQuery(size_t worker, Method method, int outcome, Clock::duration duration,
                         uint64_t expanded) {
  Stripe& stripe = stripes_[worker % stripes_.size()];
  stripe.queries[static_cast<size_t>(method)][outcome].Observe(duration);
  stripe.expanded.fetch_add(expanded, std::memory_order_relaxed);
}

void Metrics::CountPath(size_t worker, int solver, Clock::duration duration) {
  stripes_[worker % stripes_.size()].paths.at(solver).Observe(duration);
}

Histogram::Totals Metrics::Calls(Method method, absl::StatusCode code) const {
  Histogram::Totals totals;
  calls_[static_cast<size_t>(method)][static_cast<size_t>(code)].AddTo(totals);
  return totals;
}

Histogram::Totals Metrics::Queries(Method method, int outcome) const {
  Histogram::Totals totals;
  for (const Stripe& stripe : stripes_) {
    stripe.queries[static_cast<size_t>(method)][outcome].AddTo(totals);
  }
  return totals;
}

Histogram::Totals Metrics::Paths(int solver) const {
  Histogram::Totals totals;
  for (const Stripe& stripe : stripes_) stripe.paths[solver].AddTo(totals);
  return totals;
}

uint64_t Metrics::queries() const {
  Histogram::Totals totals;
  for (const Stripe& stripe : stripes_) {
    for (const auto& by_outcome : stripe.queries) {
      for (const Histogram& histogram : by_outcome) histogram.AddTo(totals);
    }
  }
  return totals.count;
}

uint64_t Metrics::expanded() const {
  uint64_t total = 0;
  for (const Stripe& stripe : stripes_) total += stripe.expanded;
  return total;
}

}  // namespace jerboa
