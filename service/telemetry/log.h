#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace jerboa {

enum class LogLevel { kInfo, kWarning, kError, kOff };

using LogFields = std::vector<std::pair<const char*, std::variant<std::string, double, uint64_t>>>;

// Lines below `level` are dropped, in the whole process. At first none is.
void SetLogLevel(LogLevel level);

// Writes one line of JSON to standard error: "time", "level", "event" and then `fields`. Whatever
// a value holds, it stays a string. Any thread may call it, and none waits for the write; if
// standard error stalls, the oldest lines are lost.
void Log(LogLevel level, const char* event, const LogFields& fields = {});

// `text` with U+FFFD for each byte that is not UTF-8. A protobuf string must be valid, or the
// client cannot read the message that holds it.
std::string ValidUtf8(std::string_view text);

}  // namespace jerboa
