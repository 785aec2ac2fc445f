#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "solvers/index/sites.h"
#include "solvers/jps/gait.h"
#include "solvers/search/grid/way.h"
#include "solvers/search/topology.h"

namespace jerboa {

// The sites of an instance that one query has met. To the map's jumps their cells are walls, and
// *posts* round each are where a way may bend, enter or leave. Reuse one, and it stops allocating.
class Obstacles {
 public:
  // Both must outlive the questions.
  void Reset(const GridLayer& instance, const Gait& gait) {
    layer_ = &instance;
    gait_ = &gait;
    sites_.clear();
    posts_.clear();
    outer_posts_.clear();
  }

  // `posts` are as ForEachOnSite gives them; or else empty, and are then worked out.
  void Add(const Box& site, std::span<const Cell> posts = {});

  size_t size() const { return sites_.size(); }
  std::span<const Cell> posts() const { return posts_; }
  std::span<const Cell> outer_posts() const { return outer_posts_; }  // Those that do not differ.

  bool Holds(Cell cell) const {
    return std::ranges::any_of(sites_, [&](const Site& site) { return site.box.Contains(cell); });
  }

  bool IsPost(Cell cell) const {
    return std::ranges::any_of(sites_, [&](const Site& site) {
      const std::span own = posts().subspan(site.first_post, site.posts);
      return site.box.Grown(1).Contains(cell) &&
             std::ranges::binary_search(own, PlaceOf(cell), {}, PlaceOf);
    });
  }

  // Whether the walk, diagonal steps first, touches a cell of one that differs from the map's.
  bool Spoil(Cell from, Cell to) const {
    const Box around = Box{from, from}.Join({to, to});
    return std::ranges::any_of(sites_, [&](const Site& site) {
      return !around.Intersect(site.box).empty() && FirstTouched(from, to, site.box);
    });
  }
  bool Spoil(const Way& way) const;

  // Lists a cell of each site that the way touches, but for those that are held.
  void FindOthersOn(const Way& way, std::vector<Cell>& touched) const;

  size_t Bytes() const {
    return sites_.capacity() * sizeof(Site) + 2 * posts_.capacity() * sizeof(Cell);
  }

 private:
  struct Site {
    Box box;
    size_t first_post;
    size_t posts;
  };

  // Among the cells of `within`; and, if `skip_held`, outside the sites.
  std::optional<Cell> FirstTouched(Cell from, Cell to, const Box& within,
                                   bool skip_held = false) const;

  const GridLayer* layer_ = nullptr;
  const Gait* gait_ = nullptr;
  std::vector<Site> sites_;
  std::vector<Cell> posts_;  // Site by site, and row by row.
  std::vector<Cell> outer_posts_;
};

}  // namespace jerboa
