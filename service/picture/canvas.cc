#include "service/picture/canvas.h"

#include <stb_easy_font.h>
#include <stb_image_write.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <fstream>

#include "base/files.h"

namespace jerboa {
namespace {

// The pixel that holds `position`, or the nearest of `count`.
int PixelAt(double position, int count) {
  return position > 0 ? static_cast<int>(std::min(position, count - 1.0)) : 0;
}

double DistanceToSegment(Point p, Point a, Point b) {
  const double dx = b.x - a.x;
  const double dy = b.y - a.y;
  const double squared = dx * dx + dy * dy;
  const double t =
      squared > 0 ? std::clamp(((p.x - a.x) * dx + (p.y - a.y) * dy) / squared, 0.0, 1.0) : 0;
  return std::hypot(p.x - a.x - t * dx, p.y - a.y - t * dy);
}

// Appends the x of each place where the ring crosses the line at height `y`.
void AddCrossings(std::span<const Point> ring, double y, std::vector<double>& crossings) {
  for (size_t i = 0; i < ring.size(); ++i) {
    const Point& a = ring[i];
    const Point& b = ring[(i + 1) % ring.size()];
    if ((a.y <= y) != (b.y <= y)) crossings.push_back(a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x));
  }
}

// What the font can draw: one ? for each character that it lacks.
std::string Drawable(std::string_view text) {
  std::string drawable;
  for (const unsigned char c : text) {
    if ((c & 0xC0) != 0x80) drawable += c >= ' ' && c <= '~' ? static_cast<char>(c) : '?';
  }
  return drawable;
}

}  // namespace

Canvas::Canvas(int width, int height, Color background)
    : width_(std::max(width, 1)), height_(std::max(height, 1)), rgb_(size_t{3} * width_ * height_) {
  FillBox({{0, 0}, {width_, height_}}, background);
}

Color Canvas::At(int x, int y) const {
  const size_t at = 3 * (static_cast<size_t>(y) * width_ + x);
  return {rgb_.at(at), rgb_.at(at + 1), rgb_.at(at + 2)};
}

void Canvas::Blend(int x, int y, Color color, double coverage) {
  const int alpha = static_cast<int>(std::lround(std::min(coverage, 1.0) * color.a));
  uint8_t* channel = &rgb_[3 * (static_cast<size_t>(y) * width_ + x)];
  for (const int value : {color.r, color.g, color.b}) {
    *channel = (value * alpha + *channel * (255 - alpha) + 127) / 255;
    ++channel;
  }
}

void Canvas::Paste(const Canvas& other, Cell top_left) {
  Box{{}, {other.width_ - 1, other.height_ - 1}}.ForEach([&](Cell pixel) {
    const Cell to{top_left.x + pixel.x, top_left.y + pixel.y};
    FillBox({to, to}, other.At(pixel.x, pixel.y));
  });
}

void Canvas::FillBox(const Box& pixels, Color color) {
  const Box box = pixels.Intersect({{0, 0}, {width_ - 1, height_ - 1}});
  for (int y = box.min.y; y <= box.max.y; ++y) {
    for (int x = box.min.x; x <= box.max.x; ++x) Blend(x, y, color, 1);
  }
}

// Each row of pixels is sampled on a few lines, along which coverage is exact.
void Canvas::FillPolygon(std::span<const Point> outline, Color color,
                         std::span<const std::vector<Point>> holes) {
  constexpr int kLines = 4;
  if (outline.size() < 3) return;
  const auto [top, bottom] = std::ranges::minmax(outline, {}, &Point::y);
  const auto [left, right] = std::ranges::minmax(outline, {}, &Point::x);
  const int first = PixelAt(left.x, width_);
  const int last = PixelAt(right.x, width_);
  std::vector<double> coverage(last - first + 1);
  std::vector<double> crossings;
  for (int y = PixelAt(top.y, height_); y <= PixelAt(bottom.y, height_); ++y) {
    std::ranges::fill(coverage, 0);
    for (int line = 0; line < kLines; ++line) {
      const double height = y + (line + 0.5) / kLines;
      crossings.clear();
      AddCrossings(outline, height, crossings);
      for (const auto& hole : holes) AddCrossings(hole, height, crossings);
      std::ranges::sort(crossings);
      for (size_t i = 0; i + 1 < crossings.size(); i += 2) {
        const int end = std::min(last, PixelAt(crossings[i + 1], width_));
        for (int x = std::max(first, PixelAt(crossings[i], width_)); x <= end; ++x) {
          const double inside =
              std::min(crossings[i + 1], x + 1.0) - std::max(crossings[i], 1.0 * x);
          coverage[x - first] += std::max(inside, 0.0) / kLines;
        }
      }
    }
    for (int x = first; x <= last; ++x) {
      if (coverage[x - first] > 0) Blend(x, y, color, coverage[x - first]);
    }
  }
}

