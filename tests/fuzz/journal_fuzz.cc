// Fuzzes the recovery of a change that was left behind. An input is its journal.

#include <filesystem>

#include "service/catalog/folder_change.h"
#include "tests/files.h"
#include "tests/fuzz/fuzz.h"

namespace jerboa {
namespace {

namespace fs = std::filesystem;

void FuzzJournal(const std::string& journal) {
  const TempFolder outside;
  const fs::path folder = outside.path() / "maps";
  for (const char* file :
       {"../a.map", "a.map", "a.settings.json", "venue/unit.geojson", "bystander.map"}) {
    WriteWhole(folder / file, "old");
  }
  WriteWhole(folder / ".jerboa-new-map", "new");
  WriteWhole(folder / ".jerboa-new-settings", "new");
  WriteWhole(folder / ".jerboa-journal", journal);

  const bool is_journal = !FolderChange::JournaledMap(folder).empty();
  const absl::Status status = FolderChange::Begin(folder, /*wait=*/true).status();
  RequireFairRefusal(status);
  Require(status.ok() != fs::exists(folder / ".jerboa-journal"),
          "a journal stays until it is done");
  Require(is_journal || (!status.ok() && ReadWhole(folder / "a.map") == "old"),
          "what is no journal changes nothing");
  Require(journal.find("bystander.map") != std::string::npos ||
              ReadWhole(folder / "bystander.map") == "old",
          "a file that is not named is left alone");
  Require(ReadWhole(outside.path() / "a.map") == "old" &&
              std::distance(fs::directory_iterator(outside.path()), {}) == 2,
          "nothing outside the folder changes");
}

}  // namespace
}  // namespace jerboa

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  jerboa::FuzzJournal(std::string(reinterpret_cast<const char*>(data), size));
  return 0;
}
