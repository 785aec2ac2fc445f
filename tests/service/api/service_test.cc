#include "service/api/service.h"

#include <thread>

#include "absl/strings/str_cat.h"
#include "jerboa/v1/instance_service.pb.h"
#include "jerboa/v1/path_service.pb.h"
#include "maps/status_macros.h"
#include "service/convert/json.h"
#include "tests/files.h"

namespace jerboa {
namespace {

constexpr Caller kOperator = {.trusted = true};
constexpr auto kPatience = std::chrono::minutes(2);

class BareService : public testing::Test {
 protected:
  BareService() {
    WriteWhole(folder_.path() / "keep.map",
               "type octile\nheight 3\nwidth 5\nmap\n.....\n.@@@.\n.....\n");
    ServiceOptions options = {.catalog = {.folder = folder_.path()}, .workers = 4};
    service_ = Service::Open(options).value();
  }

  template <class Request>
  absl::StatusOr<std::string> Ask(Method method, const std::string& json) {
    Request request;
    JERBOA_RETURN_IF_ERROR(FromJson(json, request));
    return service_->Ask(kOperator, method, request.SerializeAsString(), kPatience);
  }

  TempFolder folder_;
  std::unique_ptr<Service> service_;
};

TEST_F(BareService, ShowsABatchOneRevisionOnEveryWorker) {
  const auto set_gate = [&](int revision) {
    const char* gate = revision % 2 == 1 ? R"({"id": "gate", "min": {"x": 2}})" : "";
    return Ask<v1::SetInstanceRequest>(
        Method::kSetInstance, absl::StrCat(R"({"map": "keep", "instance": "raid", "revision": )",
                                           revision, R"(, "patches": [)", gate, "]}"));
  };
  ASSERT_TRUE(set_gate(0).ok());
  const std::jthread doorman([&](const std::stop_token& stop) {
    for (int revision = 1; !stop.stop_requested(); ++revision) EXPECT_TRUE(set_gate(revision).ok());
  });
  v1::BatchRequest batch;
  for (int i = 0; i < 1000; ++i) {
    v1::FindPathRequest& request = *batch.add_queries()->mutable_find_path();
    request.set_map("keep");
    request.set_instance("raid");
    request.mutable_start();
    request.mutable_goal()->set_x(4);
    if (i % 2 == 0) request.set_solver(v1::SOLVER_ASTAR);
  }
  for (int round = 0; round < 20; ++round) {
    v1::BatchResponse response;
    ASSERT_TRUE(response.ParseFromString(
        service_->Ask(kOperator, Method::kBatch, batch.SerializeAsString(), kPatience).value()));
    ASSERT_EQ(response.answers_size(), 1000);
    const uint64_t revision = response.answers(0).find_path().revision();
    for (const v1::Answer& answer : response.answers()) {
      ASSERT_EQ(answer.find_path().revision(), revision);
      ASSERT_EQ(answer.find_path().cost(), revision % 2 == 1 ? 8 : 4);
    }
  }
}

TEST_F(BareService, RunsAClosureUnderTheRulesOfACall) {
  Path path;
  const Service::Closure trace = [&](Pins& pins, Workspace& workspace) {
    JERBOA_ASSIGN_OR_RETURN(const Target target, pins.Find("keep", "", 0));
    return target.world->FindPath({.goal = {4, 0}}, workspace, path);
  };
  EXPECT_TRUE(absl::IsPermissionDenied(service_->Run({}, trace, kPatience)));
  EXPECT_TRUE(absl::IsDeadlineExceeded(service_->Run(kOperator, trace, {})));
  EXPECT_EQ(path.cost, 0);
  EXPECT_EQ(service_->Run(kOperator, trace, kPatience), absl::OkStatus());
  EXPECT_EQ(path.cost, 4);
}

TEST_F(BareService, OutlivesAFailedAllocation) {
  const auto fail = [](Pins&, Workspace&) -> absl::Status { throw std::bad_alloc(); };
  EXPECT_TRUE(absl::IsResourceExhausted(service_->Run(kOperator, fail, kPatience)));
  EXPECT_TRUE(Ask<v1::GetMapRequest>(Method::kGetMap, R"({"map": "keep"})").ok());
}

}  // namespace
}  // namespace jerboa
