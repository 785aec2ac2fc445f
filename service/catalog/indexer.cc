#include "service/catalog/indexer.h"

#include <ctime>
#include <new>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/threads.h"

namespace jerboa {
namespace {

absl::Status TryBuild(const World& world, const IndexBudget& budget) try {
  // What ends the build is its result, and not that of the load which it may be a part of.
  return Supervised([](size_t) { return absl::OkStatus(); },
                    [&] { return world.BuildIndex(budget); });
} catch (const std::bad_alloc&) {
  return absl::ResourceExhaustedError("the system has no more memory");
}

}  // namespace

IndexResult Indexer::Build(const ServedMap& map, const std::function<bool()>& abandoned) {
  constexpr size_t kSmallMapBytes = 1 << 20;
  bool& building = map.world->Bytes() < kSmallMapBytes ? building_small_ : building_large_;
  std::unique_lock lock(mutex_);
  while (!turn_over_.wait_for(lock, std::chrono::milliseconds(10), [&] { return !building; })) {
    lock.unlock();
    if (!AskSupervisors().ok())
      return {.state = IndexState::kWaiting, .wants_memory = true, .ended = true};
    lock.lock();
  }
  if (abandoned()) return {.state = IndexState::kWaiting};
  std::erase_if(built_, [&](const Built& built) {
    return built.world.expired() || built.serial == map.world->serial();
  });
  size_t room = max_bytes_;
  for (const Built& built : built_) {
    if (built.name != map.name) room -= std::min(room, built.bytes);
  }
  building = true;
  lock.unlock();
  const absl::Cleanup end_turn = [&] {
    lock.lock();
    building = false;
    turn_over_.notify_all();
    // A build that fails keeps the parts that fitted.
    built_.push_back({map.name, map.world, map.world->serial(), map.world->IndexBytes()});
  };
  return BuildWithin(room, *map.world, abandoned);
}

IndexResult Indexer::BuildWithin(size_t room, const World& world,
                                 const std::function<bool()>& abandoned) const {
  const auto start = ThreadTime();
  // By the wall clock, a busy server would fail builds that did little work.
  const TimeAllowance allowance(max_time_);
  absl::Status ended;  // By whoever supervises this thread.
  absl::Status status = TryBuild(world, {room, [&] {
                                           ended.Update(AskSupervisors());
                                           return !ended.ok() || abandoned() || allowance.IsSpent();
                                         }});
  if (!status.ok() && !ended.ok()) status = ended;
  IndexResult result{.state = IndexState::kOverBudget,
                     .ended = !ended.ok() || IsShortOfMemory(status),
                     .seconds = std::chrono::duration<double>(ThreadTime() - start).count()};
  if (status.ok()) {
    result.state = IndexState::kReady;
  } else if (absl::IsUnimplemented(status)) {
    result.state = IndexState::kNone;
  } else if (abandoned()) {
    result.state = IndexState::kWaiting;
  } else if (absl::IsCancelled(status)) {
    result.note =
        absl::StrCat("not built within the time budget of ", max_time_.count() / 1e3, " s");
  } else {
    result.wants_memory = room < max_bytes_ || result.ended;
    result.note = absl::StrCat("not built with ", room, " of the memory budget's ", max_bytes_,
                               " bytes left: ", status.message());
  }
  return result;
}

}  // namespace jerboa
