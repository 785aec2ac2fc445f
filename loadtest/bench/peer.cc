#include "loadtest/bench/peer.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "base/text_lines.h"

namespace jerboa {
namespace {

namespace fs = std::filesystem;

constexpr char kPeerMap[] = "jerboa-bench.map";
constexpr char kPeerScenario[] = "jerboa-bench.map.scen";
constexpr char kPeerLog[] = "jerboa-bench.log";
constexpr char kPeerIndex[] = "index_data";
constexpr char kPeerResult[] = "result.csv";
// What we or the competition's driver write, and so must not link to the entry's own folder.
constexpr std::array kPeerOutputs = {kPeerMap,    kPeerScenario, kPeerLog,     kPeerIndex,
                                     kPeerResult, "run.stdout",  "run.stderr", "run.info"};

std::string PlainMap(const GridData& grid, const Referee& referee) {
  std::string text =
      absl::StrFormat("type octile\nheight %d\nwidth %d\nmap\n", grid.height, grid.width);
  Box{{0, 0}, {grid.width - 1, grid.height - 1}}.ForEach([&](Cell cell) {
    text += referee.CostAt(cell) ? '.' : '@';
    if (cell.x + 1 == grid.width) text += '\n';
  });
  return text;
}

std::string PlainScenario(const GridData& grid, const std::vector<Trip>& trips) {
  std::string text = "version 1\n";
  for (const Trip& trip : trips) {
    const double length = trip.length.value_or(0);
    absl::StrAppendFormat(&text, "%.0f\t%s\t%d\t%d\t%d\t%d\t%d\t%d\t%.8f\n", std::floor(length / 4),
                          kPeerMap, grid.width, grid.height, trip.from.x, trip.from.y, trip.to.x,
                          trip.to.y, length);
  }
  return text;
}

absl::StatusOr<std::vector<Sample>> ParsePeerResult(const std::string& text,
                                                    const std::vector<Trip>& queries) {
  TextLines lines(text, kPeerResult);
  lines.Next();
  const std::vector<absl::string_view> header = absl::StrSplit(lines.line(), ',');
  const auto column = [&](absl::string_view name) -> size_t {
    return std::ranges::find(header, name) - header.begin();
  };
  const size_t length = column("path_length");
  const size_t time = column("time_cost");
  const size_t first_steps = column("20steps_cost") < header.size() ? column("20steps_cost") : time;
  if (std::max(length, time) == header.size()) {
    return lines.Error("the columns path_length and time_cost are needed");
  }
  std::vector<Sample> samples;
  while (lines.Next()) {
    if (samples.size() == queries.size()) return lines.Error("more answers than queries");
    const std::vector<absl::string_view> fields = absl::StrSplit(lines.line(), ',');
    const auto read = [&](size_t i, double& value) {
      return i < fields.size() && absl::SimpleAtod(fields[i], &value) && std::isfinite(value);
    };
    Sample sample = {.trip = &queries[samples.size()]};
    if (!read(length, sample.length) || !read(time, sample.nanoseconds) ||
        !read(first_steps, sample.first_20_steps_nanoseconds)) {
      return lines.Error("cannot read ", Excerpt(lines.line()));
    }
    sample.solved = sample.length > 0 || sample.trip->from == sample.trip->to;
    samples.push_back(std::move(sample));
  }
  if (samples.size() == queries.size()) return samples;
  return lines.Error(samples.size(), " answers to ", queries.size(), " queries");
}

int64_t BytesBelow(const fs::path& folder) {
  int64_t bytes = 0;
  std::error_code error;
  for (const auto& entry : fs::recursive_directory_iterator(folder, error)) {
    if (entry.is_regular_file(error)) bytes += static_cast<int64_t>(entry.file_size(error));
  }
  return bytes;
}

}  // namespace

absl::StatusOr<PeerProgram> FindPeer(const std::string& path) {
  std::error_code error;
  fs::path program = fs::absolute(path, error).lexically_normal();
  if (fs::is_directory(program, error)) program /= "run";
  if (access(program.c_str(), X_OK) != 0) {
    return absl::ErrnoToStatus(errno, "cannot run the peer " + program.string());
  }
  const fs::path named = program.filename() == "run" ? program.parent_path() : program;
  return PeerProgram{named.filename(), program};
}

absl::Status PeerSession::Furnish(const fs::path& home, const GridSubject& grid) const {
  const fs::path& folder = scratch_->path();
  std::error_code error;
  fs::create_directory(folder / kPeerIndex, error);
  if (error) return absl::ErrnoToStatus(error.value(), folder.string());
  for (const auto& entry : fs::directory_iterator(home, error)) {
    const std::string name = entry.path().filename();
    if (error || std::ranges::find(kPeerOutputs, name) != kPeerOutputs.end()) continue;
    fs::create_symlink(entry.path(), folder / name, error);
  }
  if (error) return absl::ErrnoToStatus(error.value(), home.string());
  JERBOA_RETURN_IF_ERROR(WriteBenchFile(folder / kPeerMap, PlainMap(grid.grid(), grid.referee())));
  return WriteBenchFile(folder / kPeerScenario, PlainScenario(grid.grid(), *trips_));
}

absl::StatusOr<ProcessUsage> PeerSession::Call(
    const char* flag, const std::function<absl::Status(double)>& watch) const {
  const fs::path& folder = scratch_->path();
  auto usage = RunProcess({program_, flag, kPeerMap, kPeerScenario}, folder, kPeerLog, watch);
  if (!absl::IsUnknown(usage.status())) return usage;
  // The folder is about to go, so pass on the peer's last words.
  const std::string said = ReadBenchFile(folder / kPeerLog).value_or("") +
                           ReadBenchFile(folder / "run.stderr").value_or("");
  std::string last;
  for (TextLines lines(said, ""); lines.Next();) last = ": " + Excerpt(lines.line());
  return absl::UnknownError(absl::StrCat(flag, " ", usage.status().message(), last));
}

absl::StatusOr<PeerSession> PeerSession::Prepare(const PeerProgram& peer, const GridSubject& grid,
                                                 const std::vector<Trip>& trips,
                                                 const StepProgress& progress) {
  const double timeout_seconds = grid.options().peer_timeout_seconds;
  PeerSession session;
  JERBOA_ASSIGN_OR_RETURN(ScratchFolder scratch, ScratchFolder::Make());
  session.scratch_ = std::make_unique<ScratchFolder>(std::move(scratch));
  session.program_ = "." / peer.program.filename();
  session.trips_ = &trips;
  session.timeout_seconds_ = timeout_seconds;
  JERBOA_RETURN_IF_ERROR(session.Furnish(peer.program.parent_path(), grid));
  const auto watch = [&](double seconds) {
    if (!progress(0)) return absl::CancelledError("interrupted");
    if (seconds <= timeout_seconds) return absl::OkStatus();
    return absl::DeadlineExceededError(
        absl::StrCat("preprocessing took over ", timeout_seconds, " s"));
  };
  JERBOA_ASSIGN_OR_RETURN(const ProcessUsage usage, session.Call("-pre", watch));
  session.preprocess_ms_ = usage.milliseconds;
  return session;
}

absl::StatusOr<BenchRow> PeerSession::Run(const StepProgress& progress) const {
  const fs::path result = scratch_->path() / kPeerResult;
  std::error_code ignored;
  fs::remove(result, ignored);
  std::ifstream growing;
  double lines = 0;
  double last_answer = 0;
  const auto watch = [&](double seconds) {
    if (!growing.is_open()) growing.open(result);
    growing.clear();
    const auto fresh = std::count(std::istreambuf_iterator<char>(growing), {}, '\n');
    lines += static_cast<double>(fresh);
    if (fresh > 0) last_answer = seconds;
    if (!progress(std::min(lines / trips_->size(), 1.0))) {
      return absl::CancelledError("interrupted");
    }
    if (seconds - last_answer <= timeout_seconds_) return absl::OkStatus();
    return absl::DeadlineExceededError(absl::StrCat("no answer for ", timeout_seconds_, " s"));
  };
  JERBOA_ASSIGN_OR_RETURN(const ProcessUsage usage, Call("-run", watch));
  const absl::StatusOr<std::string> text = ReadBenchFile(result);
  if (!text.ok()) return absl::NotFoundError("-run wrote no result.csv: is it a GPPC entry?");
  JERBOA_ASSIGN_OR_RETURN(const auto samples, ParsePeerResult(*text, *trips_));
  BenchRow row = Tally(samples, /*exact=*/true);
  row.preprocess_ms = preprocess_ms_;
  row.map_bytes = BytesBelow(scratch_->path() / kPeerIndex);
  row.peak_process_bytes = usage.peak_bytes;
  return row;
}

}  // namespace jerboa
