#include <gtest/gtest.h>

#include <map>
#include <string>
#include <utility>

#include "client/npc/behavior_tree.h"
#include "client/npc/state_machine.h"
#include "client/npc/think_schedule.h"

namespace jerboa::npc {
namespace {

using enum Progress;

// Leaves are letters. Each gives the result set for it, and writes itself in the log; a halt is
// written as "!" and the letter.
struct Puppet {
  std::map<char, Progress> results;
  std::string log;
  TreeMemory memory;
};
using Tree = BehaviorTree<Puppet>;

Tree::Node Leaf(char name) {
  return Tree::Action(
      [name](Puppet& puppet, Tick) {
        puppet.log += name;
        return puppet.results.at(name);
      },
      [name](Puppet& puppet) { puppet.log += {'!', name}; });
}

Tree::Node Check(char name) {
  return Tree::Condition([name](Puppet& puppet) { return puppet.results.at(name) == kSuccess; });
}

// The log of one update, and then "+", "-" or "~" for success, failure or running.
std::string Think(const Tree& tree, Puppet& puppet, Tick now = 0) {
  const Progress progress = tree.Update(puppet, puppet.memory, now);
  return std::exchange(puppet.log, "") + "+-~"[static_cast<int>(progress)];
}

TEST(BehaviorTree, ASequenceResumesAtItsRunningChildAndStopsAtAFailure) {
  const Tree tree(Tree::Sequence({Leaf('a'), Leaf('b'), Leaf('c')}));
  Puppet puppet{{{'a', kSuccess}, {'b', kRunning}, {'c', kSuccess}}};
  Puppet twin = puppet;
  EXPECT_EQ(Think(tree, puppet), "ab~");
  EXPECT_EQ(Think(tree, puppet), "b~");
  EXPECT_EQ(Think(tree, twin), "ab~");
  puppet.results['b'] = kSuccess;
  EXPECT_EQ(Think(tree, puppet), "bc+");
  puppet.results['b'] = kFailure;
  EXPECT_EQ(Think(tree, puppet), "ab-");
}

TEST(BehaviorTree, ASelectorTakesTheFirstChildThatDoesNotFail) {
  const Tree tree(Tree::Selector({Leaf('a'), Leaf('b')}));
  Puppet puppet{{{'a', kFailure}, {'b', kRunning}}};
  EXPECT_EQ(Think(tree, puppet), "ab~");
  puppet.results = {{'a', kSuccess}, {'b', kFailure}};
  EXPECT_EQ(Think(tree, puppet), "b-");
  EXPECT_EQ(Think(tree, puppet), "a+");
}

TEST(BehaviorTree, AnInterruptedActionIsHaltedBeforeItsRivalBegins) {
  const Tree tree(Tree::ReactiveSelector(
      {Tree::ReactiveSequence({Check('?'), Leaf('a')}), Tree::Sequence({Leaf('b'), Leaf('c')})}));
  Puppet puppet{{{'?', kFailure}, {'a', kRunning}, {'b', kSuccess}, {'c', kRunning}}};
  EXPECT_EQ(Think(tree, puppet), "bc~");
  EXPECT_EQ(Think(tree, puppet), "c~");
  puppet.results['?'] = kSuccess;
  EXPECT_EQ(Think(tree, puppet), "!ca~");
  puppet.results['?'] = kFailure;
  EXPECT_EQ(Think(tree, puppet), "!abc~");
  tree.Halt(puppet, puppet.memory);
  EXPECT_EQ(Think(tree, puppet), "!cbc~");
}

TEST(BehaviorTree, AParallelCountsResultsAndHaltsTheRest) {
  const Tree tree(Tree::Parallel(2, {Leaf('a'), Leaf('b'), Leaf('c')}));
  Puppet puppet{{{'a', kSuccess}, {'b', kRunning}, {'c', kRunning}}};
  EXPECT_EQ(Think(tree, puppet), "abc~");
  puppet.results['b'] = kSuccess;
  EXPECT_EQ(Think(tree, puppet), "bc!c+");
  puppet.results = {{'a', kFailure}, {'b', kFailure}, {'c', kRunning}};
  EXPECT_EQ(Think(tree, puppet), "abc!c-");
}

TEST(BehaviorTree, InverterAndSucceederChangeOnlyFinalResults) {
  for (const auto& [result, inverted, succeeded] :
       {std::tuple{kSuccess, "a-", "a+"}, {kFailure, "a+", "a+"}, {kRunning, "a~", "a~"}}) {
    Puppet one{{{'a', result}}};
    Puppet other = one;
    EXPECT_EQ(Think(Tree(Tree::Inverter(Leaf('a'))), one), inverted);
    EXPECT_EQ(Think(Tree(Tree::Succeeder(Leaf('a'))), other), succeeded);
  }
}

TEST(BehaviorTree, RepeatCountsSuccessesOneATick) {
  const Tree tree(Tree::Repeat(3, Leaf('a')));
  Puppet puppet{{{'a', kSuccess}}};
  for (const char* expected : {"a~", "a~", "a+", "a~"}) EXPECT_EQ(Think(tree, puppet), expected);
  puppet.results['a'] = kFailure;
  EXPECT_EQ(Think(tree, puppet), "a-");
}

TEST(BehaviorTree, CooldownRunsFromTheEndOfItsChildAndOutlastsAHalt) {
  const Tree tree(Tree::Cooldown(10, Leaf('a')));
  Puppet puppet{{{'a', kRunning}}};
  EXPECT_EQ(Think(tree, puppet, 0), "a~");
  puppet.results['a'] = kSuccess;
  EXPECT_EQ(Think(tree, puppet, 5), "a+");
  tree.Halt(puppet, puppet.memory);
  EXPECT_EQ(Think(tree, puppet, 14), "-");
  EXPECT_EQ(Think(tree, puppet, 15), "a+");
}

enum class Mood { kCalm, kIdle, kWalk, kAngry, kMissing };

struct Sentry {
  std::string signals;
  std::string log;
  std::optional<Mood> mood;
};
using Machine = StateMachine<Sentry, Mood>;

Machine::StateRow Logged(Mood mood, std::optional<Mood> parent, const std::string& name) {
  const auto write = [&](const char* mark) {
    return [text = mark + name + " "](Sentry& sentry) { sentry.log += text; };
  };
  return {mood, parent, write("+"), write(""), write("-")};
}

Machine::Transition On(char signal, Mood from, Mood to) {
  return {from, to, [=](Sentry& s) { return s.signals.find(signal) != std::string::npos; }};
}

TEST(StateMachine, EntersUpdatesAndLeavesNestedStatesInOrder) {
  using enum Mood;
  const auto machine =
      Machine::Create({Logged(kCalm, {}, "calm"), Logged(kIdle, kCalm, "idle"),
                       Logged(kWalk, kCalm, "walk"), Logged(kAngry, {}, "angry")},
                      {On('w', kIdle, kWalk), On('s', kWalk, kWalk), On('a', kCalm, kAngry),
                       On('c', kAngry, kCalm), On('w', kAngry, kWalk)});
  ASSERT_TRUE(machine.ok()) << machine.status();
  Sentry sentry;
  const auto step = [&](const char* signals) {
    sentry.signals = signals;
    machine->Update(sentry, sentry.mood);
    return std::exchange(sentry.log, "");
  };
  EXPECT_EQ(step(""), "+calm +idle calm idle ");
  EXPECT_EQ(step(""), "calm idle ");
  EXPECT_EQ(step("w"), "-idle +walk calm walk ");
  EXPECT_TRUE(machine->IsIn(sentry.mood, kCalm));
  EXPECT_EQ(step("s"), "-walk +walk calm walk ");
  EXPECT_EQ(step("sa"), "-walk -calm +angry angry ");
  EXPECT_FALSE(machine->IsIn(sentry.mood, kCalm));
  EXPECT_EQ(step("cw"), "-angry +calm +idle calm idle ");
  step("a");
  EXPECT_EQ(step("w"), "-angry +calm +walk calm walk ");
  machine->Stop(sentry, sentry.mood);
  EXPECT_EQ(step(""), "-walk -calm +calm +idle calm idle ");
}

TEST(StateMachine, NamesTheRowThatDoesNotFit) {
  using enum Mood;
  EXPECT_FALSE(Machine::Create({}, {}).ok());
  EXPECT_EQ(Machine::Create({{kCalm}, {kCalm}}, {}).status().message(),
            "state row 1 repeats an earlier state");
  EXPECT_EQ(Machine::Create({{kCalm, kCalm}}, {}).status().message(),
            "state row 0 has a parent that is in no earlier row");
  EXPECT_EQ(Machine::Create({{kCalm}}, {{kCalm, kMissing}}).status().message(),
            "transition row 0 names a state that has no row");
}

TEST(ThinkSchedule, DistantNpcsThinkLessOftenAndAreSpreadOverTheTicks) {
  const ThinkSchedule schedule;
  for (const auto& [distance, period] : {std::pair{16.0F, 1}, {17, 2}, {60, 4}, {INFINITY, 8}}) {
    std::map<NpcId, int> thoughts;
    for (Tick now = 0; now < 8; ++now) {
      int due = 0;
      for (NpcId npc = 0; npc < 8 * 4000; npc += 8) {  // Ids that are alike modulo every period.
        if (!schedule.Due(npc, distance, now)) continue;
        ++due;
        ++thoughts[npc];
      }
      EXPECT_NEAR(due, 4000.0 / period, 100);
    }
    EXPECT_EQ(thoughts.size(), 4000);
    for (const auto& [npc, count] : thoughts) ASSERT_EQ(count, 8 / period);
  }
}

}  // namespace
}  // namespace jerboa::npc
