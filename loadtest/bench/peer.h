#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "loadtest/bench/grid_subject.h"
#include "loadtest/bench/process.h"
#include "loadtest/bench/row.h"
#include "loadtest/bench/scratch.h"

namespace jerboa {

// A built entry of the Grid-based Path Planning Competition.
struct PeerProgram {
  std::string name;
  std::filesystem::path program;  // Absolute.
};

// `path` is the entry's program, or the folder that holds it as `run`.
absl::StatusOr<PeerProgram> FindPeer(const std::string& path);

// A peer at work on one map. It runs in a temporary folder that links to the files of its own, and
// gets a plain copy of the map and of the chosen queries. Both must outlive this object.
class PeerSession {
 public:
  // Has the peer preprocess the map. That, and later each query, may take the options' timeout, or
  // gives DEADLINE_EXCEEDED.
  static absl::StatusOr<PeerSession> Prepare(const PeerProgram& peer, const GridSubject& grid,
                                             const std::vector<Trip>& trips,
                                             const StepProgress& progress);

  // One pass in a new process, timed by the peer's own driver. Fills in all the measures.
  absl::StatusOr<BenchRow> Run(const StepProgress& progress) const;

 private:
  absl::Status Furnish(const std::filesystem::path& home, const GridSubject& grid) const;
  absl::StatusOr<ProcessUsage> Call(const char* flag,
                                    const std::function<absl::Status(double)>& watch) const;

  std::unique_ptr<ScratchFolder> scratch_;
  std::string program_;
  const std::vector<Trip>* trips_ = nullptr;
  double timeout_seconds_ = 0;
  double preprocess_ms_ = 0;
};

}  // namespace jerboa
