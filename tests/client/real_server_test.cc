// The client and the NPC kit against the real server.

#include <gmock/gmock.h>

#include <array>
#include <cstdlib>
#include <deque>
#include <set>
#include <thread>

#include "client/client.h"
#include "client/npc/move_to.h"
#include "client/npc/tactics.h"
#include "client/service_navigator.h"
#include "service/server.h"
#include "tests/client/queries.h"
#include "tests/files.h"

namespace jerboa {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

// From (0,0) to (4,0) costs 4; with (2,0) shut, 8.
constexpr char kKeep[] = "type octile\nheight 3\nwidth 5\nmap\n.....\n.@@@.\n.....\n";

class ClientAndServer : public testing::Test {
 protected:
  ClientAndServer() {
    WriteWhole(maps_.path() / "keep.map", kKeep);
    options_.listen = "127.0.0.1:0";
    options_.service.catalog.folder = maps_.path();
    options_.service.workers = 2;
  }

  // On the same port as last time, if any.
  void StartServer() {
    server_.reset();
    server_ = Server::Start(options_).value();
    options_.listen = server_->address();
  }

  void Connect(ClientOptions options = {.deadline = kPatience}) {
    if (options.address.empty()) options.address = options_.listen;
    client_ = Client::Connect(options).value();
  }

  void Start() {
    StartServer();
    Connect();
  }

  absl::StatusOr<v1::Answer> Await(const v1::Query& query, AskOptions options = {}) {
    client_->Ask(query, std::move(options));
    client_->Flush();
    std::vector<Reply> replies;
    for (; replies.empty(); replies = client_->Collect()) std::this_thread::sleep_for(1ms);
    EXPECT_EQ(replies.size(), 1);
    return replies[0].answer;
  }

  double RaidCost() { return Await(PathTo(4, raid_)).value().find_path().cost(); }

  v1::GetMapResponse MapOf(const InstanceName& name) {
    v1::Query query;
    query.mutable_get_map()->set_map(name.map);
    query.mutable_get_map()->set_instance(name.instance);
    return Await(query).value().get_map();
  }

