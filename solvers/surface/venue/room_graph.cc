#include "solvers/surface/venue/room_graph.h"

#include <optional>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "base/union_find.h"
#include "maps/graph/point_tree.h"
#include "maps/venue/floor.h"
#include "solvers/search/flood.h"

namespace jerboa::indoor {
namespace {

// An edge is added if the way so far is this many times longer.
constexpr double kStretch = 1.06;
// A tight gap is used if that saves this many metres, each of its own counting several times.
constexpr double kDetourWorthASqueeze = 10;
constexpr double kSqueezeWeight = 3;
// Long edges join only a sample of a large room's sites, which bounds the quadratic work.
constexpr size_t kSitesForLongEdges = 600;
constexpr double kLongEdge = 12;
// Across a room wider than this, a sample that is even by number would leave out whole obstacles.
constexpr double kOpenGround = 200;
constexpr size_t kTightNeighbours = 32;
// Sealed-off ground that is nowhere roomy, and fewer metres across than this, gets no nodes.
constexpr double kPocketSize = 8;
constexpr uint32_t kNoSite = UINT32_MAX;
constexpr double kBucketWidth = 0.25;  // Of a flood, in metres.

class SiteJoiner {
 public:
  SiteJoiner(const std::vector<Site>& sites, const WallIndex& walls, const Settings& settings,
             Pace& pace)
      : sites_(sites),
        walls_(walls),
        pace_(pace),
        full_(settings.min_clearance),
        tight_(settings.tight_clearance()),
        neighbours_(sites.size()) {
    for (uint32_t site = 0; site < sites.size(); ++site) {
      if (sites[site].role != Site::Role::kSpare) firm_.push_back(site);
    }
  }

  RoomGraph Join() && {
    Span();
    GrowIntoTightPlaces();
    if (!pace_.GoOn()) return {};
    BridgeTightGaps();
    // With these, every spare site that can be reached at all is in sight of a node.
    for (const uint32_t parent : parents_) Keep(parent);
    return WithoutPockets();
  }

 private:
  struct Neighbour {
    uint32_t site;
    double length;
  };

  // The edges so far.
  struct Edges {
    using Cost = double;
    Numbered extent() const { return {static_cast<uint32_t>(joiner.sites_.size())}; }
    void ForEachArcFrom(Place site, auto visit) const {
      if (joiner.sites_[site].role == Site::Role::kEnd && site != source) return;
      for (const Neighbour& next : joiner.neighbours_[site]) visit(next.site, next.length, 0);
    }

    const SiteJoiner& joiner;
    uint32_t source = 0;
  };

  // The ways between near sites, tight ones too. Only those that could be lightest are weighed.
  struct Squeezes : Edges {
    void ForEachArcFrom(Place site, auto visit) const {
      const double weight = joiner.DistanceTo(site);
      for (const uint32_t next : joiner.near_[site]) {
        const double to_beat = joiner.DistanceTo(next) - 1e-9;
        if (weight + joiner.Between(site, next) >= to_beat) continue;
        const std::optional<double> step = joiner.Weigh(site, next);
        if (step && weight + *step < to_beat) visit(next, *step, 0);
      }
    }
  };

  static bool NeverStop() { return false; }
  double DistanceTo(uint32_t site) const { return space_.marks.CostAt(site).value_or(kInfinity); }
  double Between(uint32_t a, uint32_t b) const { return Length(sites_[a].at - sites_[b].at); }

  bool Sees(uint32_t a, uint32_t b, double clearance) const {
    return walls_.IsClear({sites_[a].at, sites_[b].at}, clearance - kClearanceSlack);
  }

  PointTree TreeOf(const std::vector<uint32_t>& members) const {
    std::vector<PointTree::Entry> entries;
    entries.reserve(members.size());
    for (const uint32_t site : members) entries.push_back({Lift(sites_[site].at), site});
    return PointTree(std::move(entries));
  }

  void AddEdge(uint32_t a, uint32_t b) {
    if (std::ranges::find(neighbours_[a], b, &Neighbour::site) != neighbours_[a].end()) return;
    neighbours_[a].push_back({b, Between(a, b)});
    neighbours_[b].push_back({a, Between(a, b)});
  }

  // Distances from one site over the edges so far, worked out only as far as they are asked for.
  void StartFrom(uint32_t site) {
    edges_.source = site;
    flood_.emplace(edges_, space_, kBucketWidth).AddStart(site);
  }

