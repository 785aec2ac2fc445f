#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "base/checkpoint.h"
#include "memory/large_array.h"
#include "solvers/search/flood.h"

namespace jerboa {

// Lower bounds on the price between two nodes, from their prices to a few far-flung ones and the
// triangle inequality (Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph
// Theory", 2005). Unlike a straight line they know of walls, swamps and stairs.
//
// Each lane gives each node a height, and no arc descends by more than its price, so the greatest
// fall from one node to another is a consistent estimate of the way between them. With kTwoWay,
// for a network whose arcs cost the same both ways, a landmark has one lane and a rise counts too.
// Otherwise it has two: the price to it, and minus the price from it.
template <bool kTwoWay>
class Landmarks {
 public:
  using Heights [[gnu::vector_size(16)]] = int32_t;  // A group of four lanes.
  static constexpr size_t kMaxGroups = 4;            // One cache line.
  // No height is greater. It is also that of a node with no way to or from the landmark.
  static constexpr int32_t kTop = std::numeric_limits<int32_t>::max();

  // The heights between which some goals lie.
  struct Goals {
    Goals() {
      least.fill(Heights{} + kTop);
      most.fill(Heights{} - kTop);
    }

    std::array<Heights, kMaxGroups> least;
    std::array<Heights, kMaxGroups> most;
  };

  Landmarks() = default;

  // All heights are zero until they are surveyed. Nodes are numbered as ForEachNode gives them.
  Landmarks(size_t nodes, size_t groups) : groups_(groups), heights_(nodes * groups) {
    std::fill_n(heights_.data(), heights_.size(), Heights{});
  }

  size_t lanes() const { return 4 * groups_; }
  const Heights* At(size_t node) const { return &heights_[node * groups_]; }
  void Set(size_t node, size_t lane, int32_t height) {
    heights_[node * groups_ + lane / 4][lane % 4] = height;
  }

  // Adds a goal that lies `extra` beyond `node`. That and a height must not add up past kTop.
  void AddGoal(size_t node, int32_t extra, Goals& goals) const {
    for (size_t i = 0; i < groups_; ++i) {
      goals.least[i] = -Greater(-goals.least[i], -At(node)[i] - extra);
      goals.most[i] = Greater(goals.most[i], At(node)[i] - extra);
    }
  }

  // None of the goals, of which there must be one on the island of `node`, is cheaper to reach.
  int32_t Bound(size_t node, const Goals& goals) const { return Bound({At(node), groups_}, goals); }

  // The same from a node's heights, for a caller that knows at compile time how many there are.
  static int32_t Bound(std::span<const Heights> here, const Goals& goals) {
    Heights most = {};
    for (size_t i = 0; i < here.size(); ++i) {
      most = Greater(most, here[i] - goals.most[i]);
      if (kTwoWay) most = Greater(most, goals.least[i] - here[i]);
    }
    most = Greater(most, __builtin_shufflevector(most, most, 2, 3, 0, 1));
    return std::max(most[0], most[1]);
  }

  size_t Bytes() const { return heights_.Bytes(); }

 private:
  static Heights Greater(Heights a, Heights b) { return a > b ? a : b; }

  size_t groups_ = 0;
  LargeArray<Heights> heights_;
};

// Places landmarks and measures heights. Each island, which is a part of the network that no arc
// leaves or enters, has landmarks of its own: each as far as can be from those before it.
template <class Marks, class IslandOf>
class Surveyor {
 public:
  // Where an island's next landmark goes, and how far that is from the others.
  struct Site {
    Place place = 0;
    float distance = -1;  // Negative for an island that gets no landmarks.
  };

  // island_of(Place) is below `islands`. The caller sets the first sites.
  Surveyor(size_t nodes, size_t islands, IslandOf island_of, std::function<bool()> should_stop)
      : sites(islands),
        island_of_(island_of),
        should_stop_(std::move(should_stop)),
        nearest_(nodes, kNowhere) {}

  // Moves each site to an edge of its island. Like Measure, it is false if it was stopped; `width`
  // is the flood's.
  template <Surveyable T>
  bool FindEdges(const T& network, double width) {
    const bool whole = Survey(network, width, Heading::kIn, [](size_t, double) {});
    std::ranges::fill(nearest_, kNowhere);
    return whole;
  }

  // Fills a lane from the sites. Lanes must be measured in order.
  template <Surveyable T, bool kTwoWay>
  bool Measure(const T& network, double width, size_t lane, Landmarks<kTwoWay>& landmarks) {
    const bool outward = !kTwoWay && lane % 2 == 1;
    const std::vector<Site> before = sites;
    const bool whole = Survey(
        network, width, outward ? Heading::kOut : Heading::kIn, [&](size_t node, double price) {
          const auto height = static_cast<int32_t>(std::min<double>(price, landmarks.kTop));
          landmarks.Set(node, lane, outward ? -height : height);
        });
    if (!kTwoWay && !outward) sites = before;
    return whole;
  }

  std::vector<Site> sites;  // By island.

 private:
  static constexpr float kNowhere = std::numeric_limits<float>::infinity();

  // Floods from the sites, calls record(node, price) for each, and moves them to the loneliest.
  template <class T, class Record>
  bool Survey(const T& network, double width, Heading heading, Record record) {
    Checkpoint();
    Flood flood(network, space_, width, heading);
    for (Site& site : sites) {
      if (site.distance < 0) continue;
      flood.AddStart(site.place);
      site.distance = 0;
    }
    bool whole = flood.Spread(should_stop_);
    size_t next = 0;
    network.ForEachNode([&](Place place) {
      const size_t node = next++;
      whole = whole && (node % 32768 != 32767 || !should_stop_());
      if (!whole) return;
      const auto price = space_.marks.CostAt(place);
      record(node, price ? static_cast<double>(*price) : double{kNowhere});
      if (price) nearest_[node] = std::min(nearest_[node], static_cast<float>(*price));
      Site& site = sites[island_of_(place)];
      if (nearest_[node] > site.distance && nearest_[node] != kNowhere)
        site = {place, nearest_[node]};
    });
    return whole;
  }

  IslandOf island_of_;
  std::function<bool()> should_stop_;
  std::vector<float> nearest_;  // For each node, its distance from the nearest landmark.
  FloodSpace<Marks> space_;
};

}  // namespace jerboa
