#pragma once

#include <set>
#include <string>
#include <vector>

#include "maps/formats/import/checkout.h"
#include "maps/formats/import/map_draft.h"

namespace jerboa::runescape {

struct Transports {
  std::vector<GameLink> links;  // With one for each pair of a network.
  size_t rows = 0;
  size_t conditional_rows = 0;
  Tally from_anywhere;
  std::set<std::string> unread_columns;  // Quoted. A misspelt condition shows up here.
};

// All the tables in `folder`.
absl::StatusOr<Transports> ReadTransports(const Checkout& checkout, const std::string& folder);

}  // namespace jerboa::runescape
