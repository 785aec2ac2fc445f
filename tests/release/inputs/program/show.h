#pragma once

#include <iomanip>
#include <iostream>
#include <type_traits>

// Prints the expressions, and then their values.
#define SHOW(...) Show(#__VA_ARGS__, __VA_ARGS__)

template <class... Values>
void Show(const char* expressions, const Values&... values) {
  const auto print = []<class Value>(const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      std::cout << " " << static_cast<int>(value);
    } else if constexpr (std::is_floating_point_v<Value>) {
      std::cout << " " << std::fixed << std::setprecision(2) << value + Value{0};
    } else if constexpr (requires { value.x + value.y; }) {
      std::cout << std::fixed << std::setprecision(2) << " " << value.x + 0 << "," << value.y + 0;
    } else {
      std::cout << " " << value;
    }
  };
  std::cout << expressions << " =";
  (print(values), ...);
  std::cout << "\n";
}
