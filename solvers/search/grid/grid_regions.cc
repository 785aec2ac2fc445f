#include "solvers/search/grid/grid_regions.h"

#include "base/checkpoint.h"

namespace jerboa {

GridRegions::GridRegions(const GridLayer& layer, const GridRegions* previous)
    : layer_(layer), base_(previous != nullptr ? previous->base_ : *this) {
  if (previous == nullptr) {
    Label();
    return;
  }
  constexpr size_t kMostBoxes = 256;
  const Labels* const known = previous->labels_.load(std::memory_order_acquire);
  const std::span<const Box> before =
      known != nullptr ? std::span<const Box>() : previous->changed_since_;
  if (before.size() + layer.last_repainted().size() > kMostBoxes) return;
  earlier_ = known != nullptr ? known->shared_from_this() : previous->earlier_;
  if (earlier_ == nullptr) return;
  changed_since_.assign(before.begin(), before.end());
  changed_since_.insert(changed_since_.end(), layer.last_repainted().begin(),
                        layer.last_repainted().end());
}

GridRegions::GridRegions(const GridLayer& layer, const GridRegions& twin)
    : layer_(layer), base_(*this), has_twin_(true) {
  const auto labels = std::make_shared<Labels>();
  labels->runs = twin.Get().runs;
  labels->crossings = FindCrossings(*labels->runs);
  own_ = labels;
  labels_ = labels.get();
}

bool GridRegions::HaveSameSteps(const GridLayer& a, const GridLayer& b) {
  return a.profile().moves == b.profile().moves && a.profile().corners == b.profile().corners &&
         a.walls() == b.walls() && a.rows().SameBitsAs(b.rows());
}

std::unique_ptr<GridRegions::Labels> GridRegions::BeginRuns() const {
  if (const std::lock_guard lock(unfinished_mutex_); unfinished_) return std::move(unfinished_);
  auto labels = std::make_unique<Labels>();
  if (&base_ == this) {
    labels->runs = std::make_shared<RunLabels>(layer_);
  } else if (earlier_ != nullptr) {
    labels->runs = std::make_shared<RunLabels>(layer_, *earlier_->runs, changed_since_);
  } else {
    labels->runs = std::make_shared<RunLabels>(layer_, *base_.Get().runs, layer_.ChangedBoxes());
  }
  return labels;
}

std::unique_ptr<GridRegions::Labels> GridRegions::MakeLabels() const {
  std::unique_ptr<Labels> labels = BeginRuns();
  RunLabels& runs = *labels->runs;
  try {
    runs.Finish();
  } catch (const WorkEnded&) {
    const std::lock_guard lock(unfinished_mutex_);
    if (!unfinished_ || unfinished_->runs->tiles_done() < runs.tiles_done()) {
      unfinished_.swap(labels);
    }
    throw;
  }
  labels->crossings = FindCrossings(runs);
  return labels;
}

Crossings GridRegions::FindCrossings(const RunLabels& runs) const {
  std::vector<Crossings::Way> ways;
  for (const Hop& hop : layer_.links().hops()) {
    if (layer_.IsFree(hop.from) && layer_.IsFree(hop.to) && layer_.Allows(hop))
      ways.emplace_back(runs.Of(hop.from), runs.Of(hop.to));
  }
  runs.ForEachOneWayStep(
      [&](Cell from, Cell to) { ways.emplace_back(runs.Of(from), runs.Of(to)); });
  return Crossings(std::move(ways));
}

// Queries that come together each do the work, as one that waited for another could not make way.
const GridRegions::Labels& GridRegions::Label() const {
  const bool as_base = &base_ != this && layer_.IsJoinedAsBase();
  std::shared_ptr<const Labels> made = as_base ? nullptr : MakeLabels();
  const Labels* none = nullptr;
  if (labels_.compare_exchange_strong(none, as_base ? &base_.Get() : made.get()))
    own_ = std::move(made);
  const std::lock_guard lock(unfinished_mutex_);
  unfinished_ = nullptr;
  return *labels_;
}

size_t GridRegions::Bytes() const {
  if (&base_ != this && layer_.IsJoinedAsBase()) return sizeof(*this);
  const Labels& like = base_.Get();
  const size_t bytes = sizeof(*this) + sizeof(Labels) + like.crossings.Bytes();
  if (has_twin_) return bytes;
  return bytes + (&base_ == this ? like.runs->Bytes()
                                 : like.runs->EstimateBytes(layer_.ChangedBoxes().size()));
}

}  // namespace jerboa
