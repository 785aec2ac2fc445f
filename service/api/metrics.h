#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "service/api/method.h"
#include "service/pool/turn.h"
#include "solvers/path_query.h"

namespace jerboa {

// Durations counted in fixed buckets, with no lock.
class Histogram {
 public:
  static constexpr std::array kBoundsInSeconds = {1e-5, 2.5e-5, 5e-5, 1e-4, 2.5e-4, 5e-4,
                                                  1e-3, 2.5e-3, 5e-3, 0.01, 0.025,  0.05,
                                                  0.1,  0.25,   1.0,  5.0};

  struct Totals {
    // Not cumulative; the last is for what is above every bound.
    std::array<uint64_t, kBoundsInSeconds.size() + 1> buckets{};
    uint64_t count = 0;
    double seconds = 0;
  };

  void Observe(Clock::duration duration);
  void AddTo(Totals& totals) const;

 private:
  std::array<std::atomic<uint64_t>, kBoundsInSeconds.size() + 1> buckets_{};
  std::atomic<uint64_t> nanoseconds_ = 0;
};

// The server's counters. Every label comes from an enum, so no caller can add a series. Any thread
// may call any method.
class Metrics {
 public:
  static constexpr size_t kCodes = static_cast<size_t>(absl::StatusCode::kUnauthenticated) + 1;

  // How a query ended: the number of an Outcome, or one of these.
  static constexpr int kNoOutcome = 0;  // It was answered, and its kind has no outcome.
  static constexpr int kErrorOutcome = 8;
  static constexpr size_t kOutcomes = kErrorOutcome + 1;

  // What answered a FindPath: the number of a Solver, or this.
  static constexpr int kFromCache = static_cast<int>(Solver::kAnyAngle) + 1;
  static constexpr size_t kSolvers = kFromCache + 1;

  explicit Metrics(size_t workers);

  void CountCall(Method method, absl::StatusCode code, Clock::duration duration);
  void CountQuery(size_t worker, Method method, int outcome, Clock::duration duration,
                  uint64_t expanded);
  void CountPath(size_t worker, int solver, Clock::duration duration);

  Histogram::Totals Calls(Method method, absl::StatusCode code) const;
  Histogram::Totals Queries(Method method, int outcome) const;
  Histogram::Totals Paths(int solver) const;
  uint64_t queries() const;
  uint64_t expanded() const;

  std::atomic<uint64_t> rejected = 0;  // Calls refused for overload.
  std::atomic<uint64_t> dropped = 0;   // Queries whose caller had gone.
  std::atomic<uint64_t> expired_instances = 0;
  std::atomic<size_t> streams = 0;

 private:
  // Workers write to their own stripe, as far as there are enough.
  struct alignas(64) Stripe {
    std::array<std::array<Histogram, kOutcomes>, kQueryMethods> queries;
    std::array<Histogram, kSolvers> paths;
    std::atomic<uint64_t> expanded = 0;
  };

  std::array<std::array<Histogram, kCodes>, kMethods> calls_;
  std::vector<Stripe> stripes_;
};

}  // namespace jerboa
