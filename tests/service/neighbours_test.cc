// One caller's work is bounded, and stops when it has gone. loadtest/ghz/neighbours.py times it.

#include <gmock/gmock.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <random>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "tests/service/requests.h"

namespace jerboa {
namespace {

// Movers of so many sizes, on a map that has mud.
std::string ManyProfiles(int count) {
  std::vector<std::string> profiles(count);
  for (int i = 0; i < count; ++i) profiles[i] = absl::Substitute(R"("p$0":{"size":$0})", i + 2);
  return absl::StrCat(R"({"terrain":{"m":{"cost":3}},"profiles":{)", absl::StrJoin(profiles, ","),
                      "}}");
}

// It takes minutes to bake.
v1::PutMapRequest WideLevel(const std::string& name) {
  v1::PutMapRequest request =
      Upload(name, "v 0 0 0\nv 0 0 2400\nv 2400 0 2400\nv 2400 0 0\nf 1 2 3 4\n");
  request.set_extension("obj");
  request.set_settings(
      R"({"profiles":{"a":{"radius":1},"b":{"radius":2},"c":{"radius":3},"d":{"radius":4},"e":{"radius":5},"f":{"radius":6},"g":{"radius":7}}})");
  return request;
}

bool FallsIdle(RealServer& server) {
  const auto ticks = [&] {
    const std::string stat = ReadWhole(absl::StrCat("/proc/", server.process().pid(), "/stat"));
    const std::vector<std::string> fields = absl::StrSplit(stat, ' ');
    return std::stol(fields[13]) + std::stol(fields[14]);
  };
  for (int tries = 0; tries < 20; ++tries) {
    const long before = ticks();
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    if (ticks() - before <= 1) return true;
  }
  return false;
}

TEST(Neighbours, BakesHoldUpNoUploadAndEndWithTheirCallers) {
  RealServer server({}, {"--index", "off"});
  {
    const std::array bakes = {server.api().Start(WideLevel("a")),
                              server.api().Start(WideLevel("b")),
                              server.api().Start(WideLevel("c"))};
    EXPECT_EQ(StatusOf(server.api(), Upload("keep", MapFile(kKeep))), absl::OkStatus());
    EXPECT_EQ(StatusOf(server.api(), Upload("keep", OpenMapFile(1100, 1100))), absl::OkStatus());
    EXPECT_EQ(server.Stats().maps(), 1);
  }
  EXPECT_TRUE(FallsIdle(server));
  const Connection hasty(server.address(), {.timeout = std::chrono::milliseconds(300)});
  EXPECT_EQ(StatusOf(hasty, WideLevel("a")).code(), Code::kDeadlineExceeded);
  EXPECT_TRUE(FallsIdle(server));
  EXPECT_EQ(server.Stats().maps(), 1);
}

TEST(Neighbours, LargePatchesHoldUpNoDoorAndEndWithTheirCallers) {
  RealServer server({{"keep.map", MapFile(kKeep)}, {"wide.map", OpenMapFile(2048, 2048)}},
                    {"--index", "off"});
  // Each stripe is looked at in every row of tiles, and covers none.
  auto stripes = MessageFrom<v1::SetInstanceRequest>(R"({"map": "wide"})");
  for (int i = 0; i < 20'000; ++i) {
    v1::Patch& patch = *stripes.add_patches();
    patch.set_id(absl::StrCat(i));
    patch.mutable_min()->set_x(i % 128 * 16);
    patch.mutable_max()->set_x(i % 128 * 16);
    patch.mutable_max()->set_y(2047);
  }
  {
    std::vector<std::unique_ptr<OpenCall>> calls;
    for (int i = 0; i < 100; ++i) {
      stripes.set_instance(absl::StrCat(i));
      calls.push_back(server.api().Start(stripes));
    }
    EXPECT_EQ(SetKeep(server.api(), "raid", 1, kGate), absl::OkStatus());
  }
  EXPECT_TRUE(FallsIdle(server));
  EXPECT_LT(server.Stats().instances(), 50);
}

TEST(Neighbours, SigtermDoesNotWaitForABake) {
  RealServer server({}, {"--drain-seconds", "0.3"});
  const auto bake = server.api().Start(WideLevel("a"));
  ASSERT_EQ(StatusOf(server.api(), Upload("keep", MapFile(kKeep))), absl::OkStatus());
  EXPECT_EQ(server.Stop(SIGTERM), 0);
  EXPECT_EQ(bake->Finish().status().code(), Code::kUnavailable);
  EXPECT_FALSE(std::filesystem::exists(server.folder() / "a.obj"));
}

TEST(Neighbours, TheIndexIsBuiltOnAThreadThatIsNeverStarved) {
  RealServer server({{"keep.map", MapFile(kKeep)}});
  const std::filesystem::path threads = absl::StrCat("/proc/", server.process().pid(), "/task");
  int builders = 0;
  for (const auto& thread : std::filesystem::directory_iterator(threads)) {
    if (ReadWhole(thread.path() / "comm") != "jerboa-index\n") continue;
    ++builders;
    EXPECT_EQ(sched_getscheduler(std::stoi(thread.path().filename())), sched_getscheduler(0));
  }
  EXPECT_EQ(builders, 1);
}

TEST(Neighbours, AnEagerIndexHoldsUpNoSmallUpload) {
  RealServer server({}, {"--index", "eager", "--index-seconds", "1000"});
  std::string noise = OpenMapFile(1000, 1000);
  std::mt19937 random(1);
  for (char& cell : noise) cell = cell == '.' && random() % 5 == 0 ? '@' : cell;
  {
    const std::array slow = {server.api().Start(Upload("a", noise)),
                             server.api().Start(Upload("b", noise))};
    std::this_thread::sleep_for(std::chrono::seconds(1));
    EXPECT_EQ(StatusOf(server.api(), Upload("keep", MapFile(kKeep))), absl::OkStatus());
    EXPECT_EQ(server.Stats().maps(), 1);
  }
  EXPECT_TRUE(FallsIdle(server));
}

TEST(Neighbours, AnUploadThatFitsOrIsRefusedCostsNobodyAStreamOrADoor) {
  RealServer server({{"keep.map", MapFile(kKeep)}}, {"--max-memory", "256MB", "--index", "off"});
  const auto stream = server.api().Open("Stream");
  ASSERT_TRUE(stream->Write(StreamBatch(1, AcrossKeep(), 1)));
  EXPECT_EQ(NextAnswers(*stream).answers_size(), 1);
  std::jthread doors([&](const std::stop_token& stop) {
    for (int i = 1; !stop.stop_requested(); ++i) {
      ASSERT_EQ(SetKeep(server.api(), "raid", i, i % 2 == 0 ? kGate : ""), absl::OkStatus());
    }
  });
  EXPECT_EQ(
      StatusOf(server.api(), Upload("a", MapFile(kKeep) + std::string(40 << 20, '\n'))).code(),
      Code::kOk);
  v1::PutMapRequest upload = Upload("b", OpenMapFile(4096, 4096));
  upload.set_settings(ManyProfiles(31));
  for (int i = 0; i < 3; ++i) {
    EXPECT_THAT(StatusOf(server.api(), upload), Fails(Code::kResourceExhausted, "--max-memory"));
  }
  ASSERT_TRUE(stream->Write(StreamBatch(2, AcrossKeep(), 1)));
  EXPECT_EQ(NextAnswers(*stream).answers_size(), 1);
}

TEST(Neighbours, NoUploadReloadOrPatchTakesTheServerFarPastItsMemory) {
  std::string muddy = OpenMapFile(1024, 1024);
  muddy[muddy.find('.')] = 'm';
  RealServer server(
      {{"keep.map", MapFile(kKeep)}, {"wide.map", muddy}, {"wide.settings.json", ManyProfiles(31)}},
      {"--max-memory", "200MB", "--index", "off"});
  const auto is_refused = Fails(Code::kResourceExhausted, "--max-memory");
  v1::PutMapRequest upload = Upload("keep", OpenMapFile(4096, 4096));
  upload.set_settings(ManyProfiles(31));
  EXPECT_THAT(StatusOf(server.api(), upload), is_refused);
  const v1::PutMapRequest too_large = upload;

  std::string list = "[{}";
  while (list.size() < (12 << 20)) list += ",{}";
  for (const char* extension : {"graph.json", "geojson", "tmj"}) {
    upload = Upload("keep", list + "]");
    upload.set_extension(extension);
    EXPECT_THAT(StatusOf(server.api(), upload), is_refused) << extension;
  }
  upload =
      Upload("keep", absl::StrCat("<map>", absl::StrReplaceAll(list, {{",{}", "<a/>"}}), "</map>"));
  upload.set_extension("tmx");
  EXPECT_THAT(StatusOf(server.api(), upload), is_refused);
  WriteWhole(server.folder() / "keep.settings.json", too_large.settings());
  WriteWhole(server.folder() / "keep.map", too_large.content());
  // It arrives while that reload fills the memory, and gRPC itself refuses it.
  EXPECT_EQ(StatusOf(server.api(), Upload("keep", std::string(250 << 20, '.'))).code(),
            Code::kResourceExhausted);

  absl::Status status;
  for (int i = 0; i < 100 && status.ok(); ++i) {
    status = server.api().Try(
        "SetInstance",
        absl::Substitute(
            R"({"map":"wide", "instance":"$0", "patches":[{"id":"mud", "min":{}, "max":{"x":1023, "y":1023}, "terrain":"m"}]})",
            i));
    // Until gRPC has let go of the last upload, its quota may reset any stream or connection.
    if (absl::StrContains(status.message(), "RST_STREAM") || absl::IsUnavailable(status))
      status = absl::OkStatus();
  }
  EXPECT_THAT(status, is_refused);
  EXPECT_TRUE(Eventually([&] {
    v1::ListMapsResponse listing;
    v1::FindPathResponse path;
    return server.api().Call(v1::ListMapsRequest(), listing).ok() &&
           absl::StrContains(listing.maps(0).last_error(), "--max-memory") &&
           server.api().Call(AcrossKeep(), path).ok() && path.cost() == 4;
  }));
  RecordProperty("peak_kilobytes", static_cast<int>(server.process().Status("VmHWM")));
  EXPECT_LT(server.process().Status("VmHWM"), 250 << 10);
}

}  // namespace
}  // namespace jerboa
