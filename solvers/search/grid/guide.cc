#include "solvers/search/grid/guide.h"

namespace jerboa {

Guide::Guide(const GridLayer& layer, const GoalSet& goals, const PriceScale& scale,
             const Metric& metric)
    : metric_(metric) {
  for (const Goal& goal : goals.goals()) Add(0, goals.BoxOf(layer, goal), 0);
  const size_t mouths = count_;
  // Going through very many takes longer than most searches. Any way by one ends with a walk from
  // where it comes out.
  if (constexpr size_t kMostHops = 512; layer.links().hops().size() > kMostHops) {
    double steps = INFINITY;
    for (size_t i = 0; i < mouths; ++i)
      steps = std::min(steps, layer.links().StepsFromExit(targets_[i].box));
    Add(mouths, layer.bounds(), metric_.Across(static_cast<int32_t>(steps), 0));
    return;
  }
  const auto for_each_shortcut = [&](auto visit) {
    for (const Hop& hop : layer.links().hops()) {
      const double cost = scale.PriceOf(hop.cost);
      if (cost < metric_.Across(std::abs(hop.to.x - hop.from.x), std::abs(hop.to.y - hop.from.y))) {
        visit(hop, cost);
      }
    }
  };
  for_each_shortcut([&](const Hop& hop, double) {
    Add(mouths, {hop.from, hop.from}, std::numeric_limits<double>::infinity());
  });
  // Lowers the tolls until no link beats the estimate, as Bellman and Ford would.
  for (bool lowered = count_ > mouths; lowered;) {
    lowered = false;
    for_each_shortcut([&](const Hop& hop, double cost) {
      Target& target = *std::find_if(&targets_[mouths], targets_.data() + count_,
                                     [&](const Target& t) { return t.box.Contains(hop.from); });
      if (const double toll = cost + Estimate(hop.to); toll < target.toll) {
        target.toll = toll;
        lowered = true;
      }
    });
  }
}

void Guide::Add(size_t first, const Box& box, double toll) {
  if (count_ - first < kBoxesPerKind) {
    targets_[count_++] = {box, toll};
    return;
  }
  Target& nearest = *std::ranges::min_element(&targets_[first], targets_.data() + count_, {},
                                              [&](const Target& target) {
                                                const Box joined = target.box.Join(box);
                                                return joined.width() + joined.height();
                                              });
  nearest.box = nearest.box.Join(box);
}

}  // namespace jerboa
