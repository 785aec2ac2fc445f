#include <csignal>

#include "absl/strings/str_split.h"
#include "service/convert/convert.h"
#include "solvers/load/load_world.h"
#include "tests/service/requests.h"

namespace jerboa {
namespace {

using testing::HasSubstr;

std::string Fetch(const RealServer& server, const std::string& path) {
  Process curl({"curl", "--silent", "--noproxy", "*", "http://" + server.http_address() + path});
  EXPECT_EQ(curl.Wait(), 0);
  return curl.output();
}

// The log's lines for `event`. Every line must be JSON.
std::vector<Json> Logged(RealServer& server, const std::string& event) {
  EXPECT_EQ(server.Stop(SIGTERM), 0);
  const std::vector<std::string> lines =
      absl::StrSplit(server.process().errors(), '\n', absl::SkipEmpty());
  std::vector<Json> found;
  for (const std::string& text : lines) {
    const Json line = Json::Parse(text, "log");
    if (line["event"].String() == event) found.push_back(line);
    EXPECT_EQ(line.status(), absl::OkStatus()) << text;
  }
  return found;
}

TEST(Metrics, CountByCallAndOutcomeAndHoldNoCallersText) {
  const RealServer server({{"keep.map", MapFile(kKeep)}}, {"--http", "127.0.0.1:0"});
  server.api().Get<v1::BatchResponse>(Repeated(AcrossKeep(), 3));
  server.api().Get<v1::FindPathResponse>(PathRequest("keep", {0, 0}, {1, 1}));
  EXPECT_EQ(StatusOf(server.api(), AcrossKeep("mischief\"}\n")).code(), Code::kNotFound);

  const std::string page = Fetch(server, "/metrics");
  for (const char* sample :
       {R"(call_duration_seconds_count{call="Batch",code="OK"} 1)",
        R"(call_duration_seconds_count{call="FindPath",code="NOT_FOUND"} 1)",
        R"(query_duration_seconds_count{call="FindPath",outcome="found"} 3)",
        R"(query_duration_seconds_count{call="FindPath",outcome="goal_blocked"} 1)",
        R"(reloads_total{result="loaded"} 1)", "queue_depth 0"}) {
    EXPECT_THAT(page, HasSubstr(absl::StrCat("\njerboa_", sample, "\n")));
  }
  EXPECT_THAT(page, testing::Not(HasSubstr("mischief")));
  EXPECT_EQ(Fetch(server, "/healthz"), "ok\n");
  EXPECT_EQ(Fetch(server, "/elsewhere"), "no such page\n");

  const std::string file = server.folder() / "page.txt";
  WriteWhole(file, page);
  Process promtool({"sh", "-c", R"(promtool check metrics < "$0")", file});
  EXPECT_EQ(promtool.Wait(), 0) << promtool.output() << promtool.errors();
}

TEST(Metrics, CountPathsBySolverAndLeaveTheOlderSeriesWhole) {
  const RealServer server({{"keep.map", MapFile(kKeep)}}, {"--http", "127.0.0.1:0"});
  for (const std::string solver : {"JPS_BIT", "JPS_BIT", "ASTAR", "ASTAR", "ASTAR", "ASTAR"}) {
    const std::string named = absl::StrCat(R"("solver": "SOLVER_)", solver, "\"");
    EXPECT_EQ(CostOf(server.api(), PathRequest("keep", {0, 0}, {4, 0}, named)), 4);
  }
  EXPECT_EQ(StatusOf(server.api(), AcrossKeep("none")).code(), Code::kNotFound);

