#pragma once

#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "solvers/avoid.h"

namespace jerboa {

inline constexpr size_t kMaxCrowds = 4096;

// The crowds of one batch. Once they are added, any thread may find them.
class Crowds {
 public:
  // Takes a serialized Crowd, and fails only if it is none. What is wrong with its content is kept
  // for the queries that name it.
  absl::Status Add(std::string_view message);

  // Null for an empty id. It is valid until the next Add.
  absl::StatusOr<const Crowd*> Find(const std::string& id) const;

 private:
  absl::flat_hash_map<std::string, absl::StatusOr<Crowd>> by_id_;
};

}  // namespace jerboa
