#include "maps/formats/tiled/suspects.h"

#include <array>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/checkpoint.h"

namespace jerboa {

Suspicion SuspicionOf(const std::string& name) {
  Suspicion most = Suspicion::kNone;
  for (const absl::string_view word : absl::StrSplit(name, absl::ByAnyChar(" _-./0123456789"))) {
    if (word == "no" || word == "non" || word == "not" || absl::StartsWith(word, "nocolli") ||
        absl::StartsWith(word, "noncolli")) {
      return most;
    }
    if (absl::StrContains(word, "collis") || absl::StrContains(word, "collid")) {
      return Suspicion::kSurely;
    }
    for (const char* end : {"wall", "obstacle", "barrier", "solid", "blocked", "blocker",
                            "blocking", "impassable", "unwalkable"}) {
      if (absl::EndsWith(absl::StripSuffix(word, "s"), end)) most = Suspicion::kMaybe;
    }
  }
  return most;
}

Suspect* Suspects::Named(const std::string& name, Suspicion suspicion, const char* problem) {
  if (suspicion == Suspicion::kNone) return nullptr;
  return &by_name_.try_emplace(name, Suspect{suspicion, problem}).first->second;
}

void Suspects::Mark(Suspect& suspect, size_t cell) {
  if (suspect.number == 0 && numbered_ < UINT8_MAX) suspect.number = ++numbered_;
  if (marks_.empty()) Checkpoint(grid_.symbols.size());
  marks_.resize(grid_.symbols.size());
  marks_[cell] = suspect.number;
}

void Suspects::Report(TiledWarnings& warnings) const {
  std::array<int64_t, UINT8_MAX + 1> free_less_blocked = {};
  for (size_t cell = 0; cell < marks_.size(); ++cell) {
    if (marks_[cell] == 0) continue;
    const bool blocked = grid_.profiles[0].terrain[grid_.symbols[cell]].blocked;
    free_less_blocked[marks_[cell]] += blocked ? -1 : 1;
  }
  for (const auto& [name, suspect] : by_name_) {
    if (suspect.suspicion == Suspicion::kSurely ? suspect.seen
                                                : free_less_blocked[suspect.number] > 0) {
      warnings.Add(suspect.problem, name);
    }
  }
}

}  // namespace jerboa
