#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "solvers/world.h"

// Every 30 seconds each replica writes a lease, which lists the files of the versions that it
// serves, and removes those over two minutes old that are in nobody's. Only files whose names begin
// with 16 hexadecimal digits and end in .jerboa-index, .jerboa-lease or .jerboa-draft are ever
// removed.

namespace jerboa {

// A folder of saved indexes, by map version and release, which several processes may share. No
// fault of the folder or of a file is an error: it is told to `warn`, and the index is built.
//
// Any thread may call it, but only one at a time Tend. Read and Save pass checkpoints.
class IndexCache {
 public:
  // A replica's claim on its files lasts this long after its last Tend.
  static constexpr std::chrono::hours kLeaseTime{24};
  // A file this new may not have been claimed yet. Tend must be called more often.
  static constexpr std::chrono::minutes kGraceTime{2};

  using Warn = std::function<void(const std::string& message)>;

  IndexCache(std::filesystem::path folder, Warn warn);

  // What World::SaveIndex gave for this version, if its file is there and whole.
  std::optional<std::string> Read(const std::string& version);

  // Removes a file that is of no use, and warns of it.
  void Discard(const std::string& version, const std::string& why);

  // Others see either the whole file or none.
  void Save(const std::string& version, const World& world);

  // Claims the files of `versions`, and no others, for this replica. Then removes those that nobody
  // claims, and what crashed writers left.
  void Tend(const std::set<std::string>& versions);

 private:
  absl::Status Write(const std::string& name, std::string_view head, std::string_view body) const;
  // Warns of the first failure of a run of them.
  void Report(std::atomic<bool>& failing, const absl::Status& status) const;

  const std::filesystem::path folder_;
  const Warn warn_;
  const std::string lease_;  // The name of the file that lists this replica's claims.
  std::atomic<bool> reads_fail_ = false;
  std::atomic<bool> saves_fail_ = false;
  std::atomic<bool> leases_fail_ = false;
};

}  // namespace jerboa
