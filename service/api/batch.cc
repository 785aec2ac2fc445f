#include <mutex>
#include <optional>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "jerboa/v1/path_service.pb.h"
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

uint64_t StreamBatchId(std::string_view request) {
  uint64_t id = 0;
  WireReader reader(request);
  for (WireField field; reader.Next(field);) {
    if (field.number == v1::StreamRequest::kIdFieldNumber && !field.delimited) id = field.varint;
  }
  return id;
}

// The one query that a serialized Query holds.
absl::StatusOr<WireField> KindOf(std::string_view query) {
  WireField kind;
  int kinds = 0;
  WireReader reader(query);
  for (WireField field; reader.Next(field);) {
    if (!field.delimited || field.number > kQueryMethods) continue;
    kind = field;
    ++kinds;
  }
  JERBOA_RETURN_IF_ERROR(reader.status());
  if (kinds == 1) return kind;
  return absl::InvalidArgumentError(
      "a query must set exactly one kind that this server knows, such as find_path");
}

// The items of one call. Any number of tasks claim and answer them, and whichever settles the last
// one sends the reply.
class SharedBatch {
 public:
  SharedBatch(std::shared_ptr<Call> call, Backend& backend)
      : call_(std::move(call)), backend_(backend) {}

  Backend& backend() { return backend_; }
  bool started() const { return pins_.has_value(); }

  // For the first task, before it recruits others. Gives false if the call is already finished.
  bool Start(Clock::time_point now) {
    failure_ = Guarded([&] { return Split(); });
    if (!failure_.ok() || items_.empty()) {
      Finish();
      return false;
    }
    unsettled_ = items_.size();
    pins_.emplace(*backend_.catalog, backend_.instances);
    next_recruit_ = now + kRecruitInterval;
    return true;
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

  // Settles a claimed item, unless its search was cut short.
  bool Answer(size_t index, Turn& turn) {
    Item& item = items_[index];
    const absl::Status status = Abandoned(turn.now()) ? absl::CancelledError() : Ask(item, turn);
    if (absl::IsCancelled(status)) {
      if (turn.cut_short()) return false;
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
    const size_t bytes = DelimitedSize(list_field(), DelimitedSize(item.field, item.answer.size()));
    absl::Status fits = backend_.CheckReplySize(reply_bytes_ += bytes);
    if (fits.ok()) fits = backend_.Buffer(*call_, bytes);
    if (!fits.ok()) Fail(std::move(fits));
    Settle(1);
    return true;
  }

 private:
  struct Item {
    std::string_view query;
    std::string answer;
    int field = 0;  // Of the Answer.
  };

  bool on_stream() const { return call_->method() == Method::kStream; }

  // Both kinds of request hold their queries, and both replies their answers, under one number.
  int list_field() const {
    return on_stream() ? int{v1::StreamRequest::kQueriesFieldNumber}
                       : int{v1::BatchRequest::kQueriesFieldNumber};
  }

  absl::Status Split() {
    JERBOA_RETURN_IF_ERROR(backend_.Unpack(*call_));
    const size_t limit = backend_.options.max_batch;
    WireReader reader(call_->request());
    for (WireField field; reader.Next(field);) {
      if (!field.delimited || static_cast<int>(field.number) != list_field()) continue;
      if (items_.size() == limit) {
        return absl::ResourceExhaustedError(
            absl::StrCat("a batch may hold at most ", limit, " queries (--max-batch)"));
      }
      items_.push_back({field.bytes});
    }
    return reader.status();
  }

  absl::Status Ask(Item& item, Turn& turn) {
    JERBOA_ASSIGN_OR_RETURN(const WireField kind, KindOf(item.query));
    item.field = static_cast<int>(kind.number);
    return AnswerQuery(static_cast<Method>(kind.number - 1), kind.bytes, backend_, *pins_, turn,
                       item.answer);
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
    if (on_stream()) head.set_id(StreamBatchId(call_->request()));
    std::string reply = head.SerializeAsString();
    reply.reserve(reply.size() + reply_bytes_);
    for (Item& item : items_) {
      AppendDelimiter(list_field(), DelimitedSize(item.field, item.answer.size()), reply);
      AppendDelimiter(item.field, item.answer.size(), reply);
      reply += std::exchange(item.answer, {});
    }
    return reply;
  }

  const std::shared_ptr<Call> call_;
  Backend& backend_;
  std::optional<Pins> pins_;
  std::vector<Item> items_;
  std::atomic<size_t> next_ = 0;
  std::atomic<size_t> unsettled_ = 0;
  std::atomic<size_t> reply_bytes_ = 0;
  std::atomic<Clock::time_point> next_recruit_;
  std::atomic<bool> failed_ = false;
  absl::Status failure_;  // Written only by a task that holds an unsettled item.
};

// One worker's share of a batch.
class BatchTask : public Task {
 public:
  explicit BatchTask(std::shared_ptr<SharedBatch> batch) : batch_(std::move(batch)) {}

  bool Run(Turn& turn) override {
    if (!batch_->started() && !batch_->Start(turn.now())) return true;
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
