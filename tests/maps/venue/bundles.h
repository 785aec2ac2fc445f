#pragma once

#include <zip.h>

#include <map>

#include "tests/maps/venue/sketch.h"

// IMDF and MVF venues for tests.

namespace jerboa::indoor {

using Files = std::map<std::string, std::string>;

// About a metre, in degrees at the equator.
inline constexpr double kM = 9e-6;

inline std::string Zipped(const Files& files) {
  const TempFolder folder;
  const std::string path = folder.path() / "v.zip";
  zip_t* archive = zip_open(path.c_str(), ZIP_CREATE, nullptr);
  for (const auto& file : files) {
    zip_file_add(archive, file.first.c_str(),
                 zip_source_buffer(archive, file.second.data(), file.second.size(), 0), 0);
  }
  zip_close(archive);
  return ReadWhole(path);
}

inline MapSource ZipSource(const Files& files, const std::string& settings = "") {
  return MemorySource("v.zip", {{"v.zip", Zipped(files)}}, settings);
}

inline std::string Refusal(const MapSource& source) {
  return ReadWorld(source).status().ToString();
}

inline std::string Drawn(const std::string& id, const std::string& geometry,
                         const std::string& members) {
  return absl::StrFormat(R"({"id":"%s","geometry":%s,"properties":{%s}})", id, geometry, members);
}

// Geometry from metres, on the equator.
inline std::string GeoRect(double x0, double y0, double x1, double y1) {
  return Rect(x0 * kM, y0 * kM, x1 * kM, y1 * kM);
}
inline std::string GeoSpot(double x, double y) { return Spot(x * kM, y * kM); }
inline std::string GeoLine(const std::vector<std::pair<double, double>>& points) {
  return Polyline(points, kM);
}

}  // namespace jerboa::indoor
