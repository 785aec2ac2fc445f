#include <mutex>
#include <optional>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "jerboa/v1/path_service.pb.h"
#include "service/api/batch_parts.h"
#include "service/api/handlers.h"
#include "service/api/wire.h"

namespace jerboa {
namespace {

// Waking a second worker costs more than it saves on a batch that is done sooner than this.
constexpr Clock::duration kRecruitInterval = std::chrono::microseconds(200);

void ToError(const absl::Status& status, v1::Error& error) {
  error.set_code(static_cast<int>(status.code()));
  error.set_message(MessageOf(status));
  error.set_resend_instance(NeedsInstanceResent(status));
}

// Gives the serialized ChangeResult, unless the work was stopped.
absl::StatusOr<std::string> MakeChange(std::string_view change, Backend& backend, Turn& turn) {
  absl::StatusOr<std::string> reply = Guarded([&]() -> absl::StatusOr<std::string> {
    JERBOA_ASSIGN_OR_RETURN(const WireField kind, KindOf(change, 3, "change", "update_instance"));
    const auto method =
        static_cast<Method>(static_cast<int>(Method::kSetInstance) + kind.number - 1);
    // Each of the three replies is a ChangeResult on the wire.
    return backend.memory.Run([&] {
      return OnWorker(turn, [&] { return HandleInstanceCall(method, kind.bytes, backend); });
    });
  });
  if (reply.ok() || absl::IsCancelled(reply.status())) return reply;
  v1::ChangeResult result;
  ToError(reply.status(), *result.mutable_error());
  return result.SerializeAsString();
}

// The items of one call. Any number of tasks claim and answer them, and whichever settles the last
// one sends the reply.
class SharedBatch {
 public:
  SharedBatch(std::shared_ptr<Call> call, Backend& backend)
      : call_(std::move(call)), backend_(backend) {}

  Backend& backend() { return backend_; }
  bool started() const { return pins_.has_value(); }

  // For the first task, before it recruits others. Unless it has then started, the call is either
  // finished, or its turn was cut short and this is to be called again.
  void Start(Turn& turn) {
    turn.BeginSearch(/*likely_long=*/false);
    absl::Status status = Guarded([&] { return Prepare(turn); });
    turn.EndSearch();
    if (absl::IsCancelled(status) && turn.cut_short()) return;
    if (absl::IsCancelled(status)) Abandoned(turn.now());
    if (!status.ok()) Fail(std::move(status));
    if (failed_ || parts_->queries.empty()) return Finish();
    items_.resize(unsettled_ = parts_->queries.size());
    pins_.emplace(*backend_.catalog, backend_.instances);
    next_recruit_ = turn.now() + kRecruitInterval;
    call_->OnChangesMade();
  }

  std::optional<size_t> Claim() {
    const size_t item = next_++;
    return item < items_.size() ? std::optional(item) : std::nullopt;
  }

  bool has_unclaimed() const { return next_ < items_.size(); }

  bool WantsRecruit(Clock::time_point now) {
    if (now < next_recruit_.load() || !has_unclaimed() || !backend_.workers.HasSpareWorker()) {
      return false;
    }
    next_recruit_ = now + kRecruitInterval / 10;
    return true;
  }

  // Whether the batch has failed, or nobody wants its answers any more.
  bool Abandoned(Clock::time_point now) {
    if (absl::Status wanted = call_->Wanted(now); !wanted.ok()) Fail(std::move(wanted));
    return failed_;
  }

  // Settles a claimed item, unless its turn was interrupted.
  bool Answer(size_t index, Turn& turn) {
    Item& item = items_[index];
    const absl::Status status = Abandoned(turn.now()) ? absl::CancelledError() : Ask(index, turn);
    if (absl::IsCancelled(status)) {
      if (turn.interrupted()) return false;
      Fail(status);
      const size_t unclaimed =
          items_.size() - std::min(next_.exchange(items_.size()), items_.size());
      backend_.metrics.dropped += 1 + unclaimed;
      Settle(1 + unclaimed);
      return true;
    }
    if (!status.ok()) {
      v1::Error error;
      ToError(status, error);
      item.answer = error.SerializeAsString();
      item.field = v1::Answer::kErrorFieldNumber;
    }
    absl::Status fits =
        MakeRoom(DelimitedSize(answers_field_, DelimitedSize(item.field, item.answer.size())));
    if (!fits.ok()) Fail(std::move(fits));
    Settle(1);
    return true;
  }

 private:
  struct Item {
    std::string answer;
    int field = 0;  // Of the Answer.
    std::unique_ptr<PathsInProgress> unfinished;
  };

