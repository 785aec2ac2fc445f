#include "service/rpc/transport.h"

namespace jerboa {
namespace {

class UnaryCall final : private CountedCall,
                        public ReceivedCall,
                        public std::enable_shared_from_this<UnaryCall> {
 public:
  explicit UnaryCall(const Entrance& entrance)
      : CountedCall(entrance), ReceivedCall(entrance.method) {}

  void Await() {
    context_.AsyncNotifyWhenDone(ended_.Arm(shared_from_this()));
    entrance_.service.AwaitUnary(entrance_.index, &context_, &received(), &responder_,
                                 entrance_.queue, arrived_.Arm(shared_from_this()));
  }

  bool cancelled() const override { return cancelled_; }

  void Finish(const absl::Status& status, std::string reply) override {
    void* tag = sent_.Arm(shared_from_this());
    if (status.ok()) {
      responder_.Finish(ToByteBuffer(std::move(reply)), grpc::Status::OK, tag);
    } else {
      responder_.FinishWithError(ToGrpc(status), tag);
    }
  }

 private:
  void OnArrived(bool ok) {
    if (!ok) return ended_.Disarm();  // The server is stopping, and no call came.
    AwaitUnaryCall(entrance_);
    if (!Accept()) return Finish(Stopping(), "");
    TakeDeadline(context_);
    ServerTransport& transport = entrance_.transport;
    transport.service.Submit(transport.CallerOf(context_), shared_from_this());
  }

  void OnSent(bool /*ok*/) {}
  void OnEnded(bool /*ok*/) { cancelled_ = context_.IsCancelled(); }

  grpc::ServerContext context_;
  RawService::Responder responder_{&context_};
  std::atomic<bool> cancelled_ = false;
  Step<UnaryCall, &UnaryCall::OnArrived> arrived_;
  Step<UnaryCall, &UnaryCall::OnSent> sent_;
  Step<UnaryCall, &UnaryCall::OnEnded> ended_;
};

}  // namespace

void AwaitUnaryCall(const Entrance& entrance) { std::make_shared<UnaryCall>(entrance)->Await(); }

}  // namespace jerboa
