#include "maps/formats/obj/partition.h"

#include <algorithm>
#include <vector>

#include "maps/formats/obj/spans.h"

namespace jerboa::navmesh {
namespace {

// Spans of one area that follow one another along x.
struct SpanRun {
  static constexpr int kNoRun = -1;
  static constexpr int kSeveral = -2;

  static void Meet(int& known, int run) {
    known = known == kNoRun || known == run ? run : kSeveral;
  }

  int before = kNoRun;  // The runs that it touches in the rows on either side.
  int after = kNoRun;
  int patch = 0;
};

bool HasStoreys(const rcCompactHeightfield& open, int x, int z) {
  return std::ranges::count_if(SpansIn(open, x, z),
                               [&](int i) { return open.areas[i] != RC_NULL_AREA; }) > 1;
}

}  // namespace

void AbsorbLoneCells(rcCompactHeightfield& open) {
  ForEachSpan(open, open.borderSize, [&](SpanAt at) {
    uint8_t area = open.areas[at.index];
    for (int way = 0; way < 4; ++way) {
      const auto next = StepFrom(open, at, way, open.borderSize);
      if (!next) continue;
      area = open.areas[*next];
      if (area == open.areas[at.index]) return;
    }
    open.areas[at.index] = area;
  });
}

bool PartitionIntoStrips(rcCompactHeightfield& open) {
  std::vector<SpanRun> runs;
  std::vector<int> run_of(open.spanCount);
  ForEachSpan(open, open.borderSize, [&](SpanAt at) {
    const auto run_towards = [&](int way) {
      const auto next = StepFrom(open, at, way, open.borderSize);
      return next && open.areas[*next] == open.areas[at.index] ? run_of[*next] : SpanRun::kNoRun;
    };
    int run = run_towards(kLesserX);
    if (run == SpanRun::kNoRun) {
      run = static_cast<int>(runs.size());
      runs.emplace_back();
    }
    run_of[at.index] = run;
    if (const int before = run_towards(kLesserZ); before != SpanRun::kNoRun) {
      SpanRun::Meet(runs[run].before, before);
      SpanRun::Meet(runs[before].after, run);
    }
  });
  int patches = 0;
  for (SpanRun& run : runs) {
    const bool follows = run.before >= 0 && runs[run.before].after >= 0;
    run.patch = follows ? runs[run.before].patch : ++patches;
  }
  if (patches >= RC_BORDER_REG) return false;
  open.maxRegions = patches;
  ForEachSpan(open, open.borderSize,
              [&](SpanAt at) { open.spans[at.index].reg = runs[run_of[at.index]].patch; });
  return true;
}

void PartitionBorder(rcCompactHeightfield& open, int base) {
  constexpr int kBands = 1024;  // Only neighbours need differ.
  const int band_height = std::max(open.walkableClimb, 1);
  const int first = open.borderSize;
  const int last = open.width - 1 - first;
  ForEachSpan(open, 0, [&](SpanAt at) {
    if (IsInset(open, at.x, at.z, first)) return;
    int inwards = at.x < first ? 2 : kLesserX;
    if (at.z < first || at.z > last) inwards = at.z < first ? 1 : kLesserZ;
    // The tiles on both sides of the line see the same two columns, and so cut it alike.
    int band = 0;
    const auto inner = StepFrom(open, at, inwards, first);
    if (inner && HasStoreys(open, at.x, at.z) &&
        HasStoreys(open, std::clamp(at.x, first, last), std::clamp(at.z, first, last))) {
      const int y = base + std::max(open.spans[at.index].y, open.spans[*inner].y);
      band = 1 + y / band_height % kBands;
    }
    open.spans[at.index].reg = RC_BORDER_REG | (1 + inwards + 4 * band);
  });
}

}  // namespace jerboa::navmesh
