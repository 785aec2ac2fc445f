#include "service/telemetry/log.h"

#include <spdlog/async.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>
#include <atomic>
#include <nlohmann/json.hpp>

#include "absl/time/clock.h"
#include "absl/time/time.h"

namespace jerboa {
namespace {

std::atomic<LogLevel> least_log_level = LogLevel::kInfo;

// Set once the writer has been destroyed: a library's threads may still log as the process ends.
std::atomic<bool> log_closed = false;

class LogWriter {
 public:
  LogWriter() { logger_->set_pattern("%v"); }
  ~LogWriter() { log_closed = true; }

  void Write(const std::string& line) { logger_->log(spdlog::level::info, line); }

 private:
  static constexpr size_t kQueuedLines = 1024;

  const std::shared_ptr<spdlog::details::thread_pool> thread_ =
      std::make_shared<spdlog::details::thread_pool>(kQueuedLines, 1);
  const std::shared_ptr<spdlog::logger> logger_ = std::make_shared<spdlog::async_logger>(
      "jerboa", std::make_shared<spdlog::sinks::stderr_sink_mt>(), thread_,
      spdlog::async_overflow_policy::overrun_oldest);
};

// In ASCII alone, so that no character can steer a terminal or pass for the end of a line.
std::string Dump(const nlohmann::ordered_json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace);
}

}  // namespace

void SetLogLevel(LogLevel level) { least_log_level = level; }

void Log(LogLevel level, const char* event, const LogFields& fields) {
  if (level < least_log_level || log_closed) return;
  static constexpr std::array kLevels = {"info", "warning", "error"};
  nlohmann::ordered_json line;
  line["time"] = absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(), absl::UTCTimeZone());
  line["level"] = kLevels.at(static_cast<size_t>(level));
  line["event"] = event;
  for (const auto& field : fields) {
    std::visit([&](const auto& value) { line[field.first] = value; }, field.second);
  }
  static LogWriter writer;
  writer.Write(Dump(line));
}

std::string ValidUtf8(std::string_view text) {
  return nlohmann::ordered_json::parse(Dump(text)).get<std::string>();
}

}  // namespace jerboa
