#include "maps/formats/ragnarok/scripts.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/text_lines.h"

namespace jerboa::ragnarok {
namespace {

using Fields = std::vector<absl::string_view>;

// Blanks out the comments, and keeps the lines' numbers. A string ends with its line at the latest.
std::string WithoutComments(std::string text) {
  bool quoted = false;
  for (size_t i = 0; i + 1 < text.size(); ++i) {
    if (text[i] == '"' || text[i] == '\n') quoted = !quoted && text[i] == '"';
    if (quoted && text[i] == '\\' && text[i + 1] != '\n') ++i;
    if (quoted || text[i] != '/' || (text[i + 1] != '/' && text[i + 1] != '*')) continue;
    const bool is_block = text[i + 1] == '*';
    const size_t found = is_block ? text.find("*/", i + 2) : text.find_first_of("\r\n", i);
    const size_t end = found == std::string::npos ? text.size() : found + (is_block ? 2 : 0);
    std::replace_if(&text[i], &text[end], [](char c) { return c != '\n' && c != '\r'; }, ' ');
    i = end - 1;
  }
  return text;
}

Fields SplitFields(absl::string_view text, char separator) {
  Fields fields = absl::StrSplit(text, separator, absl::SkipWhitespace());
  for (absl::string_view& field : fields) field = absl::StripAsciiWhitespace(field);
  return fields;
}

// Two numbers from `first` on. The servers read as much of the last as is a number.
std::optional<Cell> ReadPair(const Fields& fields, size_t first) {
  const auto read = [&](size_t i, int32_t& value) {
    return absl::SimpleAtoi(fields[i].substr(0, fields[i].find_first_not_of("-0123456789")),
                            &value) &&
           value >= INT16_MIN && value <= INT16_MAX;
  };
  Cell pair;
  return first + 1 < fields.size() && read(first, pair.x) && read(first + 1, pair.y)
             ? std::optional(pair)
             : std::nullopt;
}

class ScriptReader {
 public:
  explicit ScriptReader(const Checkout& checkout) : checkout_(checkout) {}

  absl::StatusOr<Scripts> Run() {
    for (const char* main : {"npc/re/scripts_main.conf", "npc/scripts_main.conf"}) {
      JERBOA_ASSIGN_OR_RETURN(const auto text, checkout_.ReadIfThere(main));
      if (!text) continue;
      JERBOA_RETURN_IF_ERROR(ReadList(main, *text, 0));
      for (const std::string& file : listed_) {
        if (removed_.insert(file).second && !removed_.contains("all"))
          JERBOA_RETURN_IF_ERROR(ReadScript(file));
      }
      return std::move(scripts_);
    }
    return checkout_.WrongFolder("a Ragnarok server",
                                 "npc/re/scripts_main.conf or npc/scripts_main.conf");
  }

