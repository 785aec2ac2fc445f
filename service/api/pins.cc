#include "service/api/pins.h"

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/state/quoted.h"

namespace jerboa {
namespace {

constexpr absl::string_view kResendPayload = "jerboa/resend-instance";

absl::Status MarkedForResend(absl::Status status) {
  status.SetPayload(kResendPayload, absl::Cord());
  return status;
}

}  // namespace

absl::StatusOr<const ServedMap*> Pins::FindMap(std::string_view name) const {
  if (const ServedMap* map = snapshot_->Find(name)) return map;
  if (name.empty()) return absl::InvalidArgumentError("map is missing");
  return absl::NotFoundError(absl::StrCat("no map named ", Quoted(name)));
}

absl::StatusOr<Target> Pins::Find(std::string_view map_name, std::string_view instance,
                                  uint64_t min_revision, bool is_use) {
  JERBOA_ASSIGN_OR_RETURN(const ServedMap* map, FindMap(map_name));
  if (instance.empty()) {
    if (min_revision > 0) return absl::InvalidArgumentError("min_revision needs an instance");
    return Target{map, map->world.get(), 0};
  }
  std::unique_lock lock(mutex_);
  const auto [entry, fresh] = pinned_.try_emplace({map, std::string(instance)});
  if (fresh) {
    const auto used = is_use ? std::chrono::steady_clock::now() : InstanceStore::TimePoint();
    entry->second = instances_.Find(*map, instance, used);
  }
  lock.unlock();

  const absl::StatusOr<InstanceView>& view = entry->second;
  if (!view.ok()) return MarkedForResend(view.status());
  if (view->revision < min_revision) {
    return MarkedForResend(absl::FailedPreconditionError(
        absl::StrCat("instance ", Quoted(instance), " is at revision ", view->revision,
                     ", behind min_revision ", min_revision)));
  }
  return Target{map, view->world.get(), view->revision};
}

std::vector<std::string> Pins::InstancesOf(std::string_view map, size_t limit) {
  std::vector<std::string> names;
  for (InstanceFacts& facts : instances_.List(map, limit)) names.push_back(std::move(facts.name));
  return names;
}

bool NeedsInstanceResent(const absl::Status& status) {
  return status.GetPayload(kResendPayload).has_value();
}

}  // namespace jerboa
