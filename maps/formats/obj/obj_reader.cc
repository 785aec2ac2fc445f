#include "maps/formats/obj/obj_reader.h"

#include <algorithm>
#include <span>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "base/text_lines.h"
#include "maps/formats/obj/ear_clipper.h"

// General OBJ loaders read a bad number as 0 and carry on, which here would move a wall unseen.

namespace jerboa::navmesh {
namespace {

constexpr size_t kMaxFaceCorners = 256;
constexpr size_t kMaxObjRemarks = 20;
// Levels are moved towards the origin in steps of this size, so that most are not moved at all.
constexpr double kOffsetStep = 4096;

using ObjWords = std::span<const absl::string_view>;

enum class Statement { kVertex, kFace, kMaterial, kWire, kFreeForm, kCall, kInert, kUnknown };

// Knows every keyword of version 3.0 of the format, and those that it superseded.
Statement StatementOf(absl::string_view keyword) {
  const auto among = [&](std::initializer_list<absl::string_view> keywords) {
    return std::ranges::find(keywords, keyword) != keywords.end();
  };
  if (keyword == "v") return Statement::kVertex;
  if (among({"f", "fo"})) return Statement::kFace;
  if (keyword == "usemtl") return Statement::kMaterial;
  // Names, looks, and the parts of a free-form shape.
  if (among({"vt", "vn", "g", "o", "s", "mg", "mtllib", "maplib", "usemap", "lod", "bevel"}) ||
      among({"c_interp", "d_interp", "shadow_obj", "trace_obj", "ctech", "stech", "res", "vp"}) ||
      among({"cstype", "deg", "bmat", "step", "parm", "trim", "hole", "scrv", "sp", "con"}) ||
      keyword == "end") {
    return Statement::kInert;
  }
  if (among({"p", "l"})) return Statement::kWire;
  if (among({"surf", "curv", "curv2", "bsp", "bzp", "cdc", "cdp"})) return Statement::kFreeForm;
  return among({"call", "csh"}) ? Statement::kCall : Statement::kUnknown;
}

absl::string_view FirstWord(absl::string_view line) {
  return line.substr(0, line.find_first_of(" \t\\#"));
}

absl::string_view WithoutComment(absl::string_view line) {
  return absl::StripAsciiWhitespace(line.substr(0, line.find('#')));
}

class ObjReader {
 public:
  ObjReader(absl::string_view text, const std::string& name, const Recipe& recipe, Pace& pace)
      : lines_(text, name), recipe_(recipe), pace_(pace) {
    level_.frame.axes = recipe.axes;
    const absl::string_view tail = text.substr(absl::StripTrailingAsciiWhitespace(text).size());
    ends_in_line_ = tail.find_first_of("\r\n") == absl::string_view::npos;
  }

  absl::StatusOr<Level> Read() && {
    while (lines_.Next()) {
      if (absl::StrContains(lines_.line(), '\0')) {
        return lines_.Error("there is a zero byte; is it a whole OBJ file, saved as UTF-8?");
      }
      JERBOA_RETURN_IF_ERROR(JoinLines());
      JERBOA_RETURN_IF_ERROR(ReadStatement());
      JERBOA_RETURN_IF_ERROR(pace_.Spend(words_.size() * (words_.size() + 1) + 1));
    }
    if (level_.triangles.empty()) {
      return lines_.Error("the file ends with no faces; ",
                          has_free_form_ ? "export its free-form surfaces as polygons"
                                         : "is it a whole OBJ file, saved as UTF-8?");
    }
    JERBOA_RETURN_IF_ERROR(CheckEnding());
    JERBOA_RETURN_IF_ERROR(PlaceVertices());
    return std::move(level_);
  }

 private:
  // Sets `statement_`. A backslash carries a line on, but never into a new statement: a name may
  // end with one, as a Windows folder does.
  absl::Status JoinLines() {
    statement_ = lines_.line();
    joined_.clear();
    for (absl::string_view part = WithoutComment(statement_); absl::ConsumeSuffix(&part, "\\");) {
      absl::StrAppend(&joined_, part, " ");
      statement_ = joined_;
      TextLines ahead = lines_;
      if (!ahead.Next()) return CutShort("a backslash continues the last line");
      if (StatementOf(FirstWord(ahead.line())) != Statement::kUnknown) break;
      lines_ = std::move(ahead);
      part = WithoutComment(lines_.line());
      if (!absl::EndsWith(part, "\\")) statement_ = joined_.append(part.data(), part.size());
      JERBOA_RETURN_IF_ERROR(pace_.Spend(4));
    }
    return absl::OkStatus();
  }