  // From one start, no limit may be lower than the one before.
  bool IsWithin(uint32_t target, double limit) {
    const auto is_within = [&] { return DistanceTo(target) <= limit; };
    return flood_->Spread(NeverStop, [&](uint64_t next) {
      return is_within() || next > flood_->BucketOf(limit);
    }) && is_within();
  }

  // The sites that the edges so far join.
  UnionFind Groups() const {
    UnionFind groups(sites_.size());
    for (uint32_t site = 0; site < sites_.size(); ++site) {
      for (const Neighbour& next : neighbours_[site]) groups.Join(site, next.site);
    }
    return groups;
  }

  std::vector<uint32_t> EvenSample() const {
    std::vector<uint32_t> sample;
    for (size_t i = 0; i < firm_.size(); i += firm_.size() / kSitesForLongEdges + 1) {
      sample.push_back(firm_[i]);
    }
    return sample;
  }

  // From each square of this width, enough sites of each group to get round a corner.
  std::vector<uint32_t> SpreadSample(double width) const {
    constexpr int kPerSquare = 4;
    UnionFind groups = Groups();
    absl::flat_hash_map<std::tuple<double, double, uint32_t>, int> counts;
    std::vector<uint32_t> sample;
    for (const uint32_t site : firm_) {
      const Vec at = sites_[site].at * (1 / width);
      if (++counts[{std::floor(at.x), std::floor(at.y), groups.Root(site)}] <= kPerSquare)
        sample.push_back(site);
    }
    return sample;
  }

  // Edges that keep the clearance, shortest first, a band of lengths at a time.
  void Span() {
    Bounds bounds;
    for (const uint32_t site : firm_) bounds.Add(sites_[site].at);
    const double longest = firm_.empty() ? -1 : Length(bounds.max - bounds.min);
    const bool open_ground = longest > kOpenGround && firm_.size() >= kSitesForLongEdges;
    std::vector<uint32_t> members = firm_;
    PointTree tree = TreeOf(members);
    std::vector<PointTree::Hit> hits;
    for (double min = 0, max = 1; min <= longest; min = max, max *= 1.7) {
      if (min > kLongEdge) {
        members = open_ground ? SpreadSample(min / 2) : EvenSample();
        tree = TreeOf(members);
      }
      for (const uint32_t site : members) {
        if (!pace_.GoOn()) return;
        tree.Nearest(Lift(sites_[site].at), kSitesForLongEdges, max, hits);
        StartFrom(site);
        for (const PointTree::Hit& hit : hits) {
          if (hit.entry->id > site && hit.squared_distance >= min * min) Offer(site, hit.entry->id);
        }
      }
    }
  }

  void Offer(uint32_t from, uint32_t to) {
    const double length = Between(from, to);
    if (DistanceTo(to) <= length * kStretch) return;
    double clearance = full_;
    if (length <= 2 * full_) {  // The step into a narrow door has only the room that the door has.
      clearance =
          std::min({full_, walls_.ClearanceAt(sites_[from].at), walls_.ClearanceAt(sites_[to].at)});
    }
    if (!Sees(from, to, std::max(clearance, tight_)) || IsWithin(to, length * kStretch)) return;
    AddEdge(from, to);
    flood_->AddStart(to, length);
  }

  // The weight of a way that may be tight, if it can be walked.
  std::optional<double> Weigh(uint32_t a, uint32_t b) const {
    if (!Sees(a, b, tight_)) return std::nullopt;
    return Between(a, b) * (Sees(a, b, full_) ? 1 : kSqueezeWeight);
  }

  // Gives each spare site its lightest way from a firm one, its root.
  void GrowIntoTightPlaces() {
    std::vector<uint32_t> everyone(sites_.size());
    std::iota(everyone.begin(), everyone.end(), 0);
    const PointTree all = TreeOf(everyone);
    const PointTree firm = TreeOf(firm_);
    std::vector<PointTree::Hit> hits;
    near_.resize(sites_.size());
    for (const uint32_t site : everyone) {
      if (!pace_.GoOn()) return;
      if (sites_[site].role == Site::Role::kMain && !neighbours_[site].empty()) continue;
      for (const PointTree* tree : {&all, &firm}) {
        tree->Nearest(Lift(sites_[site].at), tree == &all ? kTightNeighbours : kTightNeighbours / 4,
                      kInfinity, hits);
        for (const PointTree::Hit& hit : hits) {
          near_[site].push_back(hit.entry->id);
          near_[hit.entry->id].push_back(site);
        }
      }
    }
    for (std::vector<uint32_t>& near : near_) {
      std::ranges::sort(near);
      near.erase(std::ranges::unique(near).begin(), near.end());
    }

    const Squeezes squeezes{{*this}};
    Flood flood(squeezes, space_, kBucketWidth);
    for (const uint32_t site : firm_) flood.AddStart(site);
    if (!flood.Spread([&] { return !pace_.GoOn(); })) return;
    for (const uint32_t site : everyone) {
      weights_.push_back(DistanceTo(site));
      const bool grown = weights_.back() != kInfinity && space_.marks.ParentOf(site) != site;
      parents_.push_back(grown ? space_.marks.ParentOf(site) : kNoSite);
    }
    for (uint32_t root : everyone) {
      while (parents_[root] != kNoSite) root = parents_[root];
      roots_.push_back(weights_[root] != kInfinity ? root : kNoSite);
    }
  }