  const std::string page = Fetch(server, "/metrics");
  for (const char* sample :
       {R"(path_duration_seconds_count{solver="jps-bit"} 2)",
        R"(path_duration_seconds_count{solver="astar"} 1)",
        R"(path_duration_seconds_count{solver="cache"} 3)",
        R"(query_duration_seconds_count{call="FindPath",outcome="found"} 6)"}) {
    EXPECT_THAT(page, HasSubstr(absl::StrCat("\njerboa_", sample, "\n")));
  }
}

TEST(Note, IsTheSolversInTheReplyTheCacheTheLogAndTheCommandLine) {
  RealServer server({{"bog.map", MapFile("S9G/...")},
                     {"bog.settings.json", R"({"terrain": {"9": {"cost": 9}}})"}},
                    {"--slow-query-ms", "0.000001", "--index", "off"});
  const std::string file = server.folder() / "bog.map";
  Workspace workspace;
  Path path;
  ASSERT_TRUE(LoadWorld(file).value().world->FindPath({.goal = {2, 0}}, workspace, path).ok());
  const std::string note = path.note;

  const v1::FindPathRequest request = PathRequest("bog", {0, 0}, {2, 0});
  EXPECT_EQ(server.api().Get<v1::FindPathResponse>(request).note(), note);
  const auto again = server.api().Get<v1::BatchResponse>(Repeated(request, 1));
  EXPECT_EQ(again.answers(0).find_path().note(), note);
  const Json line = Logged(server, "slow_query").at(0);
  EXPECT_EQ(line["solver"].String(), NameOf(path.solver));
  EXPECT_EQ(line["note"].present() ? line["note"].String() : "", note);

  Process text({JerboaProgram(), "path", file, "0,0", "2,0"});
  ASSERT_EQ(text.Wait(), 0);
  EXPECT_THAT(text.output(), HasSubstr(note.empty() ? "expanded)\n" : "expanded): " + note + "\n"));
  Process json({JerboaProgram(), "path", file, "0,0", "2,0", "--json"});
  ASSERT_EQ(json.Wait(), 0);
  EXPECT_THAT(json.output(), HasSubstr(R"("note":")" + note + "\""));
}

TEST(Note, IsWrittenToTheReply) {
  v1::FindPathResponse response;
  ToProto(Path{.note = "no index yet"}, WorldInfo(), response);
  EXPECT_EQ(response.note(), "no index yet");
}

TEST(IndexCache, SparesARestartItsBuildsAndMendsADamagedFile) {
  for (const std::string mode : {"background", "eager"}) {
    const TempFolder temp;
    const std::filesystem::path cache = temp.path() / "indexes";
    WriteWhole(temp.path() / "conf", absl::StrCat("index-cache = \"", cache.string(), "\"\n"));
    RealServer server({{"keep.map", MapFile(kKeep)}},
                      {"--config", temp.path() / "conf", "--index", mode, "--http", "127.0.0.1:0"});
    const auto expect = [&](const std::string& result, size_t warnings) {
      const std::string sample = "index_cache_lookups_total{result=\"" + result + "\"} 1\n";
      EXPECT_TRUE(Eventually([&] { return absl::StrContains(Fetch(server, "/metrics"), sample); }));
      const auto request = PathRequest("keep", {0, 0}, {4, 2}, R"("solver": "SOLVER_INDEX")");
      EXPECT_EQ(CostOf(server.api(), request), 6);
      EXPECT_EQ(Logged(server, "index_cache_failed").size(), warnings) << mode;
      EXPECT_EQ(Logged(server, "index_built").size(), result == "miss" ? 1 : 0) << mode;
      EXPECT_EQ(Logged(server, "index_restored").size(), result == "hit" ? 1 : 0) << mode;
    };
    expect("miss", 0);
    const auto world = LoadWorld(server.folder() / "keep.map").value().world;
    ASSERT_TRUE(world->BuildIndex({}).ok());
    if (absl::IsUnimplemented(world->SaveIndex().status())) GTEST_SKIP() << "grids save no index";
    server.Restart();
    expect("hit", 0);
    for (const auto& file : std::filesystem::directory_iterator(cache)) {
      std::filesystem::resize_file(file, file.file_size() / 2);
    }
    server.Restart();
    expect("miss", 1);
    server.Restart();
    expect("hit", 0);
  }
}

TEST(Log, HasASlowQueryThatCanBeReplayed) {
  const std::string odd = "it's \"odd\" $(false)\n\x1b";
  RealServer server({{"keep.map", MapFile(kKeep)}},
                    {"--slow-query-ms", "0.000001", "--index", "eager"});
  auto set = MessageFrom<v1::SetInstanceRequest>(
      absl::StrCat(R"({"map":"keep", "patches":[)", kGate, "]}"));
  set.set_instance(odd);
  set.mutable_patches(0)->set_id(odd);
  ASSERT_EQ(StatusOf(server.api(), set), absl::OkStatus());
  ASSERT_EQ(CostOf(server.api(), AcrossKeep(odd)), 8);

  const std::vector<Json> lines = Logged(server, "slow_query");
  ASSERT_EQ(lines.size(), 1);
  EXPECT_THAT(lines[0]["replay"].String(), testing::HasSubstr(" --index"));
  const std::string folder = std::filesystem::path(JerboaProgram()).parent_path();
  Process replay({"sh", "-c", R"(PATH="$0:$PATH"; )" + lines[0]["replay"].String(), folder});
  ASSERT_EQ(replay.Wait(), 0) << replay.errors();
  EXPECT_EQ(MessageFrom<v1::FindPathResponse>(replay.output()).cost(), 8);
}

