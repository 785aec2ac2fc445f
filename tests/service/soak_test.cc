#include <atomic>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "absl/strings/str_join.h"
#include "service/convert/convert.h"
#include "tests/service/requests.h"
#include "tests/solvers/grid/scene.h"

namespace jerboa {
namespace {

constexpr int kSoakSide = 64;

// The two maps that take turns under the name "keep", by map_version.
using Versions = std::map<std::string, GridData>;

// Changes the doors of one instance at random, and holds every answer to Dijkstra on whichever
// version of the map gave it.
class Churner {
 public:
  Churner(const Connection& api, const Versions& versions, unsigned seed)
      : api_(api), versions_(versions), random_(seed), name_(absl::StrCat("raid", seed)) {}

  // Gives the number of answers checked.
  int Step() {
    if (!Survives(ChangeDoor())) return 0;
    constexpr int kGoals = 32;
    const Cell start = AnyCell();
    std::vector<Cell> goals;
    v1::BatchRequest batch;
    for (int i = 0; i < kGoals; ++i) {
      auto& request = *batch.add_queries()->mutable_find_path() =
          PathRequest("keep", start, goals.emplace_back(AnyCell()));
      request.set_instance(name_);
      request.set_min_revision(revision_);
      if (i % 8 == 0) request.set_solver(v1::SOLVER_ASTAR);
    }
    v1::BatchResponse response;
    if (!Survives(api_.Call(batch, response))) return 0;
    const auto& answers = response.answers();
    if (answers.at(0).error().resend_instance()) return 0;  // The next change will say so too.
    Reference rules(versions_.at(answers.at(0).find_path().map_version()));
    for (const Patch& door : doors_) rules.Paint(door);
    const std::vector<double> costs = rules.CostsFrom(start);
    for (int i = 0; i < kGoals; ++i) {
      const Path path = AsPath(answers.at(i).find_path());
      const double cost = rules.IsFree(start) ? costs[rules.IndexOf(goals[i])] : kNoWay;
      EXPECT_EQ(path.outcome == Outcome::kFound, cost != kNoWay);
      if (cost == kNoWay) continue;
      EXPECT_NEAR(path.cost, cost, 1e-6);
      EXPECT_TRUE(rules.Walks(path));
    }
    return kGoals;
  }

 private:
  Cell AnyCell() { return {Pick(random_, kSoakSide - 2), Pick(random_, kSoakSide - 2)}; }

  // False if the server was killed, after which the doors are sent anew.
  bool Survives(const absl::Status& status) {
    if (status.ok()) return true;
    EXPECT_TRUE(absl::IsUnavailable(status) || absl::IsNotFound(status)) << status;
    v1::SetInstanceRequest whole;
    whole.set_map("keep");
    whole.set_instance(name_);
    whole.set_revision(++revision_);
    for (const Patch& door : doors_) ToProto(door, *whole.add_patches());
    EXPECT_TRUE(Eventually([&] { return StatusOf(api_, whole).ok(); }));
    return false;
  }

  absl::Status ChangeDoor() {
    const std::string id = absl::StrCat(Pick(random_, 12));
    std::erase_if(doors_, [&](const Patch& door) { return door.id == id; });
    v1::UpdateInstanceRequest update;
    update.set_map("keep");
    update.set_instance(name_);
    update.set_revision(++revision_);
    update.add_remove(id);
    if (const int kind = Pick(random_, 3); kind != 0) {
      const Cell at = AnyCell();
      Patch& door = doors_.emplace_back(Wall(id, at, {at.x + 2, at.y + 1}));
      if (kind == 1) door.terrain = ".";
      ToProto(door, *update.add_add());
    }
    return StatusOf(api_, update);
  }

  const Connection& api_;
  const Versions& versions_;
  std::mt19937 random_;
  const std::string name_;
  std::vector<Patch> doors_;
  uint64_t revision_ = 0;
};

// Set JERBOA_SOAK_SECONDS for a long one.
TEST(Soak, GivesNoWrongAnswerAndDoesNotGrow) {
  const char* setting = std::getenv("JERBOA_SOAK_SECONDS");
  const std::chrono::duration<double> length(setting != nullptr ? std::stod(setting) : 2);

  RealServer server({}, {"--log-level", "warning"});
  std::mt19937 random(7);
  Versions versions;
  std::vector<v1::PutMapRequest> uploads;
  for (int i = 0; i < 2; ++i) {
    const Rows rows = RandomRows(random, kSoakSide, kSoakSide);
    uploads.push_back(Upload("keep", MapFile(absl::StrJoin(rows, "/"))));
    versions[server.api().Get<v1::PutMapResponse>(uploads[i]).map_version()] = Draw(rows).data;
  }
  std::atomic<int64_t> answers = 0;
  const std::string address = server.address();
  std::vector<std::jthread> games;
  for (const unsigned seed : {1, 2, 3}) {
    games.emplace_back([&, seed](const std::stop_token& stop) {
      const Connection api(address);
      Churner churner(api, versions, seed);
      while (!stop.stop_requested() && !testing::Test::HasFailure()) answers += churner.Step();
    });
  }

  uint64_t first_bytes = 0;
  long first_threads = 0;
  int reloads = 0;
  int kills = 0;
  for (int tenth = 1; tenth <= 10 && !HasFailure(); ++tenth) {
    for (const auto end = std::chrono::steady_clock::now() + length / 10;
         std::chrono::steady_clock::now() < end;) {
      server.api().Get<v1::PutMapResponse>(uploads[reloads++ % 2]);
      // The later half runs on, so that growth would show.
      if (tenth <= 4 && reloads % 5 == 0 && reloads >= 20 * kills) {
        const auto upload = server.api().Start(uploads[reloads++ % 2]);
        std::this_thread::sleep_for(std::chrono::microseconds(Pick(random, 10'000)));
        server.Stop(SIGKILL);
        server.Restart();
        ++kills;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    const uint64_t bytes = server.Stats().allocated_bytes();
    const long threads = server.process().Status("Threads");
    std::cout << answers << " answers, " << reloads << " reloads, " << kills << " kills: " << bytes
              << " bytes allocated, " << server.process().Status("VmRSS") << " KB resident, "
              << threads << " threads\n";
    if (tenth == 6) std::tie(first_bytes, first_threads) = std::tie(bytes, threads);
  }
  games.clear();
  EXPECT_GT(answers, 0);
  EXPECT_TRUE(
      Eventually([&] { return server.Stats().allocated_bytes() <= first_bytes + (2 << 20); }));
  EXPECT_TRUE(ThreadsLevelAt(server, first_threads));
}

}  // namespace
}  // namespace jerboa
