#include "solvers/index/cell_landmarks.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "absl/strings/str_cat.h"

namespace jerboa {
namespace {

// No height is greater. It is also that of a cell with no way to or from the landmark.
constexpr double kTop = std::numeric_limits<int32_t>::max();

// The finest scale at which twice `longest` steps stay under kTop and every price is all but whole.
// Costs written with a digit or two have one; for others, prices are rounded down.
PriceScale ChooseScale(const GridLayer& layer, double longest) {
  const Profile& profile = layer.profile();
  std::vector<double> costs;
  for (const Terrain& terrain : profile.terrain) {
    if (terrain.blocked) continue;
    costs.push_back(terrain.cost);
    if (profile.moves == 8) costs.push_back(terrain.cost * profile.diagonal_cost);
  }
  for (const Hop& hop : layer.links().hops()) costs.push_back(hop.cost);
  std::ranges::sort(costs);
  costs.erase(std::ranges::unique(costs).begin(), costs.end());

  const auto finest = static_cast<uint32_t>(std::clamp(kTop / (2 * longest + 3), 64.0, 0x1p19));
  for (PriceScale scale{finest}; scale.step > 0; --scale.step) {
    const auto is_whole = [&](double cost) {
      const double steps = cost / layer.min_cost();
      const double price = steps * scale.step;
      return std::abs(scale.PriceOf(steps) - price) <= Landmarks::kPriceError * price;
    };
    if (std::ranges::all_of(costs, is_whole)) return scale;
  }
  return {finest, true};
}

}  // namespace

// Places the landmarks and measures the heights. Each pair of lanes has a landmark on every island,
// which lies as far as can be from those before it.
class Landmarks::Surveyor {
 public:
  Surveyor(Landmarks& landmarks, const IndexBudget& budget)
      : landmarks_(landmarks),
        layer_(landmarks.layer_),
        budget_(budget),
        sites_(landmarks.island_of_region_.size()),
        nearest_(landmarks.free_before_.back(), kNowhere) {}

  // False if the budget stopped it.
  bool Run() {
    // A first flood, from anywhere, finds an edge of each island and the size of the largest.
    if (!ForEachRun([&](Cell first, int32_t, size_t, Site& site) { site = {first, 0}; }) ||
        !FloodFromSites(false) || !MoveSites([](size_t, const Flood::Mark&) {})) {
      return false;
    }
    landmarks_.scale_ = ChooseScale(layer_, std::ranges::max(sites_, {}, &Site::distance).distance);
    std::ranges::fill(nearest_, kNowhere);

    const double per_cost = std::bit_floor(landmarks_.scale_.step);
    for (size_t lane = 0; lane < 4 * landmarks_.groups_; ++lane) {
      const bool outward = lane % 2 == 1;
      const auto record = [&](size_t index, const Flood::Mark& mark) {
        const auto height =
            static_cast<int32_t>(mark.settled() ? std::min(mark.cost() * per_cost, kTop) : kTop);
        landmarks_.heights_[index * landmarks_.groups_ + lane / 4][lane % 4] =
            outward ? -height : height;
      };
      const std::vector<Site> sites = sites_;
      if (!FloodFromSites(outward) || !MoveSites(record)) return false;
      if (!outward) sites_ = sites;
    }
    return true;
  }

 private:
  static constexpr float kNowhere = std::numeric_limits<float>::infinity();

  // Where an island's next landmark goes, and how far that is from the others.
  struct Site {
    Cell cell;
    float distance = -1;  // Negative if there is no such island.
  };

  // Calls visit(first cell, length, its index, its island's site) for each run of free cells.
  template <class Visit>
  bool ForEachRun(Visit visit) {
    size_t index = 0;
    for (Cell cell; cell.y < layer_.height(); cell = {0, cell.y + 1}) {
      if (cell.y % 32 == 0 && budget_.should_stop()) return false;
      while (cell.x < layer_.width()) {
        const bool is_free = layer_.rows().Get(cell);
        const int32_t length =
            1 + layer_.rows().RunAfter<1>(cell, layer_.width() - 1 - cell.x, is_free);
        if (is_free) {
          visit(cell, length, index, sites_[landmarks_.IslandOf(cell)]);
          index += length;
        }
        cell.x += length;
      }
    }
    return true;
  }

