#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "service/api/method.h"
#include "service/api/wire.h"

// Where a batch's lists lie in its request and in its reply, on a stream or not.

namespace jerboa {

// Each is a serialized message within the request.
struct BatchParts {
  std::vector<std::string_view> queries;
  std::vector<std::string_view> changes;
  std::vector<std::string_view> crowds;
};

// RESOURCE_EXHAUSTED for too long a list.
absl::StatusOr<BatchParts> SplitBatch(Method method, std::string_view request, size_t max_batch);

int AnswersField(Method method);
int ChangeResultsField(Method method);

uint64_t StreamBatchId(std::string_view request);

// The one field, of the first `kinds`, that a serialized Query or Change sets. `what` and `example`
// are for the error.
absl::StatusOr<WireField> KindOf(std::string_view message, size_t kinds, const char* what,
                                 const char* example);

}  // namespace jerboa
