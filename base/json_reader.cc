#include "base/json_reader.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <ranges>
#include <set>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"

namespace jerboa {
namespace {

using Value = nlohmann::json;

constexpr size_t kMaxNesting = 100;

const Value& ValueAt(const void* value) {
  static const Value absent;
  return value != nullptr ? *static_cast<const Value*>(value) : absent;
}

// The way from `from` down to `target`, such as ".links[2].cost".
std::optional<std::string> PlaceOf(const Value& from, const void* target) {
  if (&from == target) return "";
  if (!from.is_structured()) return std::nullopt;
  for (const auto& item : from.items()) {
    if (const auto rest = PlaceOf(item.value(), target)) {
      return from.is_array() ? absl::StrCat("[", item.key(), "]", *rest)
                             : absl::StrCat(".", item.key(), *rest);
    }
  }
  return std::nullopt;
}

// A null member at or below `from` whose key is "cost" or ends in "_cost".
const Value* FindNullCost(const Value& from) {
  if (!from.is_structured()) return nullptr;
  for (const auto& item : from.items()) {
    const bool cost = item.key() == "cost" || item.key().ends_with("_cost");
    if (cost && item.value().is_null()) return &item.value();
    if (const Value* found = FindNullCost(item.value())) return found;
  }
  return nullptr;
}

void LayOver(const Value& own, Value& merged) {
  if (!own.is_object() || !merged.is_object()) {
    if (!own.is_null()) merged = own;
    return;
  }
  for (const auto& item : own.items()) LayOver(item.value(), merged[item.key()]);
}

// `rest` is a complaint, less the place of `value`.
size_t BlameOf(const Value& value, std::string_view rest) {
  if (!value.is_object()) return 0;
  size_t most = 0;
  for (const auto& item : value.items()) {
    const std::string& key = item.key();
    if (rest.starts_with("unknown key \"" + key + '"')) return 2;
    if (!rest.starts_with(key) || rest.size() < key.size() + 2) continue;
    const char next = rest[key.size()];
    if (next != '.' && next != ':' && next != '[') continue;
    most =
        std::max(most, 1 + BlameOf(item.value(), rest.substr(key.size() + (next == ':' ? 2 : 1))));
  }
  return most;
}

// Finds what the parser would let pass silently or recurse on, before any value is built, and
// reckons the memory that the values will take.
struct Screen final : nlohmann::json_sax<Value> {
  bool null() override { return Count(); }
  bool boolean(bool /*value*/) override { return Count(); }
  bool number_integer(number_integer_t /*value*/) override { return Count(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return Count(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return Count(); }
  bool string(string_t& value) override { return Count(sizeof(string_t) + value.size()); }
  bool binary(binary_t& /*value*/) override { return Count(); }
  bool start_array(size_t size) override { return start_object(size); }
  bool end_array() override { return end_object(); }

  bool start_object(size_t /*size*/) override {
    Count(sizeof(Value::object_t));
    open.emplace_back();
    return open.size() <= kMaxNesting || Refuse("values are nested too deeply");
  }
  bool end_object() override {
    longest = std::max(longest, open.back().values);
    open.pop_back();
    return true;
  }
  bool key(string_t& name) override {
    bytes += 2 * sizeof(string_t) + name.size();
    return open.back().keys.insert(name).second ||
           Refuse("the key \"" + name + "\" is given twice");
  }
  bool parse_error(size_t /*at*/, const std::string& /*token*/,
                   const Value::exception& error) override {
    const std::string_view what = error.what();
    return Refuse(std::string(what.substr(what.find("] ") + 2, 300)));
  }
  bool Refuse(std::string why) {
    problem = std::move(why);
    return false;
  }

  bool Count(size_t held = 0) {
    bytes += sizeof(Value) + held;
    if (!open.empty()) ++open.back().values;
    return true;
  }
  // A list is copied as it grows, and again as it is freed.
  size_t PeakBytes() const { return bytes + 3 * longest * sizeof(Value); }

  struct Container {
    std::set<std::string> keys;
    size_t values = 0;
  };
  std::vector<Container> open;
  size_t bytes = 0;
  size_t longest = 0;
  std::string problem;
};

auto WithCheckpoints(std::string_view text) {
  return text | std::views::transform([](const char& letter) {
           if (reinterpret_cast<uintptr_t>(&letter) % 65536 == 0) Checkpoint();
           return letter;
         });
}

}  // namespace

struct Json::Document {  // NOLINT(bugprone-exception-escape): a null Value cannot throw.
  std::string name;
  Value root;
  absl::Status status;
};

Json::Json(std::shared_ptr<Document> document, const void* value, const void* parent,
           std::string key)
    : document_(std::move(document)), value_(value), parent_(parent), key_(std::move(key)) {}

Json Json::Parse(std::string_view text, std::string name) {
  const auto document = std::make_shared<Document>();
  document->name = std::move(name);
  Json root(document, &document->root, nullptr, "");
  Screen screen;
  const auto letters = WithCheckpoints(text);
  if (Value::sax_parse(letters.begin(), letters.end(), &screen, Value::input_format_t::json,
                       /*strict=*/true,
                       /*ignore_comments=*/true)) {
    Checkpoint(screen.PeakBytes());
    document->root =
        Value::parse(letters.begin(), letters.end(), nullptr, false, /*ignore_comments=*/true);
  } else {
    root.Fail(screen.problem);
  }
  return root;
}

Json Json::ParseSettings(std::string_view text) {
  const bool blank = text.find_first_not_of(" \t\r\n") == std::string_view::npos;
  Json root = Parse(blank ? "{}" : text, "settings");
  if (const Value* cost = FindNullCost(root.document_->root)) {
    Json(root.document_, cost, nullptr, "")
        .Fail("must be a number, not null; leave the key out for its default");
  }
  return root;
}

std::string Json::Overlay(std::string_view defaults, std::string_view own) {
  Value merged = ParseSettings(defaults).document_->root;
  LayOver(ParseSettings(own).document_->root, merged);
  return merged.dump();
}

std::string Json::Text(std::string_view without) const {
  Value copy = ValueAt(value_);
  copy.erase(std::string(without));
  return copy.dump();
}

size_t Json::Blame(std::string_view complaint) const { return BlameOf(ValueAt(value_), complaint); }

absl::Status Json::status() const { return document_->status; }

void Json::Fail(std::string_view problem) const {
  if (!document_->status.ok()) return;
  std::string place = PlaceOf(document_->root, value_ != nullptr ? value_ : parent_).value_or("");
  place += key_;
  if (place.starts_with('.')) place.erase(0, 1);
  document_->status = absl::InvalidArgumentError(
      absl::StrCat(document_->name, ": ", place, place.empty() ? "" : ": ", std::string(problem)));
}

bool Json::present() const { return !ValueAt(value_).is_null(); }
bool Json::is_object() const { return ValueAt(value_).is_object(); }
bool Json::is_array() const { return ValueAt(value_).is_array(); }
bool Json::is_string() const { return ValueAt(value_).is_string(); }
bool Json::is_number() const { return ValueAt(value_).is_number(); }
bool Json::is_bool() const { return ValueAt(value_).is_boolean(); }

bool Json::Expect(bool matches, std::string_view what) const {
  if (!matches) Fail(absl::StrCat(present() ? "must be " : "is missing: give ", std::string(what)));
  return matches;
}

Json Json::operator[](std::string_view key) const {
  if (present() && Expect(is_object(), "an object")) {
    const Value& object = ValueAt(value_);
    if (const auto found = object.find(key); found != object.end()) {
      return {document_, &*found, nullptr, ""};
    }
  }
  return {document_, nullptr, value_ != nullptr ? value_ : parent_, key_ + "." + std::string(key)};
}

std::vector<Json> Json::Items() const {
  std::vector<Json> items;
  Checkpoint(size() * sizeof(Json));
  items.reserve(size());
  for (size_t i = 0; i < size(); ++i) items.push_back(Item(i));
  return items;
}

size_t Json::size() const {
  return present() && Expect(is_array(), "a list") ? ValueAt(value_).size() : 0;
}

Json Json::Item(size_t index) const {
  if (index % 4096 == 4095) Checkpoint();
  return {document_, &ValueAt(value_)[index], nullptr, ""};
}

std::vector<std::pair<std::string, Json>> Json::Members() const {
  std::vector<std::pair<std::string, Json>> members;
  if (!present() || !Expect(is_object(), "an object")) return members;
  Checkpoint(ValueAt(value_).size() * sizeof(members[0]));
  members.reserve(ValueAt(value_).size());
  for (const auto& item : ValueAt(value_).items()) {
    members.emplace_back(item.key(), Json(document_, &item.value(), nullptr, ""));
  }
  return members;
}

const Json& Json::AllowOnly(std::initializer_list<std::string_view> keys) const {
  for (const auto& member : Members()) {
    if (std::ranges::find(keys, member.first) != keys.end()) continue;
    std::string known;
    for (const std::string_view key : keys) known.append(known.empty() ? "" : ", ").append(key);
    Fail(absl::StrCat("unknown key \"", member.first, "\" (known: ", known, ")"));
    break;
  }
  return *this;
}

double Json::Number(double min, double max) const {
  const double harmless = std::clamp(1.0, min, max);
  if (!Expect(is_number(), "a number")) return harmless;
  const auto number = ValueAt(value_).get<double>();
  if (number >= min && number <= max) return number;
  Fail(absl::StrCat(ValueAt(value_).dump(), " is not between ", min, " and ", max));
  return harmless;
}

int64_t Json::Integer(int64_t min, int64_t max) const {
  constexpr int64_t kExact = int64_t{1} << 53;
  const double number = Number(static_cast<double>(std::max(min, -kExact)),
                               static_cast<double>(std::min(max, kExact)));
  Expect(number == std::floor(number), "a whole number");
  return static_cast<int64_t>(number);
}

bool Json::Bool() const {
  return Expect(is_bool(), "true or false") && ValueAt(value_).get<bool>();
}

std::string Json::Digits() const {
  return Expect(is_number(), "a number") ? ValueAt(value_).dump() : "";
}

std::string Json::String() const {
  return Expect(is_string(), "a string") ? ValueAt(value_).get<std::string>() : "";
}

}  // namespace jerboa
