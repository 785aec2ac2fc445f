#include "maps/formats/tiled/warnings.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "maps/formats/tiled/files.h"

namespace jerboa {

void TiledWarnings::Add(const std::string& problem, pugi::xml_node culprit) {
  if (nodes_[problem].insert(culprit).second) Add(problem, DescribeTiledNode(culprit));
}

void TiledWarnings::AppendTo(MapReport& report) const {
  constexpr int kNamed = 5;
  for (const auto& [problem, names] : culprits_) {
    const bool all = names.size() <= kNamed + 1;
    report.warnings.push_back(
        absl::StrCat(problem, ": ",
                     absl::StrJoin(names.begin(), all ? names.end() : names.begin() + kNamed, ", "),
                     all ? "" : absl::StrCat(", and ", names.size() - kNamed, " more")));
  }
}

}  // namespace jerboa
