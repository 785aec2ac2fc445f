// micro_bench instances|queries|terrain FILE.map
//
// Measures parts of the grid engine in this process, on a Moving AI map with its scenario beside
// it. Fails if an answer is wrong or a target is missed.

#include <iostream>
#include <map>
#include <string_view>

#include "loadtest/micro/measure.h"

int main(int argc, char** argv) {
  using namespace jerboa::micro;
  const std::map<std::string_view, absl::Status (*)(const Sample&, Report&)> benchmarks = {
      {"instances", MeasureInstances}, {"queries", MeasureQueries}, {"terrain", MeasureTerrain}};
  const auto benchmark = argc == 3 ? benchmarks.find(argv[1]) : benchmarks.end();
  if (benchmark == benchmarks.end()) {
    std::cerr << "usage: micro_bench instances|queries|terrain FILE.map\n";
    return 2;
  }
  Report report;
  const absl::StatusOr<Sample> sample = ReadSample(argv[2]);
  const absl::Status status = sample.ok() ? benchmark->second(*sample, report) : sample.status();
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() && report.all_met() ? 0 : 1;
}
