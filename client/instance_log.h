#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "client/client.h"

namespace jerboa {

// One call of the game's to SetInstance, UpdateInstance or DeleteInstance.
struct InstanceChange {
  enum class Kind { kSet, kUpdate, kDelete };

  Kind kind;
  InstanceName name;
  uint64_t revision = 0;  // The same for all of an instance's changes between two flushes.
  std::vector<std::string> remove;
  std::vector<v1::Patch> add;
  InstanceOptions options;
};

// An instance's patches as the game wants them, and the steps by which a server can catch up.
class InstanceLog {
 public:
  void Apply(InstanceChange change);

  uint64_t revision() const { return revision_; }
  uint64_t set_revision() const { return set_revision_; }
  bool deleted() const { return deleted_; }
  const std::string& route() const { return options_.route; }

  // Neither fills in the names.
  v1::SetInstanceRequest Whole() const;
  // The step after revision `held`, unless it is too old to have been kept. Forgets it, and every
  // step before it.
  std::optional<v1::UpdateInstanceRequest> TakeStepAfter(uint64_t held);

 private:
  // Patches in the order that they lie, each id once.
  class Stack {
   public:
    void Put(v1::Patch patch);
    void Remove(const std::string& id);
    void CopyTo(google::protobuf::RepeatedPtrField<v1::Patch>& out) const;

   private:
    uint64_t top_ = 0;
    std::map<uint64_t, v1::Patch> by_height_;
    absl::flat_hash_map<std::string, uint64_t> heights_;
  };

  struct Step {
    uint64_t revision;
    std::vector<std::string> remove;
    Stack add;
  };

  uint64_t revision_ = 0;
  uint64_t set_revision_ = 0;  // That of the last SetInstance, to which no step leads.
  bool deleted_ = false;
  InstanceOptions options_;
  Stack patches_;
  std::vector<Step> steps_;
};

}  // namespace jerboa
