#pragma once

#include <string>
#include <string_view>

namespace jerboa {

// A caller's name for something, fit for a message: in quotes, and cut short if it is absurd.
inline std::string Quoted(std::string_view name) {
  constexpr size_t kMaxBytes = 256;
  std::string quoted(1, '"');
  quoted += name.substr(0, kMaxBytes);
  quoted += name.size() > kMaxBytes ? "...\"" : "\"";
  return quoted;
}

}  // namespace jerboa