  absl::Status ReadStatement() {
    words_.clear();
    for (const absl::string_view word :
         absl::StrSplit(WithoutComment(statement_), absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
      if (words_.size() == kMaxFaceCorners + 2) break;
      words_.push_back(word);
    }
    if (words_.empty()) return absl::OkStatus();
    const absl::string_view keyword = words_[0];
    const ObjWords rest = ObjWords(words_).subspan(1);
    switch (StatementOf(keyword)) {
      case Statement::kVertex:
        return ReadVertex(rest);
      case Statement::kFace:
        return ReadFace(rest);
      case Statement::kMaterial:
        ReadMaterial(absl::StripAsciiWhitespace(statement_.substr(keyword.size())));
        break;
      case Statement::kWire:
        claimed_ = settled_ = points_.size();
        Remark(level_.report.notes, keyword, "is left out: points and lines block nothing");
        break;
      case Statement::kFreeForm:
        claimed_ = settled_ = points_.size();
        has_free_form_ = true;
        Warn(keyword, "is left out: export free-form curves and surfaces as polygons");
        break;
      case Statement::kCall:
        Warn(keyword, "is not run, so any geometry that it would add is missing");
        break;
      case Statement::kUnknown:
        Warn(keyword, "is not an OBJ statement, and is skipped");
        break;
      case Statement::kInert:
        break;
    }
    return absl::OkStatus();
  }

  // Once for each word, at its first line.
  void Remark(std::vector<std::string>& list, absl::string_view word, absl::string_view remark) {
    if (list.size() == kMaxObjRemarks || std::ranges::count(remarked_, word) > 0) return;
    remarked_.emplace_back(word);
    list.emplace_back(lines_.Error(Excerpt(word), " ", remark).message());
  }

  void Warn(absl::string_view word, absl::string_view remark) {
    Remark(level_.report.warnings, word, remark);
  }

  // What follows z is a weight or a colour, and moves nothing.
  absl::Status ReadVertex(ObjWords words) {
    if (words.size() < 3) return lines_.Error("a vertex needs x, y and z");
    std::array<double, 3> xyz{};
    for (size_t i = 0; i < words.size(); ++i) {
      double value = 0;
      if (!absl::SimpleAtod(words[i], &value) || (i < 3 && !(std::abs(value) <= kMaxCoordinate))) {
        return lines_.Error(Excerpt(words[i]), " is not a number between -1000000 and 1000000");
      }
      if (i < 3) xyz[i] = value;
    }
    if (claimed_ == points_.size()) last_run_ = points_.size();
    CheckpointIfFull(points_);
    points_.push_back({xyz[0], xyz[1], xyz[2]});
    used_.push_back(false);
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
      used_[face_.back()] = true;
    }
    claimed_ = points_.size();
    CheckpointIfFull(level_.triangles, face_.size());
    EarClipper(points_, face_).AppendTo(level_.triangles, terrain_);
    return absl::OkStatus();
  }

  // A name may hold a '#', so the whole of `text` is tried before it is read as a comment.
  void ReadMaterial(absl::string_view text) {
    const std::vector<std::string>& terrains = recipe_.terrains;
    const absl::string_view name = WithoutComment(text);
    auto found = std::ranges::find(terrains, text);
    if (found == terrains.end()) found = std::ranges::find(terrains, name);
    terrain_ = found == terrains.end() ? 0 : found - terrains.begin();
    if (found != terrains.end()) return;
    // Blender names a copy of "lava" "lava.001".
    for (const std::string& terrain : std::span(terrains).subspan(1)) {
      if (absl::EqualsIgnoreCase(name.substr(0, name.rfind(".0")), terrain)) {
        Warn(name, absl::StrCat("is not the terrain ", Excerpt(terrain), ", so it is ground"));
      }
    }
  }

