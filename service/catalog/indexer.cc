#include "service/catalog/indexer.h"

#include <ctime>
#include <new>

#include "absl/strings/str_cat.h"

namespace jerboa {
namespace {

// A busy server starves the builder, so time on the wall would fail builds that did little work.
std::chrono::nanoseconds ThreadTime() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

absl::Status TryBuild(const World& world, const IndexBudget& budget) try {
  return world.BuildIndex(budget);
} catch (const std::bad_alloc&) {
  return absl::ResourceExhaustedError("the system has no more memory");
}

}  // namespace

IndexResult Indexer::Build(const ServedMap& map, const std::function<bool()>& abandoned) {
  const std::lock_guard lock(mutex_);
  if (abandoned()) return {.state = IndexState::kWaiting};
  std::erase_if(built_, [&](const Built& built) {
    return built.world.expired() || built.world.lock() == map.world;
  });
  size_t room = max_bytes_;
  for (const Built& built : built_) {
    if (built.name != map.name) room -= std::min(room, built.bytes);
  }

  const auto start = ThreadTime();
  const absl::Status status = TryBuild(
      *map.world, {room, [&] { return abandoned() || ThreadTime() - start >= max_time_; }});
  IndexResult result{.state = IndexState::kOverBudget,
                     .seconds = std::chrono::duration<double>(ThreadTime() - start).count()};
  // A build that fails keeps the parts that fitted.
  built_.push_back({map.name, map.world, map.world->IndexBytes()});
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
    result.wants_memory = room < max_bytes_;
    result.note = absl::StrCat("not built with ", room, " of the memory budget's ", max_bytes_,
                               " bytes left: ", status.message());
  }
  return result;
}

}  // namespace jerboa
