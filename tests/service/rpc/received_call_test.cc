#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <gtest/gtest.h>

#include <thread>

#include "absl/strings/str_cat.h"
#include "service/rpc/transport.h"
#include "tests/service/connection.h"

namespace jerboa {
namespace {

class UnansweredCall final : public ReceivedCall {
 public:
  UnansweredCall() : ReceivedCall(Method::kStream) {}
  bool cancelled() const override { return false; }
  void Finish(const absl::Status& /*status*/, std::string /*reply*/) override {}
};

// The parameter is the request's compression.
class RequestPastTheQuota : public testing::TestWithParam<std::string> {
 protected:
  RequestPastTheQuota() {
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port_);
    builder.RegisterAsyncGenericService(&service_).SetResourceQuota(quota_);
    TakeOverDecompression(builder);
    queue_ = builder.AddCompletionQueue();
    server_ = builder.BuildAndStart();
  }

  ~RequestPastTheQuota() override {
    server_->Shutdown(std::chrono::system_clock::now());
    queue_->Shutdown();
    while (Await()) continue;
  }

  bool Await() {
    void* tag = nullptr;
    bool ok = false;
    return queue_->Next(&tag, &ok) && ok;
  }

  grpc::ResourceQuota quota_;
  grpc::AsyncGenericService service_;
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::unique_ptr<grpc::Server> server_;
  int port_ = 0;
};

// gRPC 1.51 crashes if a Slice is the last to hold bytes that it received, while it is past its
// quota and has nothing left to reclaim.
TEST_P(RequestPastTheQuota, IsReadAndFreed) {
  std::string sent;
  for (int i = 0; i < 200; ++i) absl::StrAppend(&sent, "step ", i);
  std::jthread caller([&] {
    const Connection api(absl::StrCat("127.0.0.1:", port_), {.compression = GetParam()});
    const auto stream = api.Open("Stream");
    EXPECT_TRUE(stream->Write(sent));
    EXPECT_EQ(stream->Finish().status().code(), absl::StatusCode::kResourceExhausted);
  });
  grpc::GenericServerContext context;
  grpc::GenericServerAsyncReaderWriter stream(&context);
  UnansweredCall call;
  service_.RequestCall(&context, &stream, queue_.get(), queue_.get(), this);
  ASSERT_TRUE(Await());
  stream.Read(&call.received(), this);
  ASSERT_TRUE(Await());

  quota_.Resize(1);
  caller.join();
  ASSERT_EQ(call.Unpack(sent.size()), absl::OkStatus());
  EXPECT_EQ(call.request(), sent);
  EXPECT_EQ(call.request_bytes(), sent.size());
}

INSTANTIATE_TEST_SUITE_P(PlainAndCompressed, RequestPastTheQuota, testing::Values("", "gzip"));

}  // namespace
}  // namespace jerboa
