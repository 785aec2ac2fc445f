#include "service/api/janitor.h"

#include <pthread.h>

#include <cmath>
#include <utility>

#include "service/telemetry/allocator.h"
#include "service/telemetry/log.h"

namespace jerboa {
namespace {

constexpr Clock::duration kChoreInterval = std::chrono::milliseconds(500);

void LogCatalogEvent(const CatalogEvent& event) {
  const ServedMap& map = event.map;
  const double ms = std::round(event.seconds * 1e4) / 10;
  switch (event.kind) {
    case CatalogEvent::Kind::kLoaded:
      Log(LogLevel::kInfo, "map_loaded",
          {{"map", map.name},
           {"map_version", map.version},
           {"bytes", map.world->Bytes()},
           {"ms", ms}});
      for (const std::string& warning : map.world->info().report.warnings) {
        Log(LogLevel::kWarning, "map_warning", {{"map", map.name}, {"message", warning}});
      }
      return;
    case CatalogEvent::Kind::kFailed:
      return Log(LogLevel::kError, "map_failed", {{"map", map.name}, {"message", event.message}});
    case CatalogEvent::Kind::kRemoved:
      return Log(LogLevel::kInfo, "map_removed", {{"map", map.name}});
    case CatalogEvent::Kind::kIndexed:
    case CatalogEvent::Kind::kIndexRestored:
      return Log(LogLevel::kInfo,
                 event.kind == CatalogEvent::Kind::kIndexed ? "index_built" : "index_restored",
                 {{"map", map.name}, {"bytes", map.world->IndexBytes()}, {"ms", ms}});
    case CatalogEvent::Kind::kIndexSkipped:
      return Log(LogLevel::kWarning, "index_skipped",
                 {{"map", map.name}, {"message", event.message}});
    case CatalogEvent::Kind::kIndexCacheFailed:
      return Log(LogLevel::kWarning, "index_cache_failed", {{"message", event.message}});
    case CatalogEvent::Kind::kFreed:
      return;
  }
}

}  // namespace

void Janitor::Start() {
  thread_ = std::thread([this] { Work(); });
}

void Janitor::Stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Janitor::OnCatalogEvent(const CatalogEvent& event) {
  using Kind = CatalogEvent::Kind;
  LogCatalogEvent(event);
  if (event.kind == Kind::kLoaded || event.kind == Kind::kRemoved) backend_.routes.OnMapsChanged();
  const std::lock_guard lock(mutex_);
  maps_changed_ |= event.kind == Kind::kFreed || event.kind == Kind::kRemoved;
  map_freed_ |= event.kind == Kind::kFreed || event.kind == Kind::kIndexed ||
                event.kind == Kind::kIndexRestored;
  wake_.notify_one();
}

void Janitor::Work() {
  pthread_setname_np(pthread_self(), "janitor");
  Clock::time_point chores_due = Clock::now();
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait_until(lock, chores_due, [&] { return stopping_ || maps_changed_; });
    if (stopping_) return;
    const bool due = Clock::now() >= chores_due;
    maps_changed_ = false;
    const bool purge = due && std::exchange(map_freed_, false);
    lock.unlock();
    Guarded([&] {
      backend_.instances.Sweep();
      if (due) DoChores();
      return absl::OkStatus();
    }).IgnoreError();
    if (purge) PurgeUnusedPages();
    if (due) chores_due = Clock::now() + kChoreInterval;
    lock.lock();
  }
}

void Janitor::DoChores() {
  backend_.metrics.expired_instances += backend_.instances.Expire(Clock::now());
  const bool short_of_memory = backend_.memory.Measure();
  for (AnswerCache* cache : {&backend_.paths, &backend_.flow_fields}) {
    short_of_memory ? cache->Clear() : cache->Sweep();
  }
  if (const uint64_t rejected = backend_.metrics.rejected; rejected > rejections_logged_) {
    Log(LogLevel::kWarning, "overloaded", {{"rejected", rejected - rejections_logged_}});
    rejections_logged_ = rejected;
  }
  const absl::StatusOr<bool> new_tokens = backend_.access.Read();
  if (new_tokens.value_or(false)) Log(LogLevel::kInfo, "secrets_reloaded", {{"what", "tokens"}});
  if (std::exchange(tokens_status_, new_tokens.status()) != new_tokens.status() &&
      !new_tokens.ok()) {
    Log(LogLevel::kError, "secrets_failed", {{"message", MessageOf(new_tokens.status())}});
  }
  FlushThreadCache();
  DecayUnusedPages();
}

}  // namespace jerboa