TEST(Log, NamesAMapThatDoesNotLoad) {
  RealServer server({{"ru\"in.map", "type \xff\n"}}, {"--log-level", "error"});
  const std::vector<Json> lines = Logged(server, "map_failed");
  ASSERT_EQ(lines.size(), 1);
  EXPECT_EQ(lines[0]["map"].String(), "ru\"in");
  EXPECT_THAT(Logged(server, "serving"), testing::SizeIs(0));
}

TEST(Flags, ComeFromTheLineThenTheEnvironmentThenAFile) {
  const TempFolder folder;
  const std::string file = folder.path() / "jerboa.conf";
  WriteWhole(file, "# Sized for the test.\nworkers = 3\n");
  EXPECT_EQ(RealServer({}, {"--config", file}).Stats().workers(), 3);
  EXPECT_EQ(RealServer({}, {"--config", file}, {"JERBOA_WORKERS=4"}).Stats().workers(), 4);
  EXPECT_EQ(RealServer({}, {"--workers", "5"}, {"JERBOA_WORKERS=4"}).Stats().workers(), 5);
}

TEST(Ports, AreNeverShared) {
  const RealServer first({}, {"--http", "127.0.0.1:0"});
  const std::string port = first.address().substr(first.address().find(':'));
  const auto complaint = [&](const std::string& listen, const std::string& http) {
    Process second(
        {JerboaProgram(), "serve", "--maps", first.folder(), "--listen", listen, "--http", http});
    EXPECT_EQ(second.Wait(), 1);
    EXPECT_EQ(second.output(), "");
    return second.errors();
  };
  EXPECT_THAT(complaint(first.address(), "127.0.0.1:0"), HasSubstr("in use"));
  EXPECT_THAT(complaint("localhost" + port, "127.0.0.1:0"), HasSubstr("in use"));
  EXPECT_THAT(complaint("127.0.0.1:0", first.http_address()), HasSubstr("in use"));
  EXPECT_THAT(complaint("50051", "127.0.0.1:0"), HasSubstr("HOST:PORT"));
}

TEST(Socket, IsServedAndTakenOverOnlyFromADeadServer) {
  const TempFolder run;
  const std::string address = "unix:" + (run.path() / "jerboa.sock").string();
  const auto health = [&] {
    return Process({JerboaProgram(), "health", "--server", address}).Wait();
  };
  RealServer server({{"keep.map", MapFile(kKeep)}}, {"--listen", address});
  EXPECT_EQ(server.address(), address);
  EXPECT_EQ(CostOf(server.api(), PathRequest("keep", {0, 0}, {4, 0})), 4);

  Process rival({JerboaProgram(), "serve", "--maps", server.folder(), "--listen", address});
  EXPECT_EQ(rival.Wait(), 1);
  EXPECT_THAT(rival.errors(), HasSubstr("another server is listening"));
  EXPECT_EQ(health(), 0);

  server.Stop(SIGKILL);
  EXPECT_EQ(health(), 1);
  server.Restart();
  EXPECT_EQ(health(), 0);
}

TEST(Socket, ThatCannotBeHadIsRefusedWithItsCauseAndLosesNothing) {
  const TempFolder run;
  WriteWhole(run.path() / "notes", "mine");
  for (const auto& [name, cause] : {std::pair<std::string, std::string>{"notes", "is no socket"},
                                    {"missing/s", "its folder is missing"},
                                    {std::string(200, 's'), "1 to 107 bytes"}}) {
    Process server({JerboaProgram(), "serve", "--maps", run.path(), "--listen",
                    "unix:" + (run.path() / name).string()});
    EXPECT_NE(server.Wait(), 0);
    EXPECT_THAT(server.errors(), HasSubstr(cause));
  }
  EXPECT_EQ(ReadWhole(run.path() / "notes"), "mine");
}

}  // namespace
}  // namespace jerboa
