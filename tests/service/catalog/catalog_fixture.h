#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <thread>

#include "service/catalog/catalog.h"
#include "tests/eventually.h"
#include "tests/files.h"

namespace jerboa {

// A grid of one free row. Its width tells which version is being served.
inline std::string RowMap(int width) {
  return "type octile\nheight 1\nwidth " + std::to_string(width) + "\nmap\n" +
         std::string(width, '.') + "\n";
}

// The same as a Tiled map in JSON.
inline std::string TiledRowMap(int width) {
  std::string data = "0";
  for (int i = 1; i < width; ++i) data += ",0";
  const std::string size = R"("height":1,"width":)" + std::to_string(width);
  return R"({"layers":[{"name":"collision","type":"tilelayer","data":[)" + data + "]," + size +
         "}]," + size + R"(,"orientation":"orthogonal","tilewidth":8,"tileheight":8,"type":"map"})";
}

// A row of three cells whose first is the first tile of `tileset`.
inline std::string MapWithTileset(const std::string& tileset) {
  return R"(<map width="3" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source=")" +
         tileset + R"("/><layer name="ground"><data encoding="csv">1,0,0</data></layer></map>)";
}
inline constexpr const char* kPlainTileset = "<tileset/>";
inline constexpr const char* kWallTileset = R"(<tileset><tile id="0" type="collision"/></tileset>)";

// Settings that carry the same mark, as the name of a profile.
inline std::string SettingsFor(int width) {
  return R"({"profiles":{"for-)" + std::to_string(width) + R"(":{}}})";
}

inline bool HasItsOwnSettings(const World& world) {
  return world.info().profiles == std::vector{"for-" + std::to_string(world.info().width)};
}

class CatalogFixture : public testing::Test {
 protected:
  CatalogFixture() { std::filesystem::create_directory(root_); }

  std::unique_ptr<Catalog> NewCatalog() const { return Catalog::Open(options_).value(); }
  void Open() {
    catalog_ = nullptr;
    catalog_ = NewCatalog();
  }

  void Write(const std::string& file, const std::string& content) const {
    WriteWhole(root_ / file, content);
  }

  // Makes or swaps a link in one step.
  void Link(const std::string& link, const std::filesystem::path& target) const {
    std::filesystem::create_symlink(target, root_ / ".link");
    std::filesystem::rename(root_ / ".link", root_ / link);
  }

  // 0 if the map is not served.
  int WidthOf(const std::string& name) const {
    const auto snapshot = catalog_->Pin();
    const ServedMap* map = snapshot->Find(name);
    return map == nullptr ? 0 : map->world->info().width;
  }

  bool BecomesWidth(const std::string& name, int width) const {
    return Eventually([&] { return WidthOf(name) == width; });
  }

  MapListing ListingOf(const std::string& name) const {
    for (MapListing& listing : catalog_->List()) {
      if (listing.map.name == name) return listing;
    }
    return {};
  }

  std::vector<std::string> Names() const {
    std::vector<std::string> names;
    for (const MapListing& listing : catalog_->List()) names.push_back(listing.map.name);
    return names;
  }

  // All that lies below the folder, dot files too.
  std::vector<std::string> Files() const {
    std::vector<std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root_)) {
      files.push_back(entry.path().lexically_relative(root_));
    }
    std::ranges::sort(files);
    return files;
  }

  TempFolder temp_;
  const std::filesystem::path root_ = temp_.path() / "maps";
  CatalogOptions options_{
      .folder = root_, .index = IndexMode::kOff, .poll_interval = std::chrono::milliseconds(10)};
  std::unique_ptr<Catalog> catalog_;
};

}  // namespace jerboa
