#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <queue>
#include <utility>
#include <vector>

namespace jerboa {

inline constexpr double kNoWay = std::numeric_limits<double>::infinity();

// The least cost from any of `starts` to each of `count` places, or kNoWay. It shares no code with
// the solvers. for_each_arc(from, visit) calls visit(to, cost) for each arc out of a place.
template <class ForEachArc>
std::vector<double> Dijkstra(size_t count, const std::vector<size_t>& starts,
                             ForEachArc for_each_arc) {
  using Entry = std::pair<double, size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  std::vector<double> costs(count, kNoWay);
  const auto reach = [&](size_t place, double cost) {
    if (cost >= costs[place]) return;
    costs[place] = cost;
    open.emplace(cost, place);
  };
  for (const size_t start : starts) reach(start, 0);
  while (!open.empty()) {
    const Entry next = open.top();
    open.pop();
    if (next.first > costs[next.second]) continue;
    for_each_arc(next.second, [&](size_t to, double cost) { reach(to, next.first + cost); });
  }
  return costs;
}

}  // namespace jerboa