  void Keep(uint32_t site) {
    for (; site != kNoSite && parents_[site] != kNoSite; site = parents_[site]) {
      AddEdge(site, parents_[site]);
    }
  }

  // Where the ways from two roots meet, they make a passage. It is kept if it is worth it.
  void BridgeTightGaps() {
    std::vector<std::tuple<double, uint32_t, uint32_t>> meetings;
    for (uint32_t a = 0; a < sites_.size(); ++a) {
      for (const uint32_t b : near_[a]) {
        if (roots_[a] >= roots_[b] || roots_[b] == kNoSite) continue;
        meetings.emplace_back(weights_[a] + weights_[b] + Between(a, b) * kSqueezeWeight, a, b);
      }
    }
    std::ranges::sort(meetings);
    absl::flat_hash_set<std::pair<uint32_t, uint32_t>> settled;
    for (const auto& [weight, a, b] : meetings) {
      if (!pace_.GoOn()) return;
      if (settled.contains({roots_[a], roots_[b]})) continue;
      const std::optional<double> step = Weigh(a, b);
      if (!step) continue;
      settled.emplace(roots_[a], roots_[b]);
      const double length = LengthToRoot(a) + Between(a, b) + LengthToRoot(b);
      const bool roomy = weights_[a] + *step + weights_[b] <= length + 1e-9;
      StartFrom(roots_[a]);
      if (IsWithin(roots_[b], length * kStretch + (roomy ? 1 : kDetourWorthASqueeze))) continue;
      AddEdge(a, b);
      Keep(a);
      Keep(b);
    }
  }

  double LengthToRoot(uint32_t site) const {
    double length = 0;
    for (; parents_[site] != kNoSite; site = parents_[site])
      length += Between(site, parents_[site]);
    return length;
  }

  // A nook behind a desk that no mover can enter would only strand the routes that end near it.
  RoomGraph WithoutPockets() const {
    UnionFind groups = Groups();
    std::vector<Bounds> bounds(sites_.size());
    std::vector<bool> matters(sites_.size());
    for (uint32_t site = 0; site < sites_.size(); ++site) {
      bounds[groups.Root(site)].Add(sites_[site].at);
      if (sites_[site].exit || sites_[site].roomy) matters[groups.Root(site)] = true;
    }
    const bool sealed = std::ranges::none_of(sites_, &Site::exit);
    RoomGraph graph{std::vector<bool>(sites_.size())};
    for (uint32_t site = 0; site < sites_.size(); ++site) {
      const uint32_t group = groups.Root(site);
      if (sites_[site].role == Site::Role::kSpare && neighbours_[site].empty()) continue;
      if (!sealed && !matters[group] &&
          Length(bounds[group].max - bounds[group].min) < kPocketSize) {
        continue;
      }
      graph.kept[site] = true;
      for (const Neighbour& next : neighbours_[site]) {
        if (site < next.site) graph.edges.emplace_back(site, next.site);
      }
    }
    return graph;
  }

  const std::vector<Site>& sites_;
  const WallIndex& walls_;
  Pace& pace_;
  double full_;
  double tight_;
  std::vector<uint32_t> firm_;  // The sites that are not spare.
  std::vector<std::vector<Neighbour>> neighbours_;

  Edges edges_{*this};
  FloodSpace<NodeMarks<double>> space_;
  std::optional<Flood<Edges, NodeMarks<double>>> flood_;

  std::vector<std::vector<uint32_t>> near_;
  std::vector<uint32_t> parents_;
  std::vector<uint32_t> roots_;
  std::vector<double> weights_;
};

}  // namespace

RoomGraph JoinSites(const std::vector<Site>& sites, const WallIndex& walls,
                    const Settings& settings, Pace& pace) {
  return SiteJoiner(sites, walls, settings, pace).Join();
}

}  // namespace jerboa::indoor
