#include <deque>
#include <utility>
#include <vector>

#include "service/rpc/transport.h"

namespace jerboa {

// Reads batches and writes their answers as they finish. It stops reading while too many batches
// are open or too many bytes unsent, and HTTP/2's flow control then stops the client.
class StreamCall final : private CountedCall, public std::enable_shared_from_this<StreamCall> {
 public:
  explicit StreamCall(const Entrance& entrance) : CountedCall(entrance) {}

  ~StreamCall() {
    if (!admitted_) return;
    ServerTransport& transport = entrance_.transport;
    transport.service.CloseStream();
    const std::lock_guard lock(transport.streams_mutex);
    transport.streams.erase(this);
  }

  void Await() {
    context_.AsyncNotifyWhenDone(ended_.Arm(shared_from_this()));
    entrance_.service.AwaitStream(entrance_.index, &context_, &stream_, entrance_.queue,
                                  arrived_.Arm(shared_from_this()));
  }

  // Starts each operation that can now start.
  void Advance() {
    const std::lock_guard lock(mutex_);
    if (finished_) return;
    const bool draining = entrance_.transport.draining;
    if (!writing_ && !unsent_.empty()) {
      writing_ = true;
      stream_.Write(unsent_.front().reply, written_.Arm(shared_from_this()));
    }
    if (!reading_ && !changing_ && !input_ended_ && !draining && open_ < kMaxOpenBatches &&
        unsent_bytes_ < kMaxUnsentBytes) {
      reading_ = true;
      stream_.Read(&incoming_, read_.Arm(shared_from_this()));
    }
    if (open_ == 0 && (input_ended_ || draining)) {
      End(input_ended_ ? absl::OkStatus() : Stopping());
    }
  }

 private:
  static constexpr size_t kMaxOpenBatches = 8;
  static constexpr size_t kMaxUnsentBytes = size_t{4} << 20;

  class Batch final : public ReceivedCall, public std::enable_shared_from_this<Batch> {
   public:
    explicit Batch(std::shared_ptr<StreamCall> stream)
        : ReceivedCall(Method::kStream), stream_(std::move(stream)) {}

    bool cancelled() const override { return stream_->cancelled_; }

    void OnChangesMade() override {
      if (std::exchange(changes_made_, true)) return;
      stream_->changing_ = false;
      stream_->Advance();
    }

    // The Service puts a batch's error in its reply.
    void Finish(const absl::Status& /*status*/, std::string reply) override {
      if (!std::exchange(changes_made_, true)) stream_->changing_ = false;
      stream_->Send({shared_from_this(), ToByteBuffer(std::move(reply))});
    }

   private:
    const std::shared_ptr<StreamCall> stream_;
    bool changes_made_ = false;
  };

  struct Unsent {
    std::shared_ptr<Batch> batch;  // Holds the reply's place in the server's budget.
    grpc::ByteBuffer reply;
  };

  void OnArrived(bool ok) {
    if (!ok) return ended_.Disarm();  // The server is stopping, and no call came.
    AwaitStreamCall(entrance_);
    ServerTransport& transport = entrance_.transport;
    const absl::Status status =
        Accept() ? transport.service.OpenStream(transport.CallerOf(context_)) : Stopping();
    if (!status.ok()) return End(status);
    admitted_ = true;
    {
      const std::lock_guard lock(transport.streams_mutex);
      transport.streams[this] = weak_from_this();
    }
    Advance();
  }

  void OnRead(bool ok) {
    std::shared_ptr<Batch> batch;
    {
      const std::lock_guard lock(mutex_);
      reading_ = false;
      input_ended_ |= !ok;
      if (ok && !finished_) {
        batch = std::make_shared<Batch>(shared_from_this());
        batch->received().Swap(&incoming_);
        ++open_;
        changing_ = true;
      }
    }
    if (batch != nullptr) {
      batch->TakeDeadline(context_);
      entrance_.transport.service.Submit(entrance_.transport.CallerOf(context_), batch);
    }
    Advance();
  }

  void Send(const Unsent& unsent) {
    {
      const std::lock_guard lock(mutex_);
      unsent_bytes_ += unsent.reply.Length();
      unsent_.push_back(unsent);
    }
    Advance();
  }

  // Once the client has gone each write fails at once, which empties the queue.
  void OnWritten(bool ok) {
    {
      const std::lock_guard lock(mutex_);
      writing_ = false;
      input_ended_ |= !ok;
      unsent_bytes_ -= unsent_.front().reply.Length();
      unsent_.pop_front();
      --open_;
    }
    Advance();
  }

  void End(const absl::Status& status) {
    finished_ = true;
    stream_.Finish(ToGrpc(status), closed_.Arm(shared_from_this()));
  }

  void OnClosed(bool /*ok*/) {}
  void OnEnded(bool /*ok*/) { cancelled_ = context_.IsCancelled(); }

  grpc::ServerContext context_;
  RawService::Stream stream_{&context_};
  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> changing_ = false;  // The last batch read may have changes yet to make.
  bool admitted_ = false;

  std::mutex mutex_;
  grpc::ByteBuffer incoming_;
  std::deque<Unsent> unsent_;  // The first is being written.
  size_t unsent_bytes_ = 0;
  size_t open_ = 0;  // Batches read, and not yet written.
  bool reading_ = false;
  bool writing_ = false;
  bool input_ended_ = false;
  bool finished_ = false;

  Step<StreamCall, &StreamCall::OnArrived> arrived_;
  Step<StreamCall, &StreamCall::OnRead> read_;
  Step<StreamCall, &StreamCall::OnWritten> written_;
  Step<StreamCall, &StreamCall::OnClosed> closed_;
  Step<StreamCall, &StreamCall::OnEnded> ended_;
};

void AwaitStreamCall(const Entrance& entrance) { std::make_shared<StreamCall>(entrance)->Await(); }

void DrainStreams(ServerTransport& transport) {
  transport.draining = true;
  std::vector<std::weak_ptr<StreamCall>> streams;
  {
    const std::lock_guard lock(transport.streams_mutex);
    for (const auto& [key, stream] : transport.streams) streams.push_back(stream);
  }
  for (const auto& stream : streams) {
    if (const auto alive = stream.lock()) alive->Advance();
  }
}

}  // namespace jerboa
