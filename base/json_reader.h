#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"

namespace jerboa {

// A value in a JSON document, read with checks. The first complaint is kept, with the place of the
// value, and later reads give harmless defaults, so a reader asks for status() once, at its end.
// Copies share the document. Not thread-safe.
class Json {
 public:
  // `name` begins every complaint. Text that is not JSON, repeats a key or nests absurdly gives an
  // absent value and a bad status.
  static Json Parse(std::string_view text, std::string name);

  // A map's settings: as Parse, but blank text is an empty object, and a cost may not be null:
  // programs write infinity so, and the default would make a wall into open ground.
  static Json ParseSettings(std::string_view text);

  // INVALID_ARGUMENT with the first complaint about any value of the document.
  absl::Status status() const;

  // Settings `own` laid over `defaults`, both being the text of sound objects. Objects within them
  // merge key by key; any other value replaces, unless it is null.
  static std::string Overlay(std::string_view defaults, std::string_view own);

  // This object as JSON, less one key.
  std::string Text(std::string_view without = "") const;

  // How closely "PLACE: problem", a complaint about settings that include this object, points into
  // it: 0 if not at all, and more for a deeper place.
  size_t Blame(std::string_view complaint) const;

  // Complains of this value: "NAME: PLACE: problem".
  void Fail(std::string_view problem) const;

  bool present() const;  // False for null and for a missing member.
  bool is_object() const;
  bool is_array() const;
  bool is_string() const;
  bool is_number() const;
  bool is_bool() const;

  // These treat an absent value as empty, and complain of any other type than their own.
  Json operator[](std::string_view key) const;
  std::vector<Json> Items() const;
  size_t size() const;            // Of a list, which with Item needs no copy of a long one.
  Json Item(size_t index) const;  // `index` must be below size().
  std::vector<std::pair<std::string, Json>> Members() const;  // Sorted by key.
  const Json& AllowOnly(std::initializer_list<std::string_view> keys) const;

  // These complain of an absent value, another type, or a number outside [min, max].
  double Number(double min = -kHuge, double max = kHuge) const;
  int64_t Integer(int64_t min, int64_t max) const;
  bool Bool() const;
  std::string String() const;
  std::string Digits() const;  // A number as text, exact even where a double would round it.

  // The same, with a value to use for an absent one.
  double NumberOr(double absent, double min = -kHuge, double max = kHuge) const {
    return present() ? Number(min, max) : absent;
  }
  int64_t IntegerOr(int64_t absent, int64_t min, int64_t max) const {
    return present() ? Integer(min, max) : absent;
  }
  bool BoolOr(bool absent) const { return present() ? Bool() : absent; }
  std::string StringOr(std::string_view absent) const {
    return present() ? String() : std::string(absent);
  }

 private:
  static constexpr double kHuge = 1e300;
  struct Document;

  Json(std::shared_ptr<Document> document, const void* value, const void* parent, std::string key);

  bool Expect(bool matches, std::string_view what) const;

  std::shared_ptr<Document> document_;
  // The parser's values, untyped to keep its slow header out of every reader. The place of a value
  // is worked out only to complain; a missing one is known by its nearest parent and `key_`.
  const void* value_;
  const void* parent_;
  std::string key_;
};

}  // namespace jerboa