  // Takes in the crowds and makes the changes, from where it was last stopped.
  absl::Status Prepare(Turn& turn) {
    if (!parts_) {
      JERBOA_RETURN_IF_ERROR(backend_.Unpack(*call_));
      JERBOA_ASSIGN_OR_RETURN(
          parts_, SplitBatch(call_->method(), call_->request(), backend_.options.max_batch));
    }
    for (; crowds_added_ < parts_->crowds.size(); ++crowds_added_) {
      if (turn.workspace().ShouldStop()) return absl::CancelledError();
      JERBOA_RETURN_IF_ERROR(
          OnWorker(turn, [&] { return crowds_.Add(parts_->crowds[crowds_added_]); }));
    }
    for (; changes_made_ < parts_->changes.size(); ++changes_made_) {
      if (turn.workspace().ShouldStop()) return absl::CancelledError();
      JERBOA_ASSIGN_OR_RETURN(const std::string result,
                              MakeChange(parts_->changes[changes_made_], backend_, turn));
      const int field = ChangeResultsField(call_->method());
      JERBOA_RETURN_IF_ERROR(MakeRoom(DelimitedSize(field, result.size())));
      AppendDelimiter(field, result.size(), change_results_);
      change_results_ += result;
    }
    return absl::OkStatus();
  }

  // In the reply.
  absl::Status MakeRoom(size_t bytes) {
    JERBOA_RETURN_IF_ERROR(backend_.CheckReplySize(reply_bytes_ += bytes));
    return backend_.Buffer(*call_, bytes);
  }

  absl::Status Ask(size_t index, Turn& turn) {
    JERBOA_ASSIGN_OR_RETURN(const WireField kind,
                            KindOf(parts_->queries[index], kQueryMethods, "query", "find_path"));
    items_[index].field = static_cast<int>(kind.number);
    return AnswerQuery(static_cast<Method>(kind.number - 1), kind.bytes, backend_,
                       {*pins_, crowds_, items_[index].unfinished}, turn, items_[index].answer);
  }

  void Fail(absl::Status status) {
    if (!failed_.exchange(true)) failure_ = std::move(status);
  }

  void Settle(size_t count) {
    if (unsettled_.fetch_sub(count) == count) Finish();
  }

  void Finish() {
    if (!failure_.ok()) return backend_.Finish(*call_, failure_);
    backend_.Finish(*call_, Guarded([&]() -> absl::StatusOr<std::string> { return Join(); }));
  }

  std::string Join() {
    v1::StreamResponse head;
    if (call_->method() == Method::kStream) head.set_id(StreamBatchId(call_->request()));
    std::string reply = head.SerializeAsString();
    reply.reserve(reply.size() + reply_bytes_);
    for (Item& item : items_) {
      AppendDelimiter(answers_field_, DelimitedSize(item.field, item.answer.size()), reply);
      AppendDelimiter(item.field, item.answer.size(), reply);
      reply += std::exchange(item.answer, {});
    }
    reply += change_results_;
    return reply;
  }

  const std::shared_ptr<Call> call_;
  Backend& backend_;
  const int answers_field_ = AnswersField(call_->method());
  std::optional<BatchParts> parts_;
  Crowds crowds_;
  size_t crowds_added_ = 0;
  size_t changes_made_ = 0;
  std::string change_results_;
  std::optional<Pins> pins_;
  std::vector<Item> items_;
  std::atomic<size_t> next_ = 0;
  std::atomic<size_t> unsettled_ = 0;
  std::atomic<size_t> reply_bytes_ = 0;
  std::atomic<Clock::time_point> next_recruit_ = Clock::time_point::max();
  std::atomic<bool> failed_ = false;
  absl::Status failure_;  // Written only by a task that holds an unsettled item.
};

// One worker's share of a batch.
class BatchTask : public Task {
 public:
  explicit BatchTask(std::shared_ptr<SharedBatch> batch) : batch_(std::move(batch)) {}

  bool Run(Turn& turn) override {
    if (!batch_->started()) batch_->Start(turn);
    if (!batch_->started()) return !turn.cut_short();
    do {
      if (!held_) held_ = batch_->Claim();
      if (!held_) return true;
      Spread(turn.now());
      if (!batch_->Answer(*held_, turn)) return false;
      held_.reset();
    } while (!turn.over());
    return !batch_->has_unclaimed();
  }

  bool Poll(Clock::time_point now) override {
    Spread(now);
    return batch_->Abandoned(now);
  }

 private:
  void Spread(Clock::time_point now) {
    if (batch_->WantsRecruit(now)) {
      batch_->backend().workers.Recruit(std::make_unique<BatchTask>(batch_));
    }
  }

  const std::shared_ptr<SharedBatch> batch_;
  std::optional<size_t> held_;  // Claimed, and not yet answered.
};

}  // namespace

std::unique_ptr<Task> MakeBatchTask(std::shared_ptr<Call> call, Backend& backend) {
  return std::make_unique<BatchTask>(std::make_shared<SharedBatch>(std::move(call), backend));
}

std::string FailedStreamReply(std::string_view request, const absl::Status& status) {
  v1::StreamResponse response;
  response.set_id(StreamBatchId(request));
  ToError(status, *response.mutable_error());
  return response.SerializeAsString();
}

}  // namespace jerboa
