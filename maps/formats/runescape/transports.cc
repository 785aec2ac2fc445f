#include "maps/formats/runescape/transports.h"

#include <algorithm>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/text_lines.h"
#include "maps/grid/grid_data.h"

namespace jerboa::runescape {
namespace {

struct Row {
  int line = 0;
  std::optional<GameCell> origin;
  std::optional<GameCell> destination;
  std::string action;
  uint32_t duration = 0;
  std::vector<std::string> needs;
};

// False unless the text is empty or "X Y PLANE".
bool ReadPlace(absl::string_view text, std::optional<GameCell>& place) {
  const std::vector<absl::string_view> numbers = absl::StrSplit(text, ' ', absl::SkipEmpty());
  if (numbers.size() != 3) return numbers.empty();
  GameCell& cell = place.emplace();
  return absl::SimpleAtoi(numbers[0], &cell.at.x) && absl::SimpleAtoi(numbers[1], &cell.at.y) &&
         absl::SimpleAtoi(numbers[2], &cell.floor) &&
         Box{{}, {INT16_MAX, INT16_MAX}}.Contains(cell.at) && cell.floor >= 0 && cell.floor <= 3;
}

constexpr const char* kConditions[] = {"Skills", "Items", "Quests", "Varbits", "VarPlayers"};

// The plugin's own spelling of a column that is read, and any other as it stands.
absl::string_view ColumnName(absl::string_view heading) {
  heading = absl::StripAsciiWhitespace(absl::StripPrefix(heading, "#"));
  if (absl::StartsWithIgnoreCase(heading, "menuOption")) return "menuOption";
  for (const char* name : {"Origin", "Destination", "Duration"})
    if (absl::EqualsIgnoreCase(heading, name)) return name;
  for (const char* name : kConditions)
    if (absl::EqualsIgnoreCase(heading, name)) return name;
  return heading;
}

// False for a value that its column cannot have.
bool ReadField(absl::string_view column, absl::string_view value, Row& row,
               std::set<std::string>& unread) {
  if (column == "Origin") return ReadPlace(value, row.origin);
  if (column == "Destination") return ReadPlace(value, row.destination);
  if (column == "Duration")
    return value.empty() ||
           (absl::SimpleAtoi(value, &row.duration) && row.duration <= kMaxLinkCost);
  if (column == "menuOption") {
    row.action = std::string(value);
  } else if (std::ranges::count(kConditions, column) > 0) {
    for (const absl::string_view word : absl::StrSplit(value, ';', absl::SkipWhitespace()))
      row.needs.push_back(absl::StrCat(column, ":", absl::StripAsciiWhitespace(word)));
  } else if (!value.empty()) {
    unread.insert(Excerpt(column));
  }
  return true;
}

// TextLines would drop the tab after an empty first field.
absl::StatusOr<std::vector<Row>> ReadTable(const Checkout& checkout, const std::string& file,
                                           bool& has_origins, std::set<std::string>& unread) {
  JERBOA_ASSIGN_OR_RETURN(const std::string text, checkout.Read(file));
  std::vector<absl::string_view> columns;
  std::vector<Row> rows;
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(absl::StripPrefix(text, "\xEF\xBB\xBF"),
                                                     absl::StrContains(text, '\n') ? '\n' : '\r')) {
    ++number;
    const absl::string_view bare = absl::StripAsciiWhitespace(line);
    if (bare.empty() || (!columns.empty() && bare[0] == '#')) continue;
    std::vector<absl::string_view> fields = absl::StrSplit(line, '\t');
    for (absl::string_view& field : fields) field = absl::StripAsciiWhitespace(field);
    if (columns.empty()) {
      std::ranges::transform(fields, std::back_inserter(columns), ColumnName);
      if (std::ranges::count(columns, "Destination") == 0) break;
      continue;
    }
    Row& row = rows.emplace_back(Row{number});
    for (size_t i = 0; i < std::min(columns.size(), fields.size()); ++i) {
      if (!ReadField(columns[i], fields[i], row, unread))
        return checkout.Error(file, "line ", number, ": ", Excerpt(fields[i]), " is no ",
                              columns[i]);
    }
  }
  if (std::ranges::count(columns, "Destination") == 0)
    return checkout.Error(
        file,
        "its first line must name the columns, with tabs between, and one must be Destination");
  has_origins = std::ranges::count(columns, "Origin") > 0;
  return rows;
}

// For a row with both ends, `from` and `to` are the same.
void AddLink(const std::string& table, const Row& from, const Row& to,
             std::vector<GameLink>& links) {
  if (!from.origin || !to.destination || from.origin == to.destination) return;
  GameLink& link = links.emplace_back(GameLink{.id = absl::StrCat(table, ":", from.line),
                                               .from = *from.origin,
                                               .to = to.destination,
                                               .cost = 1.0 * std::max(from.duration, to.duration),
                                               .needs = from.needs});
  if (&from != &to) {
    absl::StrAppend(&link.id, ">", to.line);
    link.needs.insert(link.needs.end(), to.needs.begin(), to.needs.end());
  }
  if (!from.action.empty()) absl::StrAppend(&link.id, " ", from.action);
}

}  // namespace

absl::StatusOr<Transports> ReadTransports(const Checkout& checkout, const std::string& folder) {
  Transports transports;
  JERBOA_ASSIGN_OR_RETURN(const std::vector<std::string> tables, checkout.Stems(folder, ".tsv"));
  if (tables.empty())
    return checkout.WrongFolder("RuneScape's data", "transports/*.tsv beside collision-map.zip");
  for (const std::string& table : tables) {
    const std::string file = absl::StrCat(folder, "/", table, ".tsv");
    bool has_origins = false;
    JERBOA_ASSIGN_OR_RETURN(const std::vector<Row> rows,
                            ReadTable(checkout, file, has_origins, transports.unread_columns));
    std::vector<const Row*> stops;
    for (const Row& row : rows) {
      ++transports.rows;
      transports.conditional_rows += !row.needs.empty();
      if (!has_origins) transports.from_anywhere.Add(absl::StrCat(table, ":", row.line));
      if (!row.origin && row.destination) stops.push_back(&row);
    }
    for (const Row& row : rows) {
      AddLink(table, row, row, transports.links);
      for (size_t i = 0; row.origin && !row.destination && i < stops.size(); ++i)
        AddLink(table, row, *stops[i], transports.links);
      if (transports.links.size() > kMaxLinks)
        return checkout.Error(file, "the limit is ", kMaxLinks, " links");
    }
  }
  return transports;
}

}  // namespace jerboa::runescape