  const InstanceName raid_{"keep", "raid"};
  TempFolder maps_;
  ServerOptions options_;
  std::unique_ptr<Server> server_;
  std::unique_ptr<Client> client_;
};

TEST_F(ClientAndServer, EachQueryOfABatchHasItsOwnFate) {
  WriteWhole(maps_.path() / "城.map", kKeep);  // No header can hold this name as it is.
  Start();
  client_->Ask(PathTo(4));
  client_->Ask(PathTo(4, {"nowhere", ""}), {.route = "keep"});
  client_->Ask(PathTo(4, {"keep", "another's"}));
  client_->Ask({}, {.route = "keep"});
  client_->Ask(PathTo(3, {"城", ""}));
  ASSERT_TRUE(client_->Wait(kPatience));
  const std::vector<Reply> replies = client_->Collect();
  ASSERT_EQ(replies.size(), 5);
  EXPECT_EQ(replies[0].answer.value().find_path().cost(), 4);
  EXPECT_THAT(replies[1].answer.status().ToString(), HasSubstr("nowhere"));
  EXPECT_TRUE(absl::IsNotFound(replies[2].answer.status()));
  EXPECT_TRUE(absl::IsInvalidArgument(replies[3].answer.status()));
  EXPECT_EQ(replies[4].answer.value().find_path().cost(), 3);
  EXPECT_EQ(client_->stats().batches, 2);
}

TEST_F(ClientAndServer, ARouteSeesEachInstanceThatItNames) {
  WriteWhole(maps_.path() / "yard.map", kKeep);
  WriteWhole(
      maps_.path() / "yard.settings.json",
      R"({"links": [{"id": "in", "from": {"x": 0, "y": 0}, "to_map": "keep", "to": {"x": 0, "y": 0}}]})");
  Start();
  v1::Query query;
  v1::FindRouteRequest& route = *query.mutable_find_route();
  route.set_map("yard");
  route.mutable_start();
  route.mutable_goal()->set_map("keep");
  route.mutable_goal()->set_x(4);
  route.add_instances()->set_map(raid_.map);
  route.mutable_instances(0)->set_instance(raid_.instance);
  const auto cost = [&](const std::string& key) {
    return Await(query, {.route = key}).value().find_route().cost();
  };
  for (const char* key : {"", "another replica"}) {
    client_->SetInstance(raid_, {WallAt("gate", 2)});
    EXPECT_EQ(cost(key), 8);
    StartServer();
    EXPECT_EQ(cost(key), 8);
    ASSERT_EQ(client_->UpdateInstance(raid_, {"gate"}, {}), absl::OkStatus());
    EXPECT_EQ(cost(key), 4);
  }
  ASSERT_EQ(client_->DeleteInstance(raid_), absl::OkStatus());
  EXPECT_TRUE(absl::IsNotFound(Await(query).status()));
}

TEST_F(ClientAndServer, AServerThatIsDownFailsQueriesButLosesNoDoor) {
  Start();
  server_.reset();
  client_->SetInstance(raid_, {WallAt("gate", 2)});
  const absl::Status failure = Await(PathTo(4, raid_), {.deadline = 500ms}).status();
  EXPECT_TRUE(absl::IsDeadlineExceeded(failure));
  EXPECT_THAT(failure.ToString(), HasSubstr(options_.listen));
  EXPECT_THAT(failure.ToString(), HasSubstr("UNAVAILABLE"));
  StartServer();
  ASSERT_TRUE(client_->Wait(kPatience));  // With no query to prompt it.
  client_->Collect();
  EXPECT_TRUE(client_->InstanceStatus(raid_).ok());
  EXPECT_EQ(RaidCost(), 8);
}

TEST_F(ClientAndServer, TicksGoOnThroughRestartsAndEveryQueryIsAnsweredOnceWithItsDoor) {
  Start();
  client_->SetInstance(raid_, {WallAt("gate", 2)});
  ASSERT_EQ(RaidCost(), 8);
  std::set<Ticket> owed;
  for (int tick = 0; tick < 60 || !owed.empty(); ++tick) {
    if (tick == 10 || tick == 40) server_.reset();
    if (tick == 20 || tick == 41) StartServer();
    for (const Reply& reply : client_->Collect()) {
      ASSERT_EQ(owed.erase(reply.ticket), 1);
      ASSERT_EQ(reply.answer.value().find_path().cost(), 8);
    }
    for (int i = 0; i < 20 && tick < 60; ++i) owed.insert(client_->Ask(PathTo(4, raid_)));
    client_->Flush();
    std::this_thread::sleep_for(5ms);
  }
  EXPECT_GE(client_->stats().instance_resends, 1);
}

TEST_F(ClientAndServer, AReplicaThatTakesOverIsGivenTheDoors) {
  const std::unique_ptr<Server> spare = Server::Start(options_).value();
  StartServer();
  Connect(
      {.address = "ipv4:" + server_->address() + "," + spare->address(), .deadline = kPatience});
  client_->SetInstance(raid_, {});
  ASSERT_TRUE(client_->UpdateInstance(raid_, {}, {WallAt("gate", 2)}).ok());
  EXPECT_EQ(RaidCost(), 8);
  server_.reset();
  EXPECT_EQ(RaidCost(), 8);
  EXPECT_EQ(client_->stats().instance_resends, 1);
}

TEST_F(ClientAndServer, AServerTooSlowForADeadlineFailsThatQueryAlone) {
  const std::string row = std::string(1500, '.') + "\n";
  std::string plain = "type octile\nheight 1500\nwidth 1500\nmap\n";
  for (int y = 0; y < 1500; ++y) plain += row;
  WriteWhole(maps_.path() / "plain.map", plain);
  options_.service.catalog.index = IndexMode::kOff;
  Start();
  v1::Query slow = PathTo(1499, {"plain", ""});
  slow.mutable_find_path()->set_solver(v1::SOLVER_DIJKSTRA);
  EXPECT_TRUE(absl::IsDeadlineExceeded(Await(slow, {.deadline = 2ms}).status()));
  EXPECT_EQ(Await(PathTo(4, {"plain", ""})).value().find_path().cost(), 4);
  client_->Ask(slow);
  client_->Flush();
  client_.reset();  // With a call in flight.
}

TEST_F(ClientAndServer, ABadPatchFailsItsInstanceUntilItIsTakenAway) {
  Start();
  client_->SetInstance(raid_, {WallAt("gate", 2)});
  ASSERT_EQ(RaidCost(), 8);
  v1::Patch bad = WallAt("lava-pit", 1);
  bad.set_terrain("no such terrain");
  ASSERT_TRUE(client_->UpdateInstance(raid_, {}, {bad}).ok());
  const absl::Status failure = Await(PathTo(4, raid_)).status();
  EXPECT_TRUE(absl::IsInvalidArgument(failure));
  EXPECT_THAT(failure.ToString(), HasSubstr("lava-pit"));
  EXPECT_EQ(client_->InstanceStatus(raid_), failure);
  ASSERT_TRUE(client_->UpdateInstance(raid_, {"lava-pit"}, {}).ok());
  EXPECT_EQ(RaidCost(), 8);
}

TEST_F(ClientAndServer, AnInstanceCanBeMadeAgainByThisGameServerOrItsSuccessor) {
  Start();
  client_->SetInstance(raid_, {WallAt("gate", 2)});
  ASSERT_EQ(RaidCost(), 8);
  ASSERT_TRUE(client_->DeleteInstance(raid_).ok());
  client_->SetInstance(raid_, {});
  EXPECT_EQ(RaidCost(), 4);

  Connect();
  EXPECT_TRUE(absl::IsNotFound(client_->UpdateInstance(raid_, {"gate"}, {})));
  client_->SetInstance(raid_, {WallAt("gate", 2)});
  EXPECT_EQ(RaidCost(), 8);
  ASSERT_TRUE(client_->DeleteInstance(raid_).ok());
  ASSERT_TRUE(client_->Wait(kPatience));
  EXPECT_TRUE(absl::IsNotFound(Await(PathTo(4, raid_)).status()));
}

TEST_F(ClientAndServer, SpeaksMutualTlsAndSendsItsToken) {
  const TempFolder secrets;
  const std::string cert = secrets.path() / "cert.pem";
  const std::string key = secrets.path() / "key.pem";
  const std::string command =
      "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=jerboa.test "
      "-addext subjectAltName=DNS:jerboa.test -out '" +
      cert + "' -keyout '" + key + "' 2>/dev/null";
  ASSERT_EQ(std::system(command.c_str()), 0);
  options_.rpc = {.tls_cert = cert, .tls_key = key, .tls_client_ca = cert};
  options_.service.token_file = secrets.path() / "token";
  WriteWhole(options_.service.token_file, "sesame");
  StartServer();

  const ClientTls tls{ReadWhole(cert), ReadWhole(cert), ReadWhole(key), "jerboa.test"};
  Connect({.tls = tls, .token = "sesame\r\n", .deadline = kPatience});
  EXPECT_TRUE(Await(PathTo(4)).ok());
  Connect({.tls = tls, .token = "barley", .deadline = kPatience});
  EXPECT_TRUE(absl::IsUnauthenticated(Await(PathTo(4)).status()));
  Connect({.token = "sesame", .deadline = 200ms});
  EXPECT_FALSE(Await(PathTo(4)).ok());
}

TEST(ClientOptions, BadOnesAreRefusedWithTheCause) {
  const auto complaint = [](ClientOptions options) {
    options.address = "unused";
    return Client::Connect(options).status().ToString();
  };
  EXPECT_THAT(Client::Connect({}).status().ToString(), HasSubstr("address"));
  EXPECT_THAT(complaint({.token = "two\nlines"}), HasSubstr("token"));
  EXPECT_THAT(complaint({.deadline = 0ms}), HasSubstr("deadline"));
  EXPECT_THAT(complaint({.min_backoff = 9s}), HasSubstr("backoff"));
  EXPECT_THAT(complaint({.max_batch = 0}), HasSubstr("max_batch"));
  EXPECT_THAT(complaint({.tls = ClientTls{"/etc/ca.pem"}}), HasSubstr("PEM text"));
  EXPECT_THAT(complaint({.tls = ClientTls{.private_key = "-----BEGIN "}}), HasSubstr("together"));
}

TEST_F(ClientAndServer, MoveToGoesRoundADoorThatShutsAndFailsOnceThereIsNoWay) {
  WriteWhole(maps_.path() / "scaled.map", kKeep);
  WriteWhole(maps_.path() / "scaled.settings.json",
             R"({"cell_size": 2, "origin": {"x": -10, "y": -10}})");
  Start();
  for (const InstanceName& name : {raid_, InstanceName{"scaled", "raid"}}) {
    client_->SetInstance(name, {});
    const v1::GetMapResponse map = MapOf(name);
    npc::WalkGrid walls = ToWalkGrid(map).value();
    ServiceNavigator navigator(*client_, PathTo(0, name).find_path(), Projection::ForGrid(map));
    npc::MoveTo walk(navigator, 1);
    npc::Body body{.position = walls.frame().Center(0, 0)};
    auto walk_to = [&, now = npc::Tick{0}](int x, int door_y) mutable {
      npc::Progress progress = npc::Progress::kRunning;
      for (int step = 0; step < 300 && progress == npc::Progress::kRunning; ++step, ++now) {
        client_->Collect();
        if (step == 1) {
          const v1::Patch door = WallAt(std::to_string(door_y), 2, door_y);
          EXPECT_TRUE(client_->UpdateInstance(name, {}, {door}).ok());
          walls.SetFree(2, door_y, false);
        }
        progress = walk.Update(body, walls.frame().Center(x, 0), now);
        walls.Advance(body, walk.Steer(body, 0.1F), 0.1F);
        client_->Wait(kPatience);
      }
      return progress;
    };
    EXPECT_EQ(walk_to(4, 0), npc::Progress::kSuccess) << name.map;
    EXPECT_LE(Distance(body.position, walls.frame().Center(4, 0)), 0.5);
    EXPECT_EQ(walk_to(0, 2), npc::Progress::kFailure) << name.map;

    v1::Query query;
    v1::GetFlowFieldRequest& request = *query.mutable_get_flow_field();
    request.set_map(name.map);
    request.set_instance(name.instance);
    request.mutable_window()->mutable_min()->set_x(2);
    request.mutable_window()->mutable_max()->set_x(4);
    const npc::Vec2 goal = walls.frame().Center(3, 0);
    *request.add_goals() = Projection::ForGrid(map).to_map(1, Projection::End::kGoal, goal);
    const npc::FlowField field = ToFlowField(Await(query).value().get_flow_field(), map).value();
    EXPECT_TRUE(field.AtGoal(goal));
    EXPECT_EQ(field.DirectionAt(walls.frame().Center(4, 0)), (npc::Vec2{-1, 0}));
    EXPECT_FALSE(field.Covers(walls.frame().Center(2, 0)));
  }
}

TEST_F(ClientAndServer, ATickIsOneBatch) {
  Start();
  v1::Query query = PathTo(4, raid_);
  query.mutable_find_path()->set_crowd("yard");
  v1::Crowd crowd;
  crowd.set_id("yard");
  crowd.add_x(2);
  crowd.add_y(2);
  crowd.set_cost(3);
  client_->SetCrowd(crowd);
  client_->SetInstance(raid_, {WallAt("gate", 2)});
  EXPECT_EQ(Await(query).value().find_path().cost(), 10);
  ASSERT_TRUE(client_->UpdateInstance(raid_, {"gate"}, {}).ok());
  EXPECT_EQ(Await(query).value().find_path().cost(), 4);
  EXPECT_EQ(client_->stats().batches, 2);
  client_->DeleteCrowd("yard");
  EXPECT_TRUE(absl::IsNotFound(Await(query).status()));
}

// Monsters on an open field with a wall down x = 12, but for its last rows.
class Monsters : public ClientAndServer {
 protected:
  struct Monster {
    npc::MoveTo walk;
    npc::Body body;
    npc::Progress progress = npc::Progress::kRunning;
  };

