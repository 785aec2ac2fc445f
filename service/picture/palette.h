#pragma once

#include <array>
#include <cstdint>

#include "service/picture/canvas.h"

// The measures and colours of a MapPicture.

namespace jerboa::palette {

inline constexpr int kMargin = 16;
inline constexpr int kTextRow = 30;  // Above a named floor, and below everything for the caption.
inline constexpr int kTextScale = 2;
inline constexpr int kMinWidth = 640;  // Room for a caption.

inline constexpr Color kPaper{255, 255, 255};
inline constexpr Color kInk{52, 58, 70};
inline constexpr Color kGround{243, 239, 229};
inline constexpr Color kDearGround{176, 132, 74};
inline constexpr Color kCheapGround{250, 222, 130};
inline constexpr Color kShut{200, 40, 40};

inline Color Mix(Color from, Color to, double share) {
  const auto mix = [share](int a, int b) { return static_cast<uint8_t>(a + (b - a) * share); };
  return {mix(from.r, to.r), mix(from.g, to.g), mix(from.b, to.b)};
}

inline Color RegionColor(uint32_t region) {
  static constexpr std::array<Color, 6> kColors = {{{196, 224, 214},
                                                    {244, 214, 178},
                                                    {200, 210, 238},
                                                    {238, 200, 212},
                                                    {222, 230, 176},
                                                    {218, 202, 232}}};
  return kColors[(region - 1) % kColors.size()];
}

}  // namespace jerboa::palette
