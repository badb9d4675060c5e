#include <string_view>

#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/checks/selectors.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fakes/apiserver/webhooks/match_checks.hpp"
#include "fakes/apiserver/webhooks/policies.hpp"
#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

KindTraits policy_traits() {
  return {.has_generation = true, .strict_finalizers = false, .needs_resource_version = true};
}

void default_match(Json& match) {
  default_if_absent(match, "matchPolicy", "Equivalent");
  default_if_absent(match, "namespaceSelector", Json::map());
  default_if_absent(match, "objectSelector", Json::map());
  for (const std::string_view rules : {"resourceRules", "excludeResourceRules"}) {
    edit_each(match, rules, [](Json& rule) { default_if_absent(rule, "scope", "*"); });
  }
}

void check_match(const Part& match) {
  if (!match.present()) return;
  match["matchPolicy"].one_of({"Equivalent", "Exact"});
  check_label_selector(match["namespaceSelector"]);
  check_label_selector(match["objectSelector"]);
  for (const std::string_view list : {"resourceRules", "excludeResourceRules"}) {
    for (const Part rule : match[list].items()) {
      for (const Part name : rule["resourceNames"].items()) name.must_be(formats::path_segment);
      rule["resourceNames"].unique();
      check_admission_rule(rule);
    }
  }
}

void check_parameter_kind(const Part& kind) {
  kind["kind"].require(formats::kind_name);
  const Part api_version = kind["apiVersion"];
  if (!api_version.require()) return;
  const std::vector<std::string> parts = split(api_version.str(), '/');
  if (parts.size() > 2) return api_version.invalid("unexpected GroupVersion string: " + api_version.str());
  if (parts.size() == 2 && !parts.front().empty()) api_version.must_be(formats::dns_subdomain, parts.front());
  if (parts.back().empty()) return api_version.invalid("version must be specified");
  api_version.must_be(formats::dns_1035_label, parts.back());
}

void check_variable(const Part& variable, ExpressionScope& scope) {
  const Part name = variable["name"];
  const bool reserved =
      is_one_of(name.str(), {"as",       "break",   "const",  "continue", "else", "false", "for",
                             "function", "if",      "import", "in",       "let",  "loop",  "namespace",
                             "null",     "package", "return", "true",     "var",  "void",  "while"});
  if (require_text(name, "name is not specified") && (reserved || !formats::c_identifier(name.str()).empty()))
    name.invalid("must be a valid CEL identifier");
  const Part expression = variable["expression"];
  if (require_text(expression, "expression is not specified"))
    check_compiled(expression, scope.declare(name.str(), expression.str()), {});
}

void check_validation(const Part& validation, const ExpressionScope& scope) {
  const Part expression = validation["expression"];
  if (require_text(expression, "expression is not specified"))
    check_compiled(expression, scope.compile(expression.str()), {cel::Type::Kind::Bool});
  for (const std::string_view field : {"message", "messageExpression"}) {
    if (validation.has(field) && trim(validation[field].str()).empty())
      validation[field].invalid("must be non-empty if specified");
  }
  if (const Part computed = validation["messageExpression"]; !trim(computed.str()).empty())
    check_compiled(computed, scope.compile_message(computed.str()), {cel::Type::Kind::String});
  if (const Part message = validation["message"]; trim(message.str()).find_first_of("\r\n") != std::string_view::npos)
    message.invalid("must not contain line breaks");
  validation["reason"].one_of_if_present({"Forbidden", "Invalid", "RequestEntityTooLarge"});
}

void check_audit_annotations(const Part& annotations, const std::string& policy, const ExpressionScope& scope) {
  if (annotations.size() > 20) annotations.invalid("must not have more than 20 auditAnnotations");
  annotations.unique("key");
  for (const Part annotation : annotations.items()) {
    const Part key = annotation["key"];
    if (policy.empty()) {
      key.invalid("requires metadata.name be non-empty");
    } else {
      key.must_be(formats::qualified_name, policy + "/" + key.str());
    }
    const Part value = annotation["valueExpression"];
    if (trim(value.str()).size() > 5120) {
      value.required("must not exceed 5120 bytes in length");
    } else if (require_text(value, "valueExpression is not specified")) {
      check_compiled(value, scope.compile(value.str()), {cel::Type::Kind::String, cel::Type::Kind::Null});
    }
  }
}

