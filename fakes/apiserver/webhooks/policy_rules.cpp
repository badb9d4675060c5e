#include <string_view>

#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fakes/apiserver/webhooks/candidate.hpp"
#include "fakes/apiserver/webhooks/policies.hpp"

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

void check_admission_expression(const Part& expression) {
  if (!expression.require("expression is not specified")) return;
  const Result<cel::Program> program = compile_admission_expression(expression.str());
  if (!program) expression.invalid("compilation failed: " + program.error().message);
}

class PolicyRules final : public StandardRules {
 public:
  PolicyRules() : StandardRules(policy_traits()) {}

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
    if (spec["validations"].empty() && spec["auditAnnotations"].empty()) {
      for (const std::string_view list : {"validations", "auditAnnotations"}) {
        spec[list].required("validations or auditAnnotations must contain at least one item");
      }
    }
    for (const std::string_view list : {"matchConditions", "variables", "validations"}) {
      for (const Part item : spec[list].items()) check_admission_expression(item["expression"]);
    }
    for (const Part validation : spec["validations"].items()) {
      if (validation.has("messageExpression")) check_admission_expression(validation["messageExpression"]);
      validation["reason"].one_of_if_present({"Forbidden", "Invalid", "RequestEntityTooLarge", "Unauthorized"});
    }
    for (const Part variable : spec["variables"].items()) variable["name"].require("name is not specified");
    spec["matchConditions"].unique("name");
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
    const Part reference = spec["paramRef"];
    if (!reference.present()) return;
    if (reference.has("name") == reference.has("selector"))
      reference.required("one of name or selector must be specified");
    reference["parameterNotFoundAction"].require_one_of({"Allow", "Deny"});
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
