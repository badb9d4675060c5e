#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/core/time.hpp"
#include "fauxlet/core/yaml.hpp"
#include "reports/run_record.hpp"

namespace fauxlet::sim {

/// Something wrong in a user's file. Reading throws it, so that every reader need not pass it on.
struct InputError {
  reports::Place place;
  std::string message;
  /// For an unknown key or value: all that would have been valid.
  std::vector<std::string> choices;
};

/// A value in a user's file, which knows where it stands. Accessors throw InputError if it is not what they read.
class Field {
 public:
  /// The documents of a text. `file` is for messages.
  static std::vector<Field> parse(std::string file, std::string_view text);
  static std::vector<Field> read(const std::string& path);
  /// Reads a file as `kubectl apply -f` does.
  static std::vector<Field> read_manifests(const std::string& path);

  const Json& json() const { return value_; }
  bool given() const { return !value_.is_null(); }
  reports::Place place() const;
  /// The same place with another value.
  Field with(Json value) const;

  /// Not given if the key is missing.
  Field operator[](std::string_view key) const;
  Field required(std::string_view key) const;
  /// Both are empty if this is not given.
  std::vector<Field> items() const;
  std::vector<std::pair<std::string, Field>> members() const;
  /// Refuses any other key, naming the nearest of these.
  void allow(const std::vector<std::string>& keys) const;

  const std::string& text() const;
  std::string text_or(std::string_view fallback) const { return given() ? text() : std::string(fallback); }
  /// Refuses any other text, naming the nearest of these.
  const std::string& one_of(const std::vector<std::string>& choices) const;
  std::vector<std::string> texts() const;
  std::map<std::string, std::string> text_map() const;
  bool flag_or(bool fallback) const;
  std::int64_t integer(std::int64_t least, std::int64_t most) const;
  std::int64_t integer_or(std::int64_t fallback, std::int64_t least, std::int64_t most) const {
    return given() ? integer(least, most) : fallback;
  }
  /// From zero up to a year.
  Duration duration() const;

  [[noreturn]] void fail(std::string message) const;
  /// Points at this member's key.
  [[noreturn]] void fail_at_key(std::string message) const;
  [[noreturn]] void fail_type(std::string_view wanted) const;
  /// For a member whose key is none of these.
  [[noreturn]] void fail_as_unknown_key(const std::vector<std::string>& keys) const;

 private:
  struct Source;

  Field(std::shared_ptr<const Source> source, Json value, const Layout* layout, std::string name);
  static std::vector<Field> fields_of(std::string file, Result<std::vector<YamlDocument>, YamlError> documents);
  reports::Place key_place() const;

  std::shared_ptr<const Source> source_;
  Json value_;
  const Layout* layout_;
  /// For messages: the key under which it, or its list, stands.
  std::string name_;
};

/// `unknown WHAT "word"; did you mean "nearest"?`
std::string unknown_message(std::string_view what, std::string_view word, const std::vector<std::string>& known);

}  // namespace fauxlet::sim
