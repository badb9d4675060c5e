#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fakes/apiserver/custom/cel_rules.hpp"
#include "fakes/apiserver/field_errors.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/regex.hpp"

namespace fauxlet::fakes::apiserver {

/// What a node of an OpenAPI schema demands of a value, with its patterns and rules compiled.
class Constraints {
 public:
  Constraints(Json schema, const RulePlace& place, const FieldPath& path, RuleReport& report);

  /// Reports the defaults that break their own schema. `path` is this node's.
  void check_defaults(const FieldPath& path, FieldErrors& errors) const;

  /// With defaults for what is missing, and without the nulls that are not allowed.
  Json with_defaults(const Json& value) const;
  /// `old` is null for a creation. What has not changed since is not held against the value.
  void check(const Json& value, const Json& old, FieldErrors& errors) const;

 private:
  using Pointer = std::shared_ptr<const Constraints>;
  using Check = void (Constraints::*)(const Json& value, const Json& old, const FieldPath&, FieldErrors&) const;

  const Constraints* of_member(const std::string& key) const;
  bool has_unknown_fields(const Json& value) const;
  /// Applies `check` to each member or item, with the one that it replaces.
  void descend(Check check, const Json& value, const Json& old, const FieldPath& path, FieldErrors& errors) const;
  void check_keywords(const Json& value, const Json& old, const FieldPath& path, FieldErrors& errors) const;
  void check_alternatives(const Json& value, const FieldPath& path, FieldErrors& errors) const;
  void check_rules(const Json& value, const Json& old, const FieldPath& path, FieldErrors& errors) const;

  Json schema_;
  std::optional<Regex> pattern_;
  CelRules rules_;
  std::map<std::string, Pointer> properties_;
  /// Of a list's items, or a map's values.
  Pointer others_;
  /// By keyword: allOf, anyOf, oneOf and not.
  std::map<std::string, std::vector<Pointer>> alternatives_;
  bool has_rules_within_ = false;
};

}  // namespace fauxlet::fakes::apiserver