  bool FloodFromSites(bool outward) {
    flood_.Reset(layer_, std::numeric_limits<size_t>::max(),
                 {.outward = outward, .scale = landmarks_.scale_});
    for (Site& site : sites_) {
      if (site.distance < 0) continue;
      flood_.AddGoal(site.cell);
      site.distance = 0;
    }
    return flood_.Spread(budget_.should_stop);
  }

  // Calls record(index, mark) for each free cell, and moves each site to the loneliest.
  template <class Record>
  bool MoveSites(Record record) {
    return ForEachRun([&](Cell cell, int32_t length, size_t index, Site& site) {
      for (; length > 0; --length, ++cell.x, ++index) {
        const Flood::Mark mark = *flood_.MarksAt(cell);
        record(index, mark);
        float& nearest = nearest_[index];
        if (mark.settled()) nearest = std::min(nearest, static_cast<float>(mark.cost()));
        if (nearest > site.distance && nearest != kNowhere) site = {cell, nearest};
      }
    });
  }

  Landmarks& landmarks_;
  const GridLayer& layer_;
  const IndexBudget& budget_;
  std::vector<Site> sites_;     // By island.
  std::vector<float> nearest_;  // For each free cell, its distance from the nearest landmark.
  Flood flood_;
};

Landmarks::Landmarks(const GridLayer& layer)
    : layer_(layer),
      words_across_((layer.width() + 63) / 64),
      free_before_(words_across_ * layer.height() + 1),
      island_of_region_(layer.regions().count() + 1) {
  for (size_t i = 0; i + 1 < free_before_.size(); ++i) {
    const uint8_t* const row = layer.rows().Row(static_cast<int32_t>(i / words_across_));
    const uint64_t word = Bitmap::WordAt(row, static_cast<int32_t>(i % words_across_ * 8));
    free_before_[i + 1] = free_before_[i] + std::popcount(word);
  }
  // An island is the regions that links join, whichever way they lead.
  std::vector<uint32_t>& parent = island_of_region_;
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](uint32_t region) {
    while (parent[region] != region) region = parent[region] = parent[parent[region]];
    return region;
  };
  for (const Hop& hop : layer.links().hops()) {
    if (!layer.IsFree(hop.from) || !layer.IsFree(hop.to)) continue;
    const uint32_t from = root(layer.regions().Of(hop.from));
    parent[from] = root(layer.regions().Of(hop.to));
  }
  for (uint32_t region = 0; region < parent.size(); ++region) parent[region] = root(region);
}

absl::StatusOr<std::unique_ptr<const Landmarks>> Landmarks::Build(const GridLayer& layer,
                                                                  const IndexBudget& budget) {
  // Beyond this, one map would take too large a share of a server's budget.
  constexpr size_t kAmpleBytes = size_t{256} << 20;
  std::unique_ptr<Landmarks> landmarks(new Landmarks(layer));
  const size_t cells = landmarks->free_before_.back();
  const auto bytes = [&] {
    return landmarks->Bytes() + cells * landmarks->groups_ * sizeof(Heights);
  };
  while (landmarks->groups_ > 1 && bytes() > std::min(budget.max_bytes, kAmpleBytes)) {
    landmarks->groups_ /= 2;
  }
  if (bytes() > budget.max_bytes) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "landmarks need ", bytes(), " bytes, and the budget leaves ", budget.max_bytes));
  }
  landmarks->heights_ = LargeArray<Heights>(cells * landmarks->groups_);
  if (!Surveyor(*landmarks, budget).Run()) return absl::CancelledError("the build was stopped");
  return landmarks;
}

size_t Landmarks::Bytes() const {
  return sizeof(*this) + heights_.Bytes() +
         (free_before_.size() + island_of_region_.size()) * sizeof(uint32_t);
}

}  // namespace jerboa
