#include "tests/service/requests.h"

namespace jerboa {
namespace {

auto IsPast(const char* flag) { return Fails(Code::kResourceExhausted, flag); }

TEST(Limits, OnRequestsAndRepliesNameTheirFlag) {
  const RealServer server({{"keep.map", OpenMapFile(200, 200)}},
                          {"--max-batch", "100", "--max-request-bytes", "10KB", "--max-reply-bytes",
                           "20KB", "--max-streams", "1", "--max-file-bytes", "50KB"});
  const Connection& api = server.api();
  EXPECT_EQ(StatusOf(api, Repeated(AcrossKeep(), 100)), absl::OkStatus());
  EXPECT_THAT(StatusOf(api, Repeated(AcrossKeep(), 101)), IsPast("--max-batch"));
  EXPECT_THAT(StatusOf(api, AcrossKeep(std::string(11'000, 'a'))), IsPast("--max-request-bytes"));
  EXPECT_THAT(StatusOf(api, Upload("big", OpenMapFile(300, 300))), IsPast("--max-file-bytes"));
  const auto cells = PathRequest("keep", {0, 0}, {199, 0}, R"("shape": "SHAPE_CELLS")");
  EXPECT_THAT(StatusOf(api, Repeated(cells, 20)), IsPast("--max-reply-bytes"));
  EXPECT_THAT(api.Try("GetFlowField", R"({"map": "keep", "goals": [{}]})"), IsPast("window"));
  EXPECT_THAT(api.Try("GetMap", R"({"map": "keep", "costs": true})"), IsPast("window"));
  EXPECT_EQ(api.Try("GetMap", R"({"map": "keep", "window": {"min": {"x": -2147483648},
                                  "max": {"x": 2147483647, "y": 2147483647}}})"),
            absl::OkStatus());

  const auto stream = api.Open("Stream");
  ASSERT_TRUE(stream->Write(StreamBatch(1, AcrossKeep())));
  ASSERT_EQ(NextAnswers(*stream).id(), 1);
  EXPECT_THAT(api.Open("Stream")->Finish().status(), IsPast("--max-streams"));
}

TEST(Limits, OnBuffersRefuseOnlyWhatDoesNotFit) {
  const RealServer server({{"keep.map", MapFile(kKeep)}}, {"--buffer-memory", "20KB"});
  EXPECT_THAT(StatusOf(server.api(), Repeated(AcrossKeep(), 500)), IsPast("--buffer-memory"));
  for (int i = 0; i < 100; ++i) {
    ASSERT_TRUE(
        Eventually([&] { return StatusOf(server.api(), Repeated(AcrossKeep(), 50)).ok(); }));
  }
}

TEST(Limits, OnInstancesLeaveWhatWasThere) {
  const RealServer server({{"keep.map", MapFile(kKeep)}},
                          {"--max-instances", "1", "--max-patches", "1"});
  const std::string rock = R"({"id": "rock", "min": {"x": 1}})";
  EXPECT_THAT(SetKeep(server.api(), "a", 1, rock + "," + kGate), IsPast("--max-patches"));
  ASSERT_EQ(SetKeep(server.api(), "a", 1, kGate), absl::OkStatus());
  EXPECT_THAT(SetKeep(server.api(), "b", 1, ""), IsPast("--max-instances"));
  EXPECT_THAT(UpdateKeep(server.api(), "a", 2, R"("add": [)" + rock + "]"),
              IsPast("--max-patches"));
  EXPECT_EQ(CostOf(server.api(), AcrossKeep("a")), 8);
}

TEST(Limits, AllowTheLargestInstanceThatIsPromised) {
  const RealServer server({{"keep.map", OpenMapFile(512, 257)}}, {"--index", "off"});
  auto request = MessageFrom<v1::SetInstanceRequest>(R"({"map": "keep", "instance": "a"})");
  for (int i = 0; i < 65'536; ++i) {
    v1::Patch& patch = *request.add_patches();
    const int row = i / 512;
    patch.set_id(absl::StrCat(i));
    patch.mutable_min()->set_x(i % 512);
    patch.mutable_min()->set_y(1 + row * 2);
  }
  EXPECT_EQ(StatusOf(server.api(), request), absl::OkStatus());
  EXPECT_EQ(
      server.api()
          .Get<v1::FindPathResponse>(PathRequest("keep", {0, 0}, {0, 2}, R"("instance": "a")"))
          .outcome(),
      v1::OUTCOME_UNREACHABLE);
}

TEST(Limits, CountEntriesBeforeTheyAreParsed) {
  RealServer server({{"keep.map", MapFile(kKeep)}}, {"--max-instance-bytes", "8MB"});
  const auto two_million = [](char tag) {
    std::string fields(4'000'000, '\0');
    for (size_t i = 0; i < fields.size(); i += 2) fields[i] = tag;
    return fields;
  };
  const auto send = [&](const char* method, const std::string& bytes) {
    return server.api().Start(method, bytes)->Finish().status();
  };
  const long before = server.process().Status("VmHWM");
  EXPECT_THAT(send("Batch", two_million('\x0a')), IsPast("--max-batch"));
  EXPECT_THAT(send("FindPath", two_million('\x22')), IsPast("ignore_patches"));
  EXPECT_THAT(send("SetInstance", two_million('\x22')), IsPast("--max-patches"));
  EXPECT_THAT(send("UpdateInstance", two_million('\x22')), IsPast("--max-instance-bytes"));
  if (CountsMemory(server)) {
    EXPECT_LT(server.process().Status("VmHWM") - before, 48 << 10);
  }
}

TEST(Limits, OnAllMemoryStopGrowthButNotQueries) {
  const RealServer server({{"keep.map", MapFile(kKeep)}}, {"--max-memory", "1MB"});
  if (!CountsMemory(server)) GTEST_SKIP() << "this build has no jemalloc";
  EXPECT_THAT(SetKeep(server.api(), "a", 1, kGate), IsPast("--max-memory"));
  EXPECT_THAT(StatusOf(server.api(), Upload("more", MapFile(kKeep))), IsPast("--max-memory"));
  EXPECT_EQ(CostOf(server.api(), AcrossKeep()), 4);
}

}  // namespace
}  // namespace jerboa
