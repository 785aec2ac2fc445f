#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace jerboa {

// A short piece of a user's file in quotes, safe to put in a message.
inline std::string Excerpt(absl::string_view text) {
  constexpr size_t kLongest = 60;
  return absl::StrCat("\"", absl::CHexEscape(text.substr(0, kLongest)),
                      text.size() > kLongest ? "...\"" : "\"");
}

// The lines of a text file that are not blank, without the blanks around them, whichever system
// saved it. The text must outlive this object.
class TextLines {
 public:
  TextLines(absl::string_view text, std::string name)
      : rest_(absl::StripPrefix(text, "\xEF\xBB\xBF")),
        name_(std::move(name)),
        line_end_(text.find('\n') == absl::string_view::npos ? '\r' : '\n') {}

  // False at the end of the text.
  bool Next() {
    while (!rest_.empty()) {
      const size_t end = std::min(rest_.find(line_end_), rest_.size());
      line_ = absl::StripAsciiWhitespace(rest_.substr(0, end));
      rest_.remove_prefix(std::min(end + 1, rest_.size()));
      ++number_;
      if (!line_.empty()) return true;
    }
    return false;
  }

  absl::string_view line() const { return line_; }

  // The line's first `most` words.
  std::vector<absl::string_view> Words(size_t most) const {
    std::vector<absl::string_view> words;
    for (const auto word : absl::StrSplit(line_, absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
      if (words.size() == most) break;
      words.push_back(word);
    }
    return words;
  }

  // "NAME: line N: problem".
  template <class... Pieces>
  absl::Status Error(const Pieces&... problem) const {
    return absl::InvalidArgumentError(
        absl::StrCat(name_, ": line ", std::max<int64_t>(number_, 1), ": ", problem...));
  }

 private:
  absl::string_view rest_;
  absl::string_view line_;
  std::string name_;
  char line_end_;
  int64_t number_ = 0;
};

}  // namespace jerboa
