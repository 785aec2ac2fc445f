#include "client/npc/move_to.h"

#include <gtest/gtest.h>

#include <set>
#include <vector>

#include "client/npc/steering.h"
#include "tests/client/npc/drawn_grid.h"

namespace jerboa::npc {
namespace {

// One NPC on open ground, with a navigator that gives straight lines after `delay` ticks.
class Walker final : public Navigator {
 public:
  explicit Walker(NpcId npc = 1) : move_to_(*this, npc) {}

  void Request(NpcId, Vec2 start, Vec2 goal) override {
    asked_at.push_back(now);
    pending = PathAnswer{kind, {{start, kind == PathAnswer::Kind::kPartial ? goal / 2 : goal}}};
  }
  std::optional<PathAnswer> Take(NpcId) override {
    return now >= asked_at.back() + delay ? std::exchange(pending, std::nullopt) : std::nullopt;
  }
  void Cancel(NpcId) override { pending.reset(); }
  uint64_t MapChanges() const override { return changes; }

  MoveTo& move_to() { return move_to_; }
  const Body& body() const { return body_; }

  // Until the walk ends, or for `ticks`.
  Progress Walk(Vec2 target, Tick ticks, Vec2 target_velocity = {}) {
    Progress progress = Progress::kRunning;
    for (const Tick end = now + ticks; now < end && progress == Progress::kRunning; ++now) {
      progress = move_to_.Update(body_, target, now);
      Move();
      target += target_velocity * kDt;
    }
    return progress;
  }

  void Teleport() { body_.position = move_to_.follower().FinishLink(); }

  void Move() {
    const Vec2 force = move_to_.Steer(body_, kDt);
    if (!held) Advance(body_, force, kDt);
  }

  Tick now = 0;
  Tick delay = 1;
  PathAnswer::Kind kind = PathAnswer::Kind::kFound;
  uint64_t changes = 0;
  bool held = false;
  std::vector<Tick> asked_at;
  std::optional<PathAnswer> pending;

