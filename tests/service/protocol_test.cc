#include <gmock/gmock.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "absl/strings/str_cat.h"
#include "tests/service/requests.h"

namespace jerboa {
namespace {

using testing::HasSubstr;

TEST(Compression, IsTakenOnEveryKindOfCallWithinItsLimit) {
  RealServer server({{"keep.map", MapFile(kKeep)}}, {"--max-request-bytes", "100KB"});
  for (const char* algorithm : {"gzip", "deflate"}) {
    const Connection api(server.address(), {.compression = algorithm});
    // gRPC compresses only what gets shorter for it.
    const std::string name(250, 'a');
    EXPECT_EQ(SetKeep(api, name, 1, kGate), absl::OkStatus());
    EXPECT_EQ(CostOf(api, AcrossKeep(name)), 8);
    EXPECT_EQ(api.Get<v1::BatchResponse>(Repeated(AcrossKeep(), 4000)).answers_size(), 4000);
    EXPECT_EQ(StatusOf(api, Upload("wide", OpenMapFile(1000, 1000))), absl::OkStatus());
    const auto stream = api.Open("Stream");
    ASSERT_TRUE(stream->Write(StreamBatch(7, AcrossKeep(), 50)));
    EXPECT_EQ(NextAnswers(*stream).answers_size(), 50);
    ASSERT_TRUE(stream->Write(StreamBatch(8, AcrossKeep(name), 1000)));
    const v1::StreamResponse refused = NextAnswers(*stream);
    EXPECT_EQ(refused.id(), 8);
    EXPECT_THAT(refused.error().message(), HasSubstr("expands past"));
    const std::string unknown_field = "\x7a\x7f" + name.substr(0, 127);
    EXPECT_EQ(api.Start("/grpc.health.v1.Health/Check", unknown_field)->Finish().value_or(""),
              "\x08\x01");
  }
  const long before = server.process().Status("VmHWM");
  const Connection api(server.address(), {.compression = "gzip"});
  EXPECT_THAT(api.Start("Batch", std::string(64 << 20, '\0'))->Finish().status(),
              Fails(Code::kResourceExhausted, "--max-request-bytes"));
  EXPECT_LT(server.process().Status("VmHWM") - before, 32 << 10);
}

TEST(Reflection, AnswersUnderBothItsNames) {
  const RealServer server;
  for (const char* version : {"v1", "v1alpha"}) {
    const auto ask = [&](const std::string& request) {
      const std::string path =
          absl::StrCat("/grpc.reflection.", version, ".ServerReflection/ServerReflectionInfo");
      return server.api().Start(path, request)->Finish().value_or("");
    };
    EXPECT_THAT(ask("\x3a\x01*"), testing::AllOf(HasSubstr("jerboa.v1.PathService"),
                                                 HasSubstr("grpc.health.v1.Health")));
    EXPECT_THAT(ask("\x22\x15jerboa.v1.PathService"),
                testing::AllOf(HasSubstr("BatchRequest"), HasSubstr("OUTCOME_FOUND")));
    EXPECT_THAT(ask("\x22\x04none"), HasSubstr("no such"));
  }
}

TEST(Sigterm, GivesTheCallsThatRaceItUnavailable) {
  for (int round = 0; round < 3; ++round) {
    RealServer server({{"keep.map", MapFile(kKeep)}});
    std::atomic<int> answers = 0;
    std::atomic<bool> stopped = false;
    const auto ask = [&] {
      while (!stopped) {
        const absl::Status status = StatusOf(server.api(), AcrossKeep());
        ASSERT_TRUE(status.ok() || absl::IsUnavailable(status)) << status;
        ++answers;
      }
    };
    const std::jthread callers[] = {std::jthread(ask), std::jthread(ask), std::jthread(ask),
                                    std::jthread(ask)};
    EXPECT_TRUE(Eventually([&] { return answers > 200; }));
    EXPECT_EQ(server.Stop(SIGTERM), 0);
    stopped = true;
  }
}

}  // namespace
}  // namespace jerboa
