#include "solvers/search/grid/grid_regions.h"

namespace jerboa {

const GridRegions::Labels& GridRegions::Label() const {
  std::call_once(once_, [&] {
    if (&base_ != this && !layer_.rows().repainted()) return labels_.store(&base_.Get());
    own_ = std::make_unique<Labels>();
    if (layer_.has_walls()) {
      own_->cells = Regions(GridTopology<>(layer_, FineScaleOf(layer_)));
      return labels_.store(own_.get());
    }
    const Profile& profile = layer_.profile();
    const bool slips = profile.moves == 8 && profile.corners == CornerRule::kAlways;
    const RunLabels& runs = &base_ == this ? own_->runs.emplace(layer_.rows(), slips)
                                           : own_->runs.emplace(layer_.rows(), *base_.Get().runs,
                                                                layer_.ChangedBoxes());
    std::vector<Crossings::Way> ways;
    for (const Hop& hop : layer_.links().hops()) {
      if (layer_.IsFree(hop.from) && layer_.IsFree(hop.to))
        ways.emplace_back(runs.Of(hop.from), runs.Of(hop.to));
    }
    own_->links = Crossings(std::move(ways));
    labels_.store(own_.get());
  });
  return *labels_;
}

size_t GridRegions::Bytes() const {
  if (&base_ != this && !layer_.rows().repainted()) return sizeof(*this);
  const Labels& like = base_.Get();
  const size_t bytes = sizeof(*this) + sizeof(Labels) + like.links.Bytes() + like.cells.Bytes();
  if (!like.runs) return bytes;
  return bytes + (&base_ == this ? like.runs->Bytes()
                                 : like.runs->EstimateBytes(layer_.ChangedBoxes().size()));
}

}  // namespace jerboa