 private:
  Body body_;
  MoveTo move_to_;
};

TEST(MoveTo, AsksOnceRunsWhileItWalksAndSucceeds) {
  Walker walker;
  EXPECT_EQ(walker.Walk({20, 0}, 40), Progress::kRunning);
  EXPECT_EQ(walker.Walk({20, 0}, 40), Progress::kSuccess);
  EXPECT_LT(Distance(walker.body().position, {20, 0}), 0.5);
  EXPECT_EQ(walker.asked_at.size(), 1);
}

TEST(MoveTo, FailsOnNoPathAndAtTheEndOfAPartialOne) {
  Walker walker;
  walker.kind = PathAnswer::Kind::kNoPath;
  EXPECT_EQ(walker.Walk({20, 0}, 2), Progress::kFailure);
  walker.kind = PathAnswer::Kind::kPartial;
  EXPECT_EQ(walker.Walk({20, 0}, 100), Progress::kFailure);
  EXPECT_NEAR(walker.body().position.x, 10, 0.5);
}

TEST(MoveTo, FollowsAMovingTargetWithThrottledRequests) {
  Walker walker;
  EXPECT_EQ(walker.Walk({5, 0}, 100, {0, 20}), Progress::kRunning);
  EXPECT_GT(walker.asked_at.size(), 10);
  for (size_t i = 1; i < walker.asked_at.size(); ++i) {
    EXPECT_GE(walker.asked_at[i] - walker.asked_at[i - 1], 5);
  }
  Walker catcher;
  EXPECT_EQ(catcher.Walk({5, 0}, 100, {0, 2}), Progress::kSuccess);
}

TEST(MoveTo, AWalkThatFailsAndIsStartedAgainIsThrottledToo) {
  Walker walker;
  walker.kind = PathAnswer::Kind::kNoPath;
  while (walker.now < 17) EXPECT_EQ(walker.Walk({20, 0}, 10), Progress::kFailure);
  walker.Walk({0, 20}, 1);
  EXPECT_EQ(walker.asked_at, (std::vector<Tick>{0, 5, 10, 15, 17}));
}

TEST(MoveTo, DropsAPathThatWasAskedForBeforeALink) {
  Walker walker;
  walker.Walk({90, 0}, 1);
  walker.pending->path = {{{0, 0}, {15, 0}, {70, 0}, {90, 0}}, {{1, "portal"}}};
  walker.Walk({90, 0}, 5);
  walker.delay = 45;
  ++walker.changes;
  walker.Walk({90, 0}, 40);
  ASSERT_EQ(walker.asked_at.size(), 2);
  ASSERT_NE(walker.move_to().follower().link(), nullptr);
  walker.Teleport();
  walker.delay = 1;
  walker.Walk({90, 0}, 2);
  ASSERT_EQ(walker.asked_at.size(), 3);
  EXPECT_EQ(walker.Walk({90, 0}, 60), Progress::kSuccess);
}

TEST(MoveTo, IsNotStarvedByAServiceSlowerThanItsThrottle) {
  Walker walker;
  walker.delay = 12;
  walker.Walk({30, 0}, 60, {5, 0});
  EXPECT_GT(walker.body().position.x, 15);
}

TEST(MoveTo, AMapChangeMakesEachNpcAskOnceAtItsOwnMoment) {
  std::set<Tick> moments;
  for (NpcId npc = 0; npc < 200; ++npc) {
    Walker walker(npc);
    walker.Walk({100, 0}, 10);
    ++walker.changes;
    walker.Walk({100, 0}, 60);
    ASSERT_EQ(walker.asked_at.size(), 2);
    EXPECT_LT(walker.asked_at[1], 30);
    moments.insert(walker.asked_at[1]);
  }
  EXPECT_EQ(moments.size(), 20);
}

TEST(MoveTo, KeepsToItsOldPathThroughAnErrorAndGivesUpWithoutOne) {
  Walker walker;
  walker.Walk({30, 0}, 10);
  walker.kind = PathAnswer::Kind::kError;
  ++walker.changes;
  EXPECT_EQ(walker.Walk({30, 0}, 100), Progress::kSuccess);
  EXPECT_GT(walker.asked_at.size(), 3);
  walker.asked_at.clear();
  EXPECT_EQ(walker.Walk({0, 0}, 100), Progress::kFailure);
  EXPECT_EQ(walker.asked_at.size(), 3);
}

TEST(MoveTo, ABodyThatIsHeldFastAsksAgainAndThenFails) {
  Walker walker;
  walker.held = true;
  EXPECT_EQ(walker.Walk({30, 0}, 40), Progress::kFailure);
  EXPECT_EQ(walker.asked_at.size(), 3);
}

TEST(MoveTo, OneLeafOfATreeTakesOverFromAnother) {
  using WalkerTree = BehaviorTree<Walker>;
  const WalkerTree tree(WalkerTree::ReactiveSelector(
      {WalkerTree::Sequence({WalkerTree::Condition([](Walker& w) { return w.now >= 20; }),
                             MoveToAction<Walker>([](Walker&) { return Vec2{0, 9}; })}),
       MoveToAction<Walker>([](Walker&) { return Vec2{99, 0}; })}));
  Walker walker;
  TreeMemory memory;
  for (; walker.now < 99 && tree.Update(walker, memory, walker.now) == Progress::kRunning;
       ++walker.now) {
    walker.Move();
  }
  EXPECT_LE(Distance(walker.body().position, {0, 9}), 0.5);
  EXPECT_EQ(walker.asked_at, (std::vector<Tick>{0, 20}));

  tree.Update(walker, memory, walker.now);
  EXPECT_TRUE(walker.pending.has_value());
  tree.Halt(walker, memory);
  EXPECT_FALSE(walker.pending.has_value());
}

}  // namespace
}  // namespace jerboa::npc
