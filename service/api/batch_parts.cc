#include "service/api/batch_parts.h"

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "jerboa/v1/path_service.pb.h"
#include "service/api/crowds.h"

namespace jerboa {
namespace {

template <class Request>
absl::StatusOr<BatchParts> SplitAs(std::string_view request, size_t max_batch) {
  BatchParts parts;
  WireReader reader(request);
  for (WireField field; reader.Next(field);) {
    if (!field.delimited) continue;
    const auto add = [&](std::vector<std::string_view>& list, size_t most, const char* what) {
      list.push_back(field.bytes);
      if (list.size() <= most) return absl::OkStatus();
      return absl::ResourceExhaustedError(absl::StrCat("a batch may hold at most ", most, what));
    };
    if (field.number == Request::kQueriesFieldNumber) {
      JERBOA_RETURN_IF_ERROR(add(parts.queries, max_batch, " queries (--max-batch)"));
    } else if (field.number == Request::kChangesFieldNumber) {
      JERBOA_RETURN_IF_ERROR(add(parts.changes, max_batch, " changes (--max-batch)"));
    } else if (field.number == Request::kCrowdsFieldNumber) {
      JERBOA_RETURN_IF_ERROR(add(parts.crowds, kMaxCrowds, " crowds"));
    }
  }
  JERBOA_RETURN_IF_ERROR(reader.status());
  return parts;
}

}  // namespace

absl::StatusOr<BatchParts> SplitBatch(Method method, std::string_view request, size_t max_batch) {
  return method == Method::kStream ? SplitAs<v1::StreamRequest>(request, max_batch)
                                   : SplitAs<v1::BatchRequest>(request, max_batch);
}

int AnswersField(Method method) {
  return method == Method::kStream ? int{v1::StreamResponse::kAnswersFieldNumber}
                                   : int{v1::BatchResponse::kAnswersFieldNumber};
}

int ChangeResultsField(Method method) {
  return method == Method::kStream ? int{v1::StreamResponse::kChangesFieldNumber}
                                   : int{v1::BatchResponse::kChangesFieldNumber};
}

uint64_t StreamBatchId(std::string_view request) {
  uint64_t id = 0;
  WireReader reader(request);
  for (WireField field; reader.Next(field);) {
    if (field.number == v1::StreamRequest::kIdFieldNumber && !field.delimited) id = field.varint;
  }
  return id;
}

absl::StatusOr<WireField> KindOf(std::string_view message, size_t kinds, const char* what,
                                 const char* example) {
  WireField kind;
  int found = 0;
  WireReader reader(message);
  for (WireField field; reader.Next(field);) {
    if (!field.delimited || field.number > kinds) continue;
    kind = field;
    ++found;
  }
  JERBOA_RETURN_IF_ERROR(reader.status());
  if (found == 1) return kind;
  return absl::InvalidArgumentError(absl::StrCat(
      "a ", what, " must set exactly one kind that this server knows, such as ", example));
}

}  // namespace jerboa
