#include "maps/formats/obj/obj_reader.h"

#include <algorithm>
#include <span>

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"
#include "base/text_lines.h"

// General OBJ loaders read a bad number as 0 and carry on, which here would move a wall unseen.

namespace jerboa::navmesh {
namespace {

constexpr size_t kMaxFaceCorners = 256;
// Levels are moved towards the origin in steps of this size, so that most are not moved at all.
constexpr double kOffsetStep = 4096;

using ObjWords = std::span<const absl::string_view>;

class ObjReader {
 public:
  ObjReader(absl::string_view text, const std::string& name, const Recipe& recipe)
      : lines_(text, name), recipe_(recipe) {
    level_.frame.z_up = recipe.z_up;
  }

  absl::StatusOr<Level> Read() && {
    while (lines_.Next()) {
      std::vector<absl::string_view> words = lines_.Words(kMaxFaceCorners + 2);
      words.erase(std::ranges::find_if(words, [](auto word) { return word[0] == '#'; }),
                  words.end());
      if (words.empty()) continue;
      const ObjWords rest = ObjWords(words).subspan(1);
      if (words[0] == "v") {
        JERBOA_RETURN_IF_ERROR(ReadVertex(rest));
      } else if (words[0] == "f") {
        JERBOA_RETURN_IF_ERROR(ReadFace(rest));
      } else if (words[0] == "usemtl") {
        const auto material = absl::StripAsciiWhitespace(lines_.line().substr(words[0].size()));
        const auto found = std::ranges::find(recipe_.terrains, material);
        terrain_ = found == recipe_.terrains.end() ? 0 : found - recipe_.terrains.begin();
      }
    }
    if (level_.triangles.empty()) {
      return lines_.Error("the file ends with no faces; is it a whole OBJ file, saved as UTF-8?");
    }
    MoveNearOrigin();
    return std::move(level_);
  }

 private:
  absl::Status ReadVertex(ObjWords words) {
    if (words.size() < 3) return lines_.Error("a vertex needs x, y and z");
    std::array<double, 3> xyz{};
    for (size_t i = 0; i < xyz.size(); ++i) {
      if (!absl::SimpleAtod(words[i], &xyz[i]) || !(std::abs(xyz[i]) <= kMaxCoordinate)) {
        return lines_.Error(Excerpt(words[i]), " is not a number between -1000000 and 1000000");
      }
    }
    points_.push_back({xyz[0], xyz[1], xyz[2]});
    return absl::OkStatus();
  }

  absl::Status ReadFace(ObjWords words) {
    if (words.size() < 3 || words.size() > kMaxFaceCorners) {
      return lines_.Error("a face needs 3 to ", kMaxFaceCorners, " vertices");
    }
    face_.clear();
    const auto count = std::ssize(points_);
    for (const absl::string_view word : words) {
      int64_t number = 0;
      if (!absl::SimpleAtoi(word.substr(0, word.find('/')), &number) || number == 0 ||
          number > count || number < -count) {
        return lines_.Error(Excerpt(word), " is not one of the ", count, " vertices so far");
      }
      face_.push_back(number > 0 ? number - 1 : count + number);
    }
    Triangulate();
    return absl::OkStatus();
  }

  // Corner i of the face, counted round it, from its first.
  Vec Corner(size_t i) const {
    const Point& p = points_[face_[i % face_.size()]];
    const Point& first = points_[face_[0]];
    return {static_cast<float>(p.x - first.x), static_cast<float>(p.y - first.y),
            static_cast<float>(p.z - first.z)};
  }

  // Whether corner i + 1 can be cut off without covering anything that is outside the face.
  bool IsEar(size_t i, Vec normal) const {
    const auto inward = [&](Vec a, Vec b, Vec p) { return Dot(Cross(b - a, p - a), normal) >= 0; };
    const Vec a = Corner(i);
    const Vec b = Corner(i + 1);
    const Vec c = Corner(i + 2);
    if (!inward(a, b, c)) return false;
    for (size_t k = 3; k < face_.size(); ++k) {
      const Vec p = Corner(i + k);
      if (p != a && p != b && p != c && inward(a, b, p) && inward(b, c, p) && inward(c, a, p)) {
        return false;
      }
    }
    return true;
  }

  // Ear clipping, as a fan would pave over the notch of an L-shaped floor. On a convex face the
  // two are the same.
  void Triangulate() {
    Vec normal;
    for (size_t i = 2; i < face_.size(); ++i) normal = normal + Cross(Corner(i - 1), Corner(i));
    size_t i = 0;
    size_t misses = 0;
    while (face_.size() >= 3) {
      // A face that crosses itself may have no ear, and is then cut up as it comes.
      if (face_.size() > 3 && misses < face_.size() && !IsEar(i, normal)) {
        i = (i + 1) % face_.size();
        ++misses;
        continue;
      }
      const size_t ear = (i + 1) % face_.size();
      level_.triangles.push_back({{face_[i], face_[ear], face_[(i + 2) % face_.size()]}, terrain_});
      if (misses < face_.size()) misses = 0;
      face_.erase(face_.begin() + static_cast<ptrdiff_t>(ear));
      if (ear < i) --i;
    }
  }

  void MoveNearOrigin() {
    Bounds extent;
    for (const Level::Triangle& triangle : level_.triangles) {
      for (const uint32_t corner : triangle.corners) extent.Add(level_.frame.In(points_[corner]));
    }
    const Vec middle = Lerp(extent.min, extent.max, 0.5F);
    const auto step = [](double v) { return std::trunc(v / kOffsetStep) * kOffsetStep + 0.0; };
    level_.frame.offset = {step(middle.x), step(middle.y), step(middle.z)};
    level_.vertices.reserve(points_.size());
    for (const Point& point : points_) level_.vertices.push_back(level_.frame.In(point));
    for (const Level::Triangle& triangle : level_.triangles) {
      for (const Vec corner : level_.CornersOf(triangle)) level_.bounds.Add(corner);
    }
  }

  TextLines lines_;
  const Recipe& recipe_;
  Level level_;
  std::vector<Point> points_;
  std::vector<uint32_t> face_;
  uint8_t terrain_ = 0;
};

}  // namespace

absl::StatusOr<Level> ReadObj(const std::string& text, const std::string& name,
                              const Recipe& recipe) {
  // Some exporters wrap long faces, ending the line with a backslash. No other line needs it, and
  // a comment that ends with a Windows folder must not swallow the next.
  std::string joined;
  if (text.find("\\\n") != std::string::npos || text.find("\\\r\n") != std::string::npos) {
    joined = absl::StrReplaceAll(text, {{" \\\n", " "}, {" \\\r\n", " "}});
  }
  return ObjReader(joined.empty() ? text : joined, name, recipe).Read();
}

}  // namespace jerboa::navmesh
