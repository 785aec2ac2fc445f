#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace jerboa {

// Whether `condition` comes to hold. It waits long enough for the busiest machine.
[[nodiscard]] inline bool Eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

}  // namespace jerboa