void Canvas::Stroke(std::span<const Point> line, double thickness, Color color) {
  if (line.empty()) return;
  const double reach = thickness / 2 + 0.5;
  // Each pixel near the line, with its coverage by one segment.
  std::vector<std::pair<int64_t, double>> touched;
  for (size_t i = 0; i == 0 || i + 1 < line.size(); ++i) {
    const Point a = line[i];
    const Point b = line[std::min(i + 1, line.size() - 1)];
    const auto x_at = [&](double y, double otherwise) {
      if (a.y == b.y) return otherwise;
      return a.x + std::clamp((y - a.y) / (b.y - a.y), 0.0, 1.0) * (b.x - a.x);
    };
    const int last_row = PixelAt(std::max(a.y, b.y) + reach, height_);
    for (int y = PixelAt(std::min(a.y, b.y) - reach, height_); y <= last_row; ++y) {
      const double above = x_at(y - reach, a.x);
      const double below = x_at(y + 1 + reach, b.x);
      const int last = PixelAt(std::max(above, below) + reach, width_);
      for (int x = PixelAt(std::min(above, below) - reach, width_); x <= last; ++x) {
        const double coverage = reach - DistanceToSegment({x + 0.5, y + 0.5}, a, b);
        if (coverage > 0) touched.emplace_back(int64_t{y} * width_ + x, coverage);
      }
    }
  }
  std::ranges::sort(touched);
  for (size_t i = 0; i < touched.size(); ++i) {
    const auto [pixel, coverage] = touched[i];
    if (i + 1 < touched.size() && touched[i + 1].first == pixel) continue;
    Blend(pixel % width_, pixel / width_, color, std::min(coverage, thickness));
  }
}

void Canvas::Disc(Point center, double radius, Color color) {
  Stroke({&center, 1}, 2 * radius, color);
}

void Canvas::Text(Point top_left, std::string_view text, Color color, int scale) {
  struct Vertex {
    float x, y, z;
    uint8_t color[4];
  };
  constexpr size_t kMaxVerticesPerCharacter = 64;
  std::string drawable = Drawable(text);
  std::vector<Vertex> vertices(kMaxVerticesPerCharacter * (drawable.size() + 1));
  const int quads = stb_easy_font_print(0, 0, drawable.data(), nullptr, vertices.data(),
                                        vertices.size() * sizeof(Vertex));
  const auto pixel = [&](const Vertex& vertex, int offset) {
    return Cell{static_cast<int>(std::round(top_left.x) + vertex.x * scale) + offset,
                static_cast<int>(std::round(top_left.y) + vertex.y * scale) + offset};
  };
  for (int i = 0; i < quads; ++i) {
    FillBox({pixel(vertices[4 * i], 0), pixel(vertices[4 * i + 2], -1)}, color);
  }
}

int Canvas::TextWidth(std::string_view text, int scale) {
  return stb_easy_font_width(Drawable(text).data()) * scale;
}

std::string Canvas::Png() const {
  std::string png;
  const auto append = [](void* to, void* bytes, int size) {
    static_cast<std::string*>(to)->append(static_cast<char*>(bytes), size);
  };
  stbi_write_png_to_func(append, &png, width_, height_, 3, rgb_.data(), 3 * width_);
  return png;
}

absl::Status Canvas::WritePng(const std::string& file) const {
  std::ofstream out(file, std::ios::binary);
  if (out) out << Png() << std::flush;
  return out ? absl::OkStatus() : FileError(file, errno);
}

}  // namespace jerboa
