#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "maps/geometry.h"

namespace jerboa {

struct Color {
  uint8_t r = 0;
  uint8_t g = 0;
  uint8_t b = 0;
  uint8_t a = 255;

  bool operator==(const Color&) const = default;
};

// An opaque picture with anti-aliased drawing. Positions are in pixels, x right and y down from the
// top left corner of the first pixel; z is ignored. What falls outside is clipped.
class Canvas {
 public:
  Canvas(int width, int height, Color background);

  int width() const { return width_; }
  int height() const { return height_; }
  Color At(int x, int y) const;

  // Paints whole pixels, both corners included.
  void FillBox(const Box& pixels, Color color);
  // Rings may wind either way.
  void FillPolygon(std::span<const Point> outline, Color color,
                   std::span<const std::vector<Point>> holes = {});
  // With round joins and ends, and no darker where it crosses itself.
  void Stroke(std::span<const Point> line, double thickness, Color color);
  void Disc(Point center, double radius, Color color);
  void Paste(const Canvas& other, Cell top_left);

  // One line of small capitals and lower case from `top_left`. Characters outside ASCII show as ?.
  void Text(Point top_left, std::string_view text, Color color, int scale = 1);
  static int TextWidth(std::string_view text, int scale = 1);
  static constexpr int kTextHeight = 9;  // At scale 1.

  std::string Png() const;
  absl::Status WritePng(const std::string& file) const;

 private:
  void Blend(int x, int y, Color color, double coverage);

  int width_;
  int height_;
  std::vector<uint8_t> rgb_;
};

}  // namespace jerboa