  Monsters() {
    std::string field = "type octile\nheight 24\nwidth 24\nmap\n";
    for (int y = 0; y < 24; ++y)
      field += std::string(12, '.') + (y < 20 ? "@" : ".") + std::string(11, '.') + "\n";
    WriteWhole(maps_.path() / "field.map", field);
    Start();
    map_ = MapOf({"field"});
    navigator_.emplace(*client_, PathTo(0, {"field", ""}).find_path(), Projection::ForGrid(map_));
  }

  Monster& Spawn(npc::Vec2 at) {
    return monsters_.emplace_back(
        Monster{{*navigator_, monsters_.size(), {.arrive_distance = 0.2F}}, {.position = at}});
  }

  // For twenty seconds.
  void Play(const std::function<npc::Progress(Monster&)>& think) {
    const npc::WalkGrid walls = ToWalkGrid(map_).value();
    for (const npc::Tick end = now_ + 200; now_ < end; ++now_) {
      client_->Collect();
      for (Monster& monster : monsters_) {
        if (const npc::Progress progress = think(monster); progress != npc::Progress::kRunning)
          monster.progress = progress;
        walls.Advance(monster.body, monster.walk.Steer(monster.body, 0.1F), 0.1F);
      }
      client_->Wait(kPatience);
    }
  }

