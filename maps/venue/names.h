#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace jerboa::indoor {

// Finds numbered things by their ids and names. A name is also found in another case or Unicode
// form, and without its emoji, punctuation and stray spaces. No locale has a say.
class Names {
 public:
  void AddId(const std::string& id, uint32_t thing);
  void AddName(const std::string& name, uint32_t thing);

  // Those that have exactly this id or name; failing that, those whose name is like it.
  std::span<const uint32_t> Find(const std::string& text) const;

  // For a message about `text`, which was not found: the names that are nearest in spelling.
  std::string Suggest(const std::string& text) const;

  size_t Bytes() const;

 private:
  std::unordered_map<std::string, std::vector<uint32_t>> exact_;
  std::unordered_map<std::wstring, std::vector<uint32_t>> alike_;
  std::vector<std::pair<std::wstring, std::string>> spellings_;
};

// `text` in quotes, cut short if it is long.
std::string Quoted(const std::string& text);

}  // namespace jerboa::indoor