 private:
  // Both Hercules's lists of quoted paths, and the others' lines of "npc: PATH".
  absl::Status ReadList(const std::string& file, const std::string& text, int depth) {
    constexpr int kDeepest = 16;
    if (!lists_.insert(file).second) return absl::OkStatus();
    const std::string plain = WithoutComments(text);
    for (TextLines lines(plain, checkout_.PathOf(file)); lines.Next();) {
      absl::string_view line = lines.line();
      if (absl::StartsWith(line, "npc_removed_list") || absl::StartsWith(line, "npc_global_list"))
        removing_ = absl::StartsWith(line, "npc_removed_list");
      const bool includes = absl::StartsWith(line, "@include") || absl::StartsWith(line, "import:");
      const bool removes = removing_ || absl::StartsWith(line, "delnpc:");
      Fields paths;
      if (absl::ConsumePrefix(&line, "npc:") || absl::ConsumePrefix(&line, "import:") ||
          absl::ConsumePrefix(&line, "delnpc:")) {
        paths = {absl::StripAsciiWhitespace(line)};
      } else {
        const Fields parts = absl::StrSplit(line, '"');
        if (parts.size() % 2 == 0) return lines.Error("a quote is not closed");
        for (size_t i = 1; i < parts.size(); i += 2) paths.push_back(parts[i]);
      }
      for (const absl::string_view each : paths) {
        const std::string path(each);
        if (!includes) {
          removes ? void(removed_.insert(path)) : listed_.push_back(path);
          continue;
        }
        if (depth == kDeepest) return lines.Error("the lists include each other too deeply");
        JERBOA_ASSIGN_OR_RETURN(const auto inner, checkout_.ReadIfThere(path));
        if (!inner) scripts_.missing_files.Add(Excerpt(path));
        JERBOA_RETURN_IF_ERROR(ReadList(path, inner.value_or(""), depth + 1));
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadScript(const std::string& file) {
    JERBOA_ASSIGN_OR_RETURN(const auto text, checkout_.ReadIfThere(file));
    text ? void(++scripts_.files) : scripts_.missing_files.Add(Excerpt(file));
    const std::string plain = WithoutComments(text.value_or(""));
    for (TextLines lines(plain, checkout_.PathOf(file)); lines.Next();) {
      const Fields fields = SplitFields(lines.line(), '\t');
      if (fields.size() < 2) continue;
      const Fields place = SplitFields(fields[0], ',');
      const std::optional<Cell> at = ReadPair(place, 1);
      if (!at) continue;
      if (!ReadDefinition(place, *at, fields))
        return lines.Error("a warp is MAP,X,Y, warp, a name and RX,RY,MAP,X,Y, with tabs between");
    }
    return absl::OkStatus();
  }

  // False for a warp that makes no sense.
  bool ReadDefinition(const Fields& place, Cell at, const Fields& fields) {
    const std::string map(place[0]);
    absl::string_view kind = fields[1];
    const Fields rest = fields.size() > 3 ? SplitFields(fields[3], ',') : Fields();
    const bool looks_like_warp = !rest.empty() && (rest[0] == "WARPNPC" || rest[0] == "45");
    const auto title = [&] {
      return absl::StrCat(Excerpt(fields[2]), " on ", absl::CHexEscape(map));
    };
    const auto add = [&](const std::string& to_map, Cell to) {
      const std::optional<Cell> span = ReadPair(rest, 0);
      if (!span) return false;
      // The name after "::" is the unique one.
      const Fields names = absl::StrSplit(fields[2], "::");
      const Cell half{std::max(span->x, 0), std::max(span->y, 0)};
      scripts_.warps.push_back({std::string(names.back()),
                                map,
                                {{at.x - half.x, at.y - half.y}, {at.x + half.x, at.y + half.y}},
                                to_map,
                                to});
      by_name_.emplace(names.back(), scripts_.warps.size() - 1);
      return true;
    };
    if (kind == "warp" || kind == "warp2") {
      const std::optional<Cell> to = ReadPair(rest, 3);
      return to && add(std::string(rest[2]), *to);
    }
    if (absl::ConsumePrefix(&kind, "duplicate(") && absl::ConsumeSuffix(&kind, ")")) {
      const auto found = by_name_.find(std::string(kind));
      if (found == by_name_.end()) {
        if (looks_like_warp) scripts_.scripted_copies.Add(title());
        return true;
      }
      const PlainWarp original = scripts_.warps[found->second];
      return add(original.to_map, original.to);
    }
    if (kind == "script" && looks_like_warp) scripts_.scripted_warps.Add(title());
    if (int32_t count = 0; (kind == "monster" || kind == "boss_monster") && rest.size() > 1 &&
                           absl::SimpleAtoi(rest[1], &count) && count > 0) {
      const Cell half = ReadPair(place, 3).value_or(Cell{});
      Spawn& spawn = scripts_.spawns.emplace_back(Spawn{map, {}, std::string(rest[0]), count});
      if (at != Cell{})
        spawn.area =
            Box{at, at}.Join({{at.x - half.x, at.y - half.y}, {at.x + half.x, at.y + half.y}});
    }
    return true;
  }

  const Checkout& checkout_;
  Scripts scripts_;
  std::set<std::string> lists_;
  std::vector<std::string> listed_;
  std::set<std::string> removed_;  // And those that have been read.
  bool removing_ = false;
  std::map<std::string, size_t> by_name_;  // Of the warps.
};

}  // namespace

absl::StatusOr<Scripts> ReadScripts(const Checkout& checkout) {
  return ScriptReader(checkout).Run();
}

}  // namespace jerboa::ragnarok