  v1::GetMapResponse map_;
  std::optional<ServiceNavigator> navigator_;
  std::deque<Monster> monsters_;
  npc::Tick now_ = 0;
};

TEST_F(Monsters, KeepRangeFromNearAndFar) {
  const npc::Vec2 mark{6.5, 8.5};
  Spawn({7.5, 8.5});
  Spawn({20.5, 2.5});
  const auto think = [&](Monster& it) { return KeepRange(it.walk, it.body, mark, {4, 5}, now_); };
  Play(think);
  const uint64_t asked = client_->stats().queries;
  Play(think);
  EXPECT_EQ(client_->stats().queries, asked);
  for (const Monster& monster : monsters_) {
    EXPECT_EQ(monster.progress, npc::Progress::kSuccess);
    EXPECT_NEAR(Distance(monster.body.position, mark), 4.5, 1);
  }
}

TEST_F(Monsters, FleeFromAllThreatsUntilSafeOrCornered) {
  const std::array<npc::Vec2, 2> threats = {{{4.5, 6.5}, {9.5, 7.5}}};
  const Monster& hare = Spawn({6.5, 9.5});
  const auto flee = [&](float distance) {
    Play([&](Monster& it) { return Flee(it.walk, it.body, threats, {distance, 2}, now_); });
  };
  flee(10);
  EXPECT_EQ(hare.progress, npc::Progress::kSuccess);
  for (const npc::Vec2 threat : threats) EXPECT_GE(Distance(hare.body.position, threat), 9.5);
  flee(50);
  EXPECT_EQ(hare.progress, npc::Progress::kFailure);
  EXPECT_LE(Distance(hare.body.position, {23.5, 23.5}), 0.6);
}

TEST_F(Monsters, SurroundTheirPreyWhereverItGoes) {
  for (int i = 0; i < 8; ++i) Spawn({1.5F + i, 1.5});
  npc::Pack pack(*navigator_, 100, {1, 1.5});
  // Against the wall there is room for five.
  for (const auto& [prey, room] : {std::pair(npc::Vec2{18.5, 9.5}, 8), {{13.5, 4.5}, 5}}) {
    const uint64_t asked = client_->stats().queries;
    Play([&, at = prey](Monster& it) { return pack.Update(it.walk, it.body, at, now_); });
    std::set<std::pair<int, int>> cells;
    for (const Monster& monster : monsters_) {
      cells.emplace(monster.body.position.x, monster.body.position.y);
      EXPECT_EQ(monster.progress == npc::Progress::kSuccess,
                Distance(monster.body.position, prey) < 1.7);
    }
    EXPECT_EQ(cells.size(), 8);
    EXPECT_EQ(std::ranges::count(monsters_, npc::Progress::kSuccess, &Monster::progress), room);
    EXPECT_EQ(client_->stats().queries, asked + 1);
  }
}

TEST_F(ClientAndServer, TheNavigatorWalksAMeshAndNoticesAReloadAndALostQuery) {
  WriteWhole(maps_.path() / "floor.obj", "v 0 7 0\nv 0 7 20\nv 20 7 20\nv 20 7 0\nf 1 2 3 4\n");
  Start();
  ServiceNavigator on_mesh(*client_, PathTo(0, {"floor", ""}).find_path(),
                           Projection::ForMesh([](auto...) { return 7.0F; }));
  ServiceNavigator on_grid(*client_, PathTo(0).find_path(), Projection::ForGrid(MapOf({"keep"})));
  const auto ask = [&](ServiceNavigator& navigator, npc::Vec2 start, npc::Vec2 goal) {
    navigator.Request(1, start, goal);
    client_->Wait(kPatience);
    client_->Collect();
    return navigator.Take(1).value();
  };
  EXPECT_EQ(ask(on_mesh, {3, 4}, {15, 9}).path.points, (std::vector<npc::Vec2>{{3, 4}, {15, 9}}));

  EXPECT_EQ(ask(on_grid, {0, 0}, {1, 1}).kind, npc::PathAnswer::Kind::kNoPath);
  const uint64_t changes = on_grid.MapChanges();
  WriteWhole(maps_.path() / "keep.map", "type octile\nheight 2\nwidth 2\nmap\n..\n..\n");
  StartServer();
  EXPECT_EQ(ask(on_grid, {0, 0}, {1, 1}).kind, npc::PathAnswer::Kind::kFound);
  EXPECT_NE(on_grid.MapChanges(), changes);

  on_grid.Request(1, {0, 0}, {1, 1});
  EXPECT_FALSE(on_grid.Take(1));
  client_->Cancel(1);
  EXPECT_EQ(on_grid.Take(1).value().kind, npc::PathAnswer::Kind::kError);
}

}  // namespace
}  // namespace jerboa
