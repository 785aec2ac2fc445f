#include "maps/venue/names.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_cat.h"

namespace jerboa::indoor {
namespace {

constexpr size_t kSuggestions = 5;
constexpr size_t kLettersCompared = 64;

bool IsOfAWord(utf8proc_int32_t letter) {
  const utf8proc_category_t category = utf8proc_category(letter);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NL &&
         category != UTF8PROC_CATEGORY_ME;
}

// Leaves out what capitals do not keep: the accents of Greek, and Turkish's dot or lack of it on i.
void AppendLetter(wchar_t letter, std::wstring& words) {
  const wchar_t last = words.empty() ? L' ' : words.back();
  const bool accent = letter >= L'\u0300' && letter <= L'\u036F';
  const bool on_greek = last >= L'\u03B1' && last <= L'\u03C9';
  if ((accent && on_greek) || (letter == L'\u0307' && last == L'i')) return;
  words.push_back(letter == L'\u0131' ? L'i' : letter);
}

// The words of UTF-8 text, with one space between them, in one case and one Unicode form. Accents
// follow their letters.
std::wstring Fold(const std::string& text) {
  constexpr auto kForm = static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_DECOMPOSE |
                                                        UTF8PROC_COMPAT | UTF8PROC_IGNORE);
  std::array<utf8proc_int32_t, 18> parts{};  // The longest decomposition in Unicode.
  std::wstring words;
  for (std::string_view rest = text; !rest.empty();) {
    utf8proc_int32_t letter = 0;
    const utf8proc_ssize_t bytes = utf8proc_iterate(
        reinterpret_cast<const utf8proc_uint8_t*>(rest.data()), std::ssize(rest), &letter);
    rest.remove_prefix(std::max<utf8proc_ssize_t>(bytes, 1));
    const bool in_word = !words.empty() && words.back() != L' ';
    if (bytes > 0 && IsOfAWord(letter)) {
      const utf8proc_ssize_t count =
          utf8proc_decompose_char(letter, parts.data(), parts.size(), kForm, nullptr);
      for (ptrdiff_t i = 0; i < std::min(count, std::ssize(parts)); ++i)
        AppendLetter(parts[i], words);
    } else if (in_word) {
      words.push_back(L' ');
    } else if (letter == L'-' || letter == L'\u2212') {
      words.push_back(L'-');  // The sign of a number counts: floor -1 is not floor 1.
    }
  }
  if (words.ends_with(L' ')) words.pop_back();
  return words;
}

// The edits that turn `typed` into `name`, where leaving out the name's ends is cheap.
double Unlikeness(std::wstring_view typed, std::wstring_view name) {
  constexpr double kLeftOut = 0.1;
  std::vector<double> row(name.size() + 1);
  for (size_t j = 0; j < row.size(); ++j) row[j] = kLeftOut * static_cast<double>(j);
  for (size_t i = 0; i < typed.size(); ++i) {
    double diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const double swapped = std::exchange(diagonal, row[j]) + (typed[i] != name[j - 1] ? 1 : 0);
      row[j] = std::min({swapped, row[j] + 1, row[j - 1] + (i + 1 == typed.size() ? kLeftOut : 1)});
    }
  }
  return row.back();
}

void AddOnce(std::vector<uint32_t>& things, uint32_t thing) {
  if (things.empty() || things.back() != thing) things.push_back(thing);
}

}  // namespace

void Names::AddId(const std::string& id, uint32_t thing) {
  if (!id.empty()) AddOnce(exact_[id], thing);
}

void Names::AddName(const std::string& name, uint32_t thing) {
  AddId(name, thing);
  const std::wstring folded = Fold(name);
  if (folded.empty()) return;
  std::vector<uint32_t>& things = alike_[folded];
  if (things.empty()) spellings_.emplace_back(folded.substr(0, kLettersCompared), name);
  AddOnce(things, thing);
}

std::span<const uint32_t> Names::Find(const std::string& text) const {
  if (const auto found = exact_.find(text); found != exact_.end()) return found->second;
  if (const auto found = alike_.find(Fold(text)); found != alike_.end()) return found->second;
  return {};
}

std::string Names::Suggest(const std::string& text) const {
  const std::wstring typed = Fold(text).substr(0, kLettersCompared);
  std::vector<std::pair<double, std::string_view>> ranked;
  ranked.reserve(spellings_.size());
  for (const auto& spelling : spellings_) {
    ranked.emplace_back(Unlikeness(typed, spelling.first), spelling.second);
  }
  const size_t count = std::min(kSuggestions, ranked.size());
  std::ranges::partial_sort(ranked, ranked.begin() + static_cast<ptrdiff_t>(count));
  std::string names;
  for (size_t i = 0; i < count; ++i) {
    absl::StrAppend(&names, i > 0 ? ", " : "; the nearest names are ",
                    Quoted(std::string(ranked[i].second)));
  }
  return names;
}

size_t Names::Bytes() const {
  constexpr size_t kEntry = 112;  // A hash node, its slot and a short list.
  size_t bytes = 0;
  for (const auto& entry : exact_) bytes += kEntry + entry.first.size();
  for (const auto& entry : alike_) bytes += 2 * (kEntry + entry.first.size() * sizeof(wchar_t));
  return bytes;
}

std::string Quoted(const std::string& text) {
  constexpr size_t kMaxBytes = 100;
  size_t size = std::min(text.size(), kMaxBytes);
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;  // Whole letters.
  return absl::StrCat("\"", text.substr(0, size), size < text.size() ? "...\"" : "\"");
}

}  // namespace jerboa::indoor
