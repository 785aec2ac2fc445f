#include "maps/venue/names.h"

#include <algorithm>
#include <locale>
#include <utility>

#include "absl/strings/str_cat.h"

namespace jerboa::indoor {
namespace {

constexpr size_t kSuggestions = 5;
constexpr size_t kLettersCompared = 64;

// The words of UTF-8 text, in lower case, with one space between them.
std::wstring Fold(const std::string& text) {
  static const std::locale utf8("C.UTF-8");
  static const auto& decoder = std::use_facet<std::codecvt<wchar_t, char, std::mbstate_t>>(utf8);
  static const auto& letters = std::use_facet<std::ctype<wchar_t>>(utf8);
  std::wstring wide(text.size(), L'\0');
  std::mbstate_t state{};
  const char* read = nullptr;
  wchar_t* written = nullptr;
  decoder.in(state, text.data(), text.data() + text.size(), read, wide.data(),
             wide.data() + wide.size(), written);
  std::wstring words;
  for (const wchar_t letter : wide) {
    // The sign of a number counts: floor -1 is not floor 1.
    if (letters.is(std::ctype_base::alnum, letter) ||
        (letter == L'-' && (words.empty() || words.back() == L' '))) {
      words.push_back(letters.tolower(letter));
    } else if (!words.empty() && words.back() != L' ') {
      words.push_back(L' ');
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
