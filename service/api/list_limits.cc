#include "service/api/list_limits.h"

#include <google/protobuf/descriptor.h>

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "service/api/wire.h"
#include "service/convert/convert.h"
#include "solvers/small_queries.h"

namespace jerboa {
namespace {

// By a field's number. No query has a list beyond these.
using Counts = std::array<size_t, 32>;

// Adds to `counts`, and to `inner` for the message in the field `nested`.
void CountFields(std::string_view message, Counts& counts, uint32_t nested = 0,
                 Counts* inner = nullptr) {
  WireReader reader(message);
  size_t fields = 0;
  for (WireField field; reader.Next(field);) {
    if (++fields % 4096 == 0) Checkpoint();
    if (field.number == nested) CountFields(field.bytes, *inner);
    if (field.number < counts.size()) ++counts[field.number];
  }
}

absl::Status CheckCounts(const Counts& counts, const google::protobuf::Descriptor& type,
                         size_t max_ignored_patches) {
  const auto count = [&](const char* name) {
    const google::protobuf::FieldDescriptor* field = type.FindFieldByName(name);
    return field != nullptr ? counts.at(field->number()) : 0;
  };
  if (count("ignore_patches") > max_ignored_patches) {
    return absl::ResourceExhaustedError(
        absl::StrCat("ignore_patches may hold at most ", max_ignored_patches, " ids"));
  }
  static constexpr std::array<std::pair<const char*, size_t>, 7> kLimits = {
      {{"avoid", kMaxAvoidedAreas},
       {"threats", kMaxThreats},
       {"movers", kMaxMovers},
       {"has", kMaxWords},
       {"instances", kMaxRouteInstances},
       {"sources", kMaxCostEnds},
       {"targets", kMaxCostEnds}}};
  for (const auto& [name, most] : kLimits) {
    if (count(name) <= most) continue;
    return absl::InvalidArgumentError(
        absl::StrCat(name, " may hold at most ", most, " entries, not ", count(name)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckLists(std::string_view request, const google::protobuf::Descriptor& type,
                        size_t max_ignored_patches) {
  const google::protobuf::FieldDescriptor* const options = type.FindFieldByName("query");
  Counts counts{};
  Counts inner{};
  CountFields(request, counts, options != nullptr ? options->number() : 0, &inner);
  return options != nullptr ? CheckCounts(inner, *options->message_type(), max_ignored_patches)
                            : CheckCounts(counts, type, max_ignored_patches);
}

}  // namespace jerboa
