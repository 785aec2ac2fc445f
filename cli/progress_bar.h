#pragma once

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <string>

#include "absl/strings/str_format.h"

namespace jerboa {

// Redraws itself on a terminal. In a log it is one line that grows.
class ProgressBar {
 public:
  explicit ProgressBar(const char* doing) : doing_(doing) {}

  void Show(double done) {
    const int marks = static_cast<int>(done * kWidth);
    if (marks <= marks_) return;
    if (terminal_) {
      std::cerr << absl::StrFormat("\r%s [%-*s] %3.0f%%", doing_, kWidth, std::string(marks, '#'),
                                   100 * done);
    } else {
      std::cerr << (marks_ < 0 ? doing_ + " [" : "")
                << std::string(marks - std::max(marks_, 0), '#')
                << (marks == kWidth ? "] 100%" : "");
    }
    marks_ = marks;
  }

  void End() const {
    if (marks_ >= 0) std::cerr << "\n";
  }

 private:
  static constexpr int kWidth = 40;

  const std::string doing_;
  const bool terminal_ = isatty(STDERR_FILENO) != 0;
  int marks_ = -1;
};

}  // namespace jerboa
