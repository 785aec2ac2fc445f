#pragma once

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "service/api/service.h"

namespace jerboa::viewer {

// A question that the viewer's page asks. The page and the server are one release, so these are no
// part of the API.
struct PageCall {
  const char* name;

  // The first line of `body` is a request of the API in JSON. A second line may hold a JSON array
  // of patches, which lie on the map or instance for this call alone. The answer is JSON, and
  // page/server.js has its types.
  absl::StatusOr<std::string> (*answer)(Service& service, const Caller& caller,
                                        std::string_view body);
};

std::span<const PageCall> Calls();

}  // namespace jerboa::viewer
