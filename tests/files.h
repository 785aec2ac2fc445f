#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>

#include "base/files.h"
#include "maps/map_source.h"

namespace jerboa {

// The folder of public sample data: $JERBOA_TEST_DATA, or ../shared/data. It may be absent.
std::filesystem::path TestData();

#define SKIP_WITHOUT_TEST_DATA()                      \
  if (!std::filesystem::exists(::jerboa::TestData())) \
  GTEST_SKIP() << "no sample data at " << ::jerboa::TestData() << "; set JERBOA_TEST_DATA"

std::string ReadWhole(const std::filesystem::path& file);

// Creates the file's folders as needed.
void WriteWhole(const std::filesystem::path& file, const std::string& content);

// A fresh folder, removed with its content on destruction.
struct TempFolder : ScratchFolder {
  TempFolder() : ScratchFolder(Make().value()) {}
};

// A source that reads `file`, and what it refers to, from disk.
MapSource DiskSource(const std::filesystem::path& file, std::string settings = "");

// A source that reads from `files`, which is keyed by path.
MapSource MemorySource(const std::string& file, std::map<std::string, std::string> files,
                       std::string settings = "");

}  // namespace jerboa
