#include "service/api/route_mender.h"

#include "service/telemetry/log.h"
#include "solvers/world/route/atlas.h"

namespace jerboa {

void RouteMender::Start(const Catalog& catalog) {
  catalog_ = &catalog;
  OnMapsChanged();
}

void RouteMender::Stop() {
  stopping_ = true;
  queue_.Stop();
}

void RouteMender::OnMapsChanged() {
  if (catalog_ == nullptr || maps_changed_.exchange(true)) return;
  queue_.Add([this] { run_([this] { return MendMaps(); }).IgnoreError(); });
}

absl::Status RouteMender::MendMaps() {
  maps_changed_ = false;
  const auto snapshot = catalog_.load()->Pin();
  LogLostWarps(*snapshot);
  // What it has done by the next change is kept by the maps that stay.
  Workspace workspace;
  workspace.set_should_stop([this] { return stopping_ || maps_changed_; });
  return snapshot->atlas->Prepare(workspace);
}

void RouteMender::LogLostWarps(const Snapshot& snapshot) {
  const auto before = std::exchange(logged_, {});
  const auto is_there = [&](const std::string& name) { return snapshot.maps.contains(name); };
  for (const auto& [name, map] : snapshot.maps) {
    for (const std::string& warning : WarnOfLostWarps(name, *map.world, is_there)) {
      if (!before.contains(*logged_.emplace(name, warning).first))
        Log(LogLevel::kWarning, "map_warning", {{"map", name}, {"message", warning}});
    }
  }
}

void RouteMender::OnInstanceChanged(const std::shared_ptr<const World>& world) {
  queue_.Add([this, waiting = std::weak_ptr(world)] {
    const std::shared_ptr<const World> instance = waiting.lock();
    if (instance == nullptr) return;
    Workspace workspace;
    // One that only this task holds has been replaced already.
    workspace.set_should_stop([&] { return stopping_ || instance.use_count() == 1; });
    run_([&] { return instance->route_memo().Mend(*instance, workspace); }).IgnoreError();
  });
}

}  // namespace jerboa
