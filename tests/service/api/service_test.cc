#include "service/api/service.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "jerboa/v1/admin_service.pb.h"
#include "jerboa/v1/instance_service.pb.h"
#include "jerboa/v1/path_service.pb.h"
#include "service/convert/json.h"
#include "tests/eventually.h"
#include "tests/files.h"

namespace jerboa {
namespace {

constexpr Caller kOperator = {.trusted = true};
constexpr auto kPatience = std::chrono::minutes(2);
constexpr char kKeep[] = "type octile\nheight 3\nwidth 5\nmap\n.....\n.@@@.\n.....\n";

class BareService : public testing::Test {
 protected:
  BareService() {
    WriteWhole(folder_.path() / "keep.map", kKeep);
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

// A call that its caller can give up.
class DroppableCall final : public Call {
 public:
  explicit DroppableCall(std::string request)
      : Call(Method::kBatch), request_(std::move(request)) {}

  size_t request_bytes() const override { return request_.size(); }
  std::string_view request() override { return request_; }

  // The caller goes once two workers have been seen at the batch.
  bool cancelled() const override {
    std::thread::id first;
    const std::thread::id self = std::this_thread::get_id();
    // Relaxed, so that the test orders nothing that the service leaves unordered.
    if (!first_worker_.compare_exchange_strong(first, self, std::memory_order_relaxed) &&
        first != self) {
      dropped_.store(true, std::memory_order_relaxed);
    }
    return dropped_.load(std::memory_order_relaxed);
  }

  void Finish(const absl::Status& status, std::string /*reply*/) override {
    code = status.code();
    ++finishes;
  }

  std::atomic<absl::StatusCode> code = absl::StatusCode::kUnknown;
  std::atomic<int> finishes = 0;

 private:
  const std::string request_;
  mutable std::atomic<std::thread::id> first_worker_;
  mutable std::atomic<bool> dropped_ = false;
};

TEST_F(BareService, FinishesOnceABatchThatIsDroppedWhileWorkersShareIt) {
  v1::BatchRequest batch;
  for (int i = 0; i < 4000; ++i) {
    v1::FindPathRequest& request = *batch.add_queries()->mutable_find_path();
    request.set_map("keep");
    request.mutable_start();
    request.mutable_goal()->set_x(4);
  }
  const std::string request = batch.SerializeAsString();
  std::vector<std::shared_ptr<DroppableCall>> calls;
  int dropped = 0;
  // On a busy machine one worker may finish a batch before a second has woken.
  EXPECT_TRUE(Eventually([&] {
    const auto call = calls.emplace_back(std::make_shared<DroppableCall>(request));
    service_->Submit(kOperator, call);
    EXPECT_TRUE(Eventually([&] { return call->finishes > 0; }));
    dropped += call->code == absl::StatusCode::kCancelled;
    return dropped == 20;
  }));
  ASSERT_TRUE(Eventually([&] {
    return std::ranges::all_of(calls, [](const auto& call) { return call.use_count() == 1; });
  }));
  for (const auto& call : calls) EXPECT_EQ(call->finishes, 1);
}

TEST_F(BareService, JanitorMovesAndExpiresInstancesAndSweepsCachesUnderQueries) {
  const auto set = [&](const std::string& name, double idle_seconds) {
    return Ask<v1::SetInstanceRequest>(
        Method::kSetInstance,
        absl::StrCat(
            R"({"map": "keep", "patches": [{"id": "gate", "min": {"x": 2}}], "instance": ")", name,
            R"(", "idle_seconds": )", idle_seconds, "}"));
  };
  ASSERT_TRUE(set("raid", 0).ok());

  // A named solver's answers go through the cache. Every version of the map gives one cost.
  const auto query = [&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      v1::FindPathResponse response;
      ASSERT_TRUE(response.ParseFromString(
          Ask<v1::FindPathRequest>(Method::kFindPath, R"({"map": "keep", "instance": "raid",
              "start": {}, "goal": {"x": 4}, "solver": "SOLVER_ASTAR"})")
              .value()));
      ASSERT_EQ(response.cost(), 8);
    }
  };
  const std::jthread players[] = {std::jthread(query), std::jthread(query)};

  // Each round lasts until the janitor has done its chores, and reloads the map all the while.
  int version = 0;
  for (int round = 1; round <= 3; ++round) {
    ASSERT_TRUE(set(absl::StrCat("idle-", round), 0.001).ok());
    ASSERT_TRUE(Eventually([&] {
      v1::PutMapRequest put;
      put.set_map("keep");
      put.set_extension("map");
      put.set_content(kKeep);
      put.set_settings(absl::StrCat(R"({"terrain": {"m": {"cost": )", ++version, "}}}"));
      EXPECT_TRUE(
          service_->Ask(kOperator, Method::kPutMap, put.SerializeAsString(), kPatience).ok());
      return absl::StrContains(service_->MetricsText(),
                               absl::StrCat("\njerboa_expired_instances_total ", round, "\n"));
    }));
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
