#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fakes/apiserver/field_errors.hpp"
#include "fauxlet/cel/program.hpp"
#include "fauxlet/cel/type.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

/// The `x-kubernetes-validations` of one node of a custom resource's schema.
class CelRules {
 public:
  CelRules() = default;
  /// Rules that do not compile are reported, and left out.
  CelRules(const Json& schema, cel::Type::Root root, const FieldPath& path, FieldErrors& errors);

  bool empty() const { return rules_.empty(); }
  /// `old` is null if there is no earlier value. Only the rules that read it judge a value that has not changed.
  void check(const Json& value, const Json& old, const FieldPath& path, FieldErrors& errors) const;

 private:
  struct Rule {
    Json written;
    cel::Program program;
    std::optional<cel::Program> message;
  };

  std::optional<Rule> compile(const Json& written, const FieldPath& path, FieldErrors& errors) const;

  cel::Type type_;
  std::string type_name_;
  std::vector<Rule> rules_;
};

}  // namespace fauxlet::fakes::apiserver
