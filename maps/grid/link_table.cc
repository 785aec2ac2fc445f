#include "maps/grid/link_table.h"

#include <cmath>
#include <map>

#include "base/checkpoint.h"
#include "maps/grid/direction.h"

namespace jerboa {
namespace {

// The least measure(cell) of a list that is sorted by row, where none is less than the count of
// rows between its cell and those from `top` to `foot`.
template <class List, class CellOfItem, class Measure>
double LeastNear(const List& list, CellOfItem cell_of, int32_t top, int32_t foot, Measure measure) {
  const auto row_of = [&](const auto& item) { return std::invoke(cell_of, item).y; };
  const auto middle = std::ranges::lower_bound(list, top, {}, row_of);
  double least = INFINITY;
  for (auto item = middle; item != list.end() && row_of(*item) - foot < least; ++item)
    least = std::min<double>(least, measure(std::invoke(cell_of, *item)));
  for (auto item = middle; item != list.begin() && top - row_of(*--item) < least;)
    least = std::min<double>(least, measure(std::invoke(cell_of, *item)));
  return least;
}

}  // namespace

LinkTable::LinkTable(std::vector<GridLink> links, std::vector<Cell> forced, const Box& bounds)
    : links_(std::move(links)) {
  std::ranges::sort(forced, kBefore);
  const std::vector<uint32_t> locks = NumberLocks();
  for (size_t i = 0; i < links_.size(); ++i) {
    const GridLink& link = links_[i];
    const auto add = [&](Cell from, Cell to) {
      CheckpointIfFull(by_from_, 9);
      if (from != to) by_from_.push_back({{from, to, link.cost, &link}, to, locks[i]});
      if (!std::ranges::binary_search(forced, to, kBefore)) return;
      landings_.push_back(to);
      for (uint32_t direction = 0; direction < 8; ++direction) {
        const Cell next = Step(to, direction);
        if (next != from && bounds.Contains(next))
          by_from_.push_back({{from, next, link.cost, &link}, to, locks[i]});
      }
    };
    add(link.from, link.to);
    for (const Cell from : link.also_from) add(from, link.to);
    if (link.two_way) add(link.to, link.from);
    ids_.push_back(link.id);
  }
  by_from_.shrink_to_fit();
  std::ranges::stable_sort(by_from_, kBefore, &Hop::from);
  for (const Hop& hop : by_from_) by_to_.push_back(&hop);
  std::ranges::stable_sort(by_to_, kBefore, &Hop::to);
  std::ranges::sort(ids_);
  std::ranges::sort(landings_, kBefore);
}

LinkTable::LinkTable(const LinkTable& all, std::span<const std::string_view> shut) {
  std::vector<const Hop*> kept(all.by_from_.size());
  by_from_.reserve(kept.size());
  for (const Hop& hop : all.by_from_) {
    if (std::ranges::binary_search(shut, std::string_view(hop.link->id))) {
      shut_ends_.insert(shut_ends_.end(), {hop.from, hop.to});
    } else {
      kept[all.NumberOf(hop)] = &by_from_.emplace_back(hop);
    }
  }
  for (const Hop* hop : all.by_to_) {
    if (const Hop* const own = kept[all.NumberOf(*hop)]) by_to_.push_back(own);
  }
  std::ranges::sort(shut_ends_, kBefore);
}

// Fills `words_` and `locks_`, and gives each link's lock.
std::vector<uint32_t> LinkTable::NumberLocks() {
  for (const GridLink& link : links_)
    words_.insert(words_.end(), link.needs.begin(), link.needs.end());
  std::ranges::sort(words_);
  words_.erase(std::ranges::unique(words_).begin(), words_.end());
  words_.shrink_to_fit();
  std::map<std::vector<uint32_t>, uint32_t> known = {{{}, 0}};
  locks_.EndList();
  std::vector<uint32_t> locks;
  for (GridLink& link : links_) {
    std::vector<uint32_t> numbers;
    for (const std::string& word : std::exchange(link.needs, {}))
      numbers.push_back(std::ranges::lower_bound(words_, word) - words_.begin());
    const auto [entry, fresh] = known.try_emplace(numbers, known.size());
    locks.push_back(entry->second);
    if (!fresh) continue;
    for (const uint32_t number : numbers) locks_.Add(number);
    locks_.EndList();
  }
  return locks;
}

bool LinkTable::Unlock(std::span<const std::string> has, Keys& keys) const {
  if (words_.empty()) return false;
  std::vector<bool> held(words_.size());
  for (const std::string& word : has) {
    const auto found = std::ranges::lower_bound(words_, word);
    if (found != words_.end() && *found == word) held[found - words_.begin()] = true;
  }
  keys.resize(locks_.size());
  for (uint32_t lock = 0; lock < locks_.size(); ++lock)
    keys[lock] =
        std::ranges::all_of(locks_[lock], [&](uint32_t word) -> bool { return held[word]; });
  return std::count(keys.begin(), keys.end(), true) > 1;
}

double LinkTable::DistanceToEntrance(Cell cell) const {
  return LeastNear(by_from_, &Hop::from, cell.y, cell.y, [&](Cell other) {
    const double dx = other.x - cell.x;
    const double dy = other.y - cell.y;
    return std::sqrt(dx * dx + dy * dy);
  });
}

double LinkTable::StepsFromExit(const Box& box) const {
  return LeastNear(by_to_, &Hop::to, box.min.y, box.max.y,
                   [&](Cell other) { return StepsBetween(other, box.Clamp(other)); });
}

size_t LinkTable::Bytes() const {
  return links_.size() * (sizeof(GridLink) + sizeof(std::string_view)) +
         by_from_.capacity() * sizeof(Hop) + by_to_.size() * sizeof(void*) +
         (shut_ends_.size() + landings_.size()) * sizeof(Cell) +
         words_.size() * sizeof(std::string) + locks_.Bytes();
}

}  // namespace jerboa
