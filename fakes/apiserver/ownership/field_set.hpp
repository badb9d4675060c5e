#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

/// A set of places in a value, kept in the form of `fieldsV1`. A step is "f:NAME", "k:{KEYS}" or "v:VALUE".
class FieldSet {
 public:
  FieldSet() = default;
  /// Only the value itself.
  static FieldSet self() { return FieldSet(Json::map()); }
  static FieldSet from_fields_v1(const Json& fields) { return fields.size() > 0 ? FieldSet(fields) : FieldSet(); }

  bool empty() const { return tree_.is_null(); }
  bool has_self() const { return tree_.is_map() && (tree_.empty() || tree_.has(".")); }
  void add_self();

  FieldSet under(std::string_view step) const { return FieldSet(tree_[step]); }
  void set_under(std::string_view step, const FieldSet& places);

  FieldSet operator|(const FieldSet& other) const;
  FieldSet operator&(const FieldSet& other) const { return *this - (*this - other); }
  FieldSet operator-(const FieldSet& other) const;
  bool operator==(const FieldSet&) const = default;

  const Json& fields_v1() const { return tree_; }
  /// As conflicts name them: `.spec.containers[name="c"].image`.
  std::vector<std::string> paths() const;

 private:
  explicit FieldSet(Json tree) : tree_(std::move(tree)) {}

  Json tree_;
};

/// A step as a path shows it: `.image`, `[name="c"]`, `[="value"]`.
std::string describe_step(std::string_view step);

}  // namespace fauxlet::fakes::apiserver
