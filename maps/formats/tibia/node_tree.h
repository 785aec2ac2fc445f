#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace jerboa::tibia {

// Goes through an .otbm or .otb file, parents first. Calls visit(std::string_view types,
// std::string_view data) with a byte of `types` for each node from the root to this one. False if
// the tree is broken, or as soon as a visit gives false.
template <class Visit>
bool ForEachNode(std::string_view bytes, Visit visit) {
  constexpr char kEscape = '\xFD';
  constexpr char kOpen = '\xFE';
  constexpr char kClose = '\xFF';
  std::string types;
  std::string data;
  for (size_t i = 4; i < bytes.size();) {
    const char mark = bytes[i++];
    if (mark == kClose && !types.empty()) {
      types.pop_back();
      if (types.empty()) return true;
      continue;
    }
    if (mark != kOpen || i == bytes.size()) return false;
    types += bytes[i++];
    for (data.clear(); i < bytes.size() && bytes[i] != kOpen && bytes[i] != kClose; ++i) {
      if (bytes[i] == kEscape && ++i == bytes.size()) return false;
      data += bytes[i];
    }
    if (!visit(std::string_view(types), std::string_view(data))) return false;
  }
  return false;
}

}  // namespace jerboa::tibia
