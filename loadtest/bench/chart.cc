#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "loadtest/bench/report.h"

namespace jerboa {
namespace {

// A plot of dots on a logarithmic axis, which bars would misrepresent: one line for each solver,
// which doubles as the legend, and then one for each map.
class DotPlot {
 public:
  explicit DotPlot(const std::vector<BenchRow>& rows) : rows_(rows) {
    const auto [fastest, slowest] = std::ranges::minmax_element(rows, {}, &BenchRow::mean_us);
    if (rows.empty()) return;
    low_ = std::floor(std::log10(fastest->mean_us));
    high_ = std::max(std::ceil(std::log10(slowest->mean_us)), low_ + 1);
  }

  std::string Draw() {
    const bool several = !rows_.empty() && rows_.back().summary;
    std::vector<const BenchRow*> legend;
    std::vector<std::string> maps;
    for (const BenchRow& row : rows_) {
      if (row.summary == several) legend.push_back(&row);
      if (!row.summary && std::ranges::count(maps, row.map) == 0) maps.push_back(row.map);
    }
    Panel(absl::StrCat("Mean time per query, ",
                       several ? absl::StrCat("geometric mean of ", maps.size(), " maps")
                               : (maps.empty() ? "not measured" : maps.front()),
                       " (● Jerboa, ◇ peers)"),
          legend.size());
    for (size_t i = 0; i < legend.size(); ++i) {
      const BenchRow& row = *legend[i];
      Line(several && row.maps < std::ssize(maps)
               ? absl::StrCat(row.solver, " (", row.maps, " maps)")
               : row.solver);
      Dot(row, i);
      Text(X(row.mean_us) + 11, y_ + 4, "start",
           absl::StrFormat("%.*f µs", row.mean_us < 100 ? 1 : 0, row.mean_us));
    }
    if (several) {
      Panel("On each map", maps.size());
      for (const std::string& map : maps) DrawMap(map, legend);
    }
    return absl::StrFormat(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' "
        "viewBox='0 0 %1$d %2$d' font-family='sans-serif' font-size='13'>\n"
        "<rect width='%1$d' height='%2$d' fill='white'/>\n%3$s</svg>\n",
        kRight + 80, y_ + 45, body_);
  }

 private:
  static constexpr int kLeft = 220;
  static constexpr int kRight = 800;
  static constexpr int kLineHeight = 24;
  static constexpr std::array kColours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                          "#e69f00", "#56b4e9", "#000000", "#8c564b",
                                          "#7b3fc4", "#8a8a00", "#c4002f", "#777777"};

  double X(double microseconds) const {
    return kLeft + (kRight - kLeft) * (std::log10(microseconds) - low_) / (high_ - low_);
  }

  void Text(double x, int y, const char* anchor, const std::string& text, bool bold = false) {
    absl::StrAppendFormat(
        &body_, "<text x='%.1f' y='%d' text-anchor='%s'%s>%s</text>\n", x, y, anchor,
        bold ? " font-weight='bold'" : "",
        absl::StrReplaceAll(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}));
  }

  void Panel(const std::string& title, size_t lines) {
    y_ += y_ == 0 ? 28 : 68;
    Text(kLeft, y_, "start", title, /*bold=*/true);
    const int bottom = y_ + static_cast<int>(lines) * kLineHeight + 12;
    for (int power = static_cast<int>(low_); power <= high_; ++power) {
      const double tick = std::pow(10, power);
      absl::StrAppendFormat(&body_, "<path d='M%.1f %dV%d' stroke='#ccc'/>\n", X(tick), y_ + 12,
                            bottom);
      Text(X(tick), bottom + 17, "middle",
           power < 3 ? absl::StrCat(tick, " µs") : absl::StrCat(tick / 1000, " ms"));
    }
  }

  void Line(const std::string& label) {
    y_ += kLineHeight;
    Text(kLeft - 12, y_ + 4, "end", label);
    absl::StrAppendFormat(&body_, "<path d='M%d %dH%d' stroke='#eee'/>\n", kLeft, y_, kRight);
  }

  void Dot(const BenchRow& row, size_t series) {
    const char* const colour = kColours[series % kColours.size()];
    if (row.peer) {
      absl::StrAppendFormat(
          &body_, "<path d='M%.1f %dl6 6-6 6-6-6z' fill='none' stroke='%s' stroke-width='2'/>\n",
          X(row.mean_us), y_ - 6, colour);
    } else {
      absl::StrAppendFormat(&body_, "<circle cx='%.1f' cy='%d' r='6' fill='%s'/>\n", X(row.mean_us),
                            y_, colour);
    }
  }

  void DrawMap(const std::string& map, const std::vector<const BenchRow*>& legend) {
    Line(map);
    for (const BenchRow& row : rows_) {
      if (row.map != map) continue;
      Dot(row, std::ranges::find(legend, row.solver, &BenchRow::solver) - legend.begin());
    }
  }

  const std::vector<BenchRow>& rows_;
  double low_ = 0;  // The ends of the axis, as powers of ten.
  double high_ = 1;
  int y_ = 0;
  std::string body_;
};

}  // namespace

std::string BenchChart(const std::vector<BenchRow>& rows) {
  std::vector<BenchRow> shown = rows;
  std::erase_if(shown, [](const BenchRow& row) {
    return !row.error.empty() || row.threads != 1 || row.mean_us <= 0;
  });
  for (BenchRow& row : shown) row.solver = row.Contender();
  return DotPlot(shown).Draw();
}

}  // namespace jerboa