void check_parameter_reference(const Part& reference) {
  reference["name"].must_be(formats::path_segment);
  check_label_selector(reference["selector"]);
  if (!reference.has("name") && !reference.has("selector"))
    reference.required("one of name or selector must be specified");
  if (reference.has("name") && reference.has("selector"))
    reference.forbid({"name", "selector"}, "name and selector are mutually exclusive");
  reference["parameterNotFoundAction"].require_one_of({"Deny", "Allow"});
}

/// Names and numbers, with dots, indexes and wildcards between them.
bool is_field_reference(std::string_view text) {
  static const Regex kPath =
      Regex::of(R"(^(\.[^.,\[\]{}$@\s]*|\[[^\]]*\]|[\pL_][^.,\[\]{}$@\s]*|[-+]?\d+(\.\d*)?|[$@\s])*$)");
  // Two dots descend to any depth, and cannot be followed by two more or by a name that starts oddly.
  static const Regex kBadDescent = Regex::of(R"(\.\.(\.\.|[^\pL\pN_.\[$@\s]))");
  return kPath.search(text) && !kBadDescent.search(text);
}

class PolicyRules final : public StandardRules {
 public:
  PolicyRules() : StandardRules(policy_traits()) {}

  void prepare_status_update(Json& policy, const Json& old, WriteContext& /*context*/) const override {
    restore_metadata(policy, old, {"labels", "annotations", "finalizers", "ownerReferences"});
  }

  void set_defaults(Json& policy, const Json& /*old*/, const Features& /*features*/) const override {
    edit_member(policy, "spec", [](Json& spec) {
      default_if_absent(spec, "failurePolicy", "Fail");
      edit_member(spec, "matchConstraints", default_match);
    });
  }

 private:
  void check(const Part& policy, const Json& /*old*/, WriteContext& /*context*/) const override {
    const Part spec = policy["spec"];
    spec["failurePolicy"].one_of({"Fail", "Ignore"});
    if (spec["matchConstraints"].require()) spec["matchConstraints"]["resourceRules"].require();
    check_match(spec["matchConstraints"]);
    if (spec.has("paramKind")) check_parameter_kind(spec["paramKind"]);
    if (spec["validations"].empty() && spec["auditAnnotations"].empty()) {
      for (const std::string_view list : {"validations", "auditAnnotations"}) {
        spec[list].required("validations or auditAnnotations must contain at least one item");
      }
    }
    ExpressionScope scope(cel::Type(), spec.has("paramKind") ? std::optional(cel::Type()) : std::nullopt);
    check_match_conditions(spec["matchConditions"], scope);
    for (const Part variable : spec["variables"].items()) check_variable(variable, scope);
    for (const Part validation : spec["validations"].items()) check_validation(validation, scope);
    check_audit_annotations(spec["auditAnnotations"], policy["metadata"]["name"].str(), scope);
  }

  void check_status(const Part& policy, const Json& /*old*/, WriteContext& /*context*/) const override {
    const Part status = policy["status"];
    check_conditions(status["conditions"]);
    for (const Part warning : status["typeChecking"]["expressionWarnings"].items()) {
      warning["warning"].require();
      const Part field = warning["fieldRef"];
      if (require_text(field, "") && !is_field_reference(trim(field.str()))) field.invalid("invalid JSONPath");
    }
  }
};

class PolicyBindingRules final : public StandardRules {
 public:
  PolicyBindingRules() : StandardRules(policy_traits()) {}

  void set_defaults(Json& binding, const Json& /*old*/, const Features& /*features*/) const override {
    edit_member(binding, "spec", [](Json& spec) { edit_member(spec, "matchResources", default_match); });
  }

 private:
  void check(const Part& binding, const Json& /*old*/, WriteContext& /*context*/) const override {
    const Part spec = binding["spec"];
    spec["policyName"].require(formats::dns_subdomain);
    const Part actions = spec["validationActions"];
    actions.require("at least one validation action is required");
    for (const Part action : actions.items()) action.one_of({"Audit", "Deny", "Warn"});
    actions.unique();
    if (actions.json().contains("Deny") && actions.json().contains("Warn")) {
      actions.invalid("must not contain both Deny and Warn");
    }
    check_match(spec["matchResources"]);
    if (spec.has("paramRef")) check_parameter_reference(spec["paramRef"]);
  }
};

}  // namespace

const KindRules& policy_rules() {
  static const PolicyRules rules;
  return rules;
}

const KindRules& policy_binding_rules() {
  static const PolicyBindingRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