  absl::Status CutShort(absl::string_view sign, absl::string_view remedy = "") const {
    return lines_.Error("the file seems cut short: ", sign, remedy.empty() ? "" : ". If not, ",
                        remedy);
  }

  // Whether the last statement is one that leads up to a face, or is a face whose last corner is
  // not of the form that the others have.
  bool EndsUnfinished() const {
    if (words_.empty()) return false;
    const absl::string_view keyword = words_[0];
    if (StatementOf(keyword) != Statement::kFace) {
      return keyword[0] == 'v' || keyword == "o" || absl::StartsWith("usemtl", keyword);
    }
    const auto form = [](absl::string_view corner) {
      return std::pair(std::ranges::count(corner, '/'), corner.back() == '/');
    };
    const auto odd = std::ranges::find_if(
        ObjWords(words_).subspan(2), [&](auto corner) { return form(corner) != form(words_[1]); });
    return std::to_address(odd) == &words_.back();
  }

  // The format marks no end, so a cut shows only in vertices that wait for their faces, and in a
  // last line with no line break. That alone is no proof: people leave it off.
  absl::Status CheckEnding() {
    const auto waiting = used_.begin() + static_cast<ptrdiff_t>(std::max(last_run_, settled_));
    if (ends_in_line_ && EndsUnfinished()) {
      return CutShort("it stops in the middle of a line", "end it with a line break");
    }
    const auto unused = std::count(waiting, used_.end(), false);
    level_.report.may_be_cut = (ends_in_line_ && unused > 0) || points_.size() - claimed_ >= 3;
    if (level_.report.may_be_cut || (unused > 0 && !used_.back())) {
      level_.report.warnings.emplace_back(
          lines_.Error("no face uses ", unused, " of the last vertices; is the file cut short?")
              .message());
    }
    return absl::OkStatus();
  }

  // Moves the level near the origin, and measures it.
  absl::Status PlaceVertices() {
    Bounds extent;
    for (size_t i = 0; i < points_.size(); ++i) {
      if (used_[i]) extent.Add(level_.frame.In(points_[i]));
      JERBOA_RETURN_IF_ERROR(pace_.Spend(1));
    }
    const Vec middle = Lerp(extent.min, extent.max, 0.5F);
    const auto step = [](double v) { return std::trunc(v / kOffsetStep) * kOffsetStep + 0.0; };
    level_.frame.offset = {step(middle.x), step(middle.y), step(middle.z)};
    Checkpoint(points_.size() * sizeof(Vec));
    level_.vertices.reserve(points_.size());
    for (const Point& point : points_) level_.vertices.push_back(level_.frame.In(point));
    for (const Level::Triangle& triangle : level_.triangles) {
      const auto [a, b, c] = level_.CornersOf(triangle);
      for (const Vec corner : {a, b, c}) level_.bounds.Add(corner);
      level_.terrain_areas[triangle.terrain] += Length(Cross(b - a, c - a)) / 2;
      JERBOA_RETURN_IF_ERROR(pace_.Spend(1));
    }
    return absl::OkStatus();
  }

  TextLines lines_;
  const Recipe& recipe_;
  Pace& pace_;
  bool ends_in_line_ = false;
  absl::string_view statement_;  // In the text, or in `joined_`.
  std::string joined_;
  std::vector<absl::string_view> words_;  // Of `statement_`.

  Level level_;
  std::vector<Point> points_;
  std::vector<bool> used_;  // By a face.
  size_t claimed_ = 0;      // How many points came before the last face, line or surface.
  size_t settled_ = 0;      // And before the last that is no face, whose points are not marked.
  size_t last_run_ = 0;     // The first of the last points that no face stands between.
  std::vector<uint32_t> face_;
  uint8_t terrain_ = 0;
  bool has_free_form_ = false;
  std::vector<std::string> remarked_;
};

}  // namespace

absl::StatusOr<Level> ReadObj(const std::string& text, const std::string& name,
                              const Recipe& recipe, Pace pace) {
  return ObjReader(text, name, recipe, pace).Read();
}

}  // namespace jerboa::navmesh
