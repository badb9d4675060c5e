#include "sim/input/field.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "sim/input/files.hpp"
#include "src/core/manifest_text.hpp"

namespace fauxlet::sim {

struct Field::Source {
  std::string file;
  std::vector<YamlDocument> documents;
};

Field::Field(std::shared_ptr<const Source> source, Json value, const Layout* layout, std::string name)
    : source_(std::move(source)), value_(std::move(value)), layout_(layout), name_(std::move(name)) {}

std::vector<Field> Field::fields_of(std::string file, Result<std::vector<YamlDocument>, YamlError> documents) {
  if (!documents) {
    const auto& [position, message] = documents.error();
    throw InputError{{std::move(file), position.line, position.column}, message};
  }
  const auto source = std::make_shared<const Source>(Source{std::move(file), *std::move(documents)});
  std::vector<Field> fields;
  for (const YamlDocument& document : source->documents)
    fields.push_back({source, document.value, &document.layout, "the document"});
  return fields;
}

std::vector<Field> Field::parse(std::string file, std::string_view text) {
  return fields_of(std::move(file), parse_yaml_stream(text, Positions::Keep));
}

std::vector<Field> Field::read(const std::string& path) { return parse(path, read_text(path)); }

std::vector<Field> Field::read_manifests(const std::string& path) {
  return fields_of(path, parse_manifests(read_text(path)));
}

reports::Place Field::place() const { return {source_->file, layout_->value.line, layout_->value.column}; }

Field Field::with(Json value) const { return {source_, std::move(value), layout_, name_}; }

Field Field::operator[](std::string_view key) const {
  if (given() && !value_.is_map()) fail_type("a map");
  return {source_, value_[key], &layout_->member(key), std::string(key)};
}

Field Field::required(std::string_view key) const {
  Field member = (*this)[key];
  if (!member.given()) member.fail(fmt::format("{} is required", key));
  return member;
}

std::vector<Field> Field::items() const {
  if (given() && !value_.is_list()) fail_type("a list");
  std::vector<Field> fields;
  for (std::size_t i = 0; i < value_.size(); ++i)
    fields.push_back({source_, value_.item(i), &layout_->item(i), "an item of " + name_});
  return fields;
}

std::vector<std::pair<std::string, Field>> Field::members() const {
  if (given() && !value_.is_map()) fail_type("a map");
  std::vector<std::pair<std::string, Field>> fields;
  for (const Json::Member& member : value_.members()) fields.emplace_back(member.key, (*this)[member.key]);
  return fields;
}

void Field::allow(const std::vector<std::string>& keys) const {
  for (const auto& [key, member] : members()) {
    if (std::ranges::find(keys, key) == keys.end()) member.fail_as_unknown_key(keys);
  }
}

const std::string& Field::text() const {
  if (!value_.is_string()) fail_type("a string");
  return value_.str();
}

const std::string& Field::one_of(const std::vector<std::string>& choices) const {
  if (std::ranges::find(choices, text()) == choices.end())
    throw InputError{place(), unknown_message("value", text(), choices), choices};
  return text();
}

std::vector<std::string> Field::texts() const {
  std::vector<std::string> all;
  for (const Field& item : items()) all.push_back(item.text());
  return all;
}

std::map<std::string, std::string> Field::text_map() const {
  std::map<std::string, std::string> all;
  for (const auto& [key, member] : members()) all[key] = member.text();
  return all;
}

bool Field::flag_or(bool fallback) const {
  if (given() && !value_.is_bool()) fail_type("true or false");
  return value_.boolean(fallback);
}

std::int64_t Field::integer(std::int64_t least, std::int64_t most) const {
  if (!value_.is_int()) fail_type("a whole number");
  const std::int64_t number = value_.integer();
  if (number < least || number > most)
    fail(fmt::format("{} must be from {} to {}, not {}", name_, least, most, number));
  return number;
}

Duration Field::duration() const {
  if (value_ == Json(0)) return {};
  if (!value_.is_string()) fail_type("a duration such as 500ms or 1m30s");
  const Result<Duration> length = parse_duration(value_.str());
  if (!length) fail(length.error().message);
  if (*length < 0s || *length > 365 * 24h) fail(fmt::format("{} must be from 0s to a year (8760h)", name_));
  return *length;
}

void Field::fail(std::string message) const { throw InputError{place(), std::move(message)}; }

reports::Place Field::key_place() const {
  const Position at = layout_->key.line > 0 ? layout_->key : layout_->value;
  return {source_->file, at.line, at.column};
}

void Field::fail_at_key(std::string message) const { throw InputError{key_place(), std::move(message)}; }

void Field::fail_as_unknown_key(const std::vector<std::string>& keys) const {
  throw InputError{key_place(), unknown_message("key", name_, keys), keys};
}

void Field::fail_type(std::string_view wanted) const {
  const bool scalar = value_.is_bool() || value_.is_number();
  const std::string found = scalar || value_.is_string() ? fmt::format("the {} {}", value_.type_name(), value_.dump())
                            : given()                    ? fmt::format("a {}", value_.type_name())
                                                         : "empty";
  fail(fmt::format("{} must be {}, not {}{}", name_, wanted, found,
                   scalar && wanted == "a string" ? "; put it in quotes" : ""));
}

std::string unknown_message(std::string_view what, std::string_view word, const std::vector<std::string>& known) {
  if (known.empty()) return fmt::format("unknown {} {}; there are none here", what, quote(word));
  return fmt::format("unknown {} {}; did you mean {}?", what, quote(word), quote(nearest(word, known)));
}

}  // namespace fauxlet::sim
