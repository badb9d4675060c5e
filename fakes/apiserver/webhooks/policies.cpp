#include "fakes/apiserver/webhooks/policies.hpp"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/webhooks/candidate.hpp"
#include "fakes/apiserver/webhooks/type_checks.hpp"
#include "fakes/platform/finding_kinds.hpp"
#include "fauxlet/core/probe.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

const Probe kPolicyDenied("apiserver/policy-denied", "A ValidatingAdmissionPolicy refused a write");

const kube::Resource kPolicyBindings{std::string(kAdmissionGroup), "v1", "validatingadmissionpolicybindings", "",
                                     false};

struct Violation {
  std::string message;
  std::string reason = "Invalid";
  /// Whatever the actions of the binding.
  bool always_denies = false;
};
using Violations = std::vector<Violation>;

/// The version to judge in. `match` is a policy's `matchConstraints` or a binding's `matchResources`.
std::optional<std::string> match_resources(const Candidate& candidate, const Json& match, const std::string& version) {
  if (candidate.match_rules(match["excludeResourceRules"], match["matchPolicy"])) return std::nullopt;
  const auto matched =
      match.has("resourceRules") ? candidate.match_rules(match["resourceRules"], match["matchPolicy"]) : version;
  return matched && candidate.match_selectors(match) ? matched : std::nullopt;
}

/// One evaluation is made for each; a policy without parameters has a single null.
Result<std::vector<Json>> parameters_for(const Backend& backend, const Json& policy, const Json& binding,
                                         const std::string& request_ns) {
  const Json& kind = policy["paramKind"];
  const Json& reference = binding["paramRef"];
  if (kind.is_null() || reference.is_null()) return std::vector<Json>(1);
  const ServedPointer served = backend.catalog.find_by_kind(kind["apiVersion"].str(), kind["kind"].str());
  if (!served) return Error{"failed to configure policy: failed to find resource referenced by paramKind"};

  const std::string& ns = reference.has("namespace") ? reference["namespace"].str() : request_ns;
  if (served->resource.namespaced && ns.empty()) {
    return Error{
        "failed to configure binding: cannot use namespaced paramRef in policy binding that matches cluster-scoped "
        "resources"};
  }
  const auto selector = kube::LabelSelector::from_json(reference["selector"]);
  std::vector<Json> found;
  for (const kube::Object& object : backend.store.all(served->stored_as, served->resource.namespaced ? ns : "")) {
    if (reference["name"] == object.name() || selector.matches(object.labels())) found.push_back(object.json());
  }
  if (!found.empty() || reference["parameterNotFoundAction"] == "Allow") return found;
  return Error{"failed to configure binding: no params found for policy binding with `Deny` parameterNotFoundAction"};
}

/// Each variable sees those before it.
void bind_variables(const Json& variables, std::vector<cel::Binding>& bindings) {
  bindings.push_back({"variables", cel::Value::of_map({})});
  std::vector<std::string> names;
  for (const Json& variable : variables.items()) {
    names.push_back(variable["name"].str());
    const auto compute = [variable, earlier = bindings](std::string_view name) -> Result<cel::Value> {
      if (variable["name"] == name) return evaluate_admission_expression(variable["expression"], earlier);
      return evaluate_admission_expression(fmt::format("variables.{}", name), earlier);
    };
    bindings.back().value = cel::Value::lazy_object(names, compute);
  }
}

Violation violation_of(const Json& validation, const std::vector<cel::Binding>& bindings) {
  Violation violation{std::string(trim(validation["message"].str()))};
  if (validation.has("reason")) violation.reason = validation["reason"].str();
  if (validation.has("messageExpression")) {
    const cel::Value text = evaluate_admission_expression(validation["messageExpression"], bindings).value_or({});
    if (text.is(cel::Value::Kind::String) && !trim(text.text()).empty()) violation.message = trim(text.text());
  }
  if (violation.message.empty())
    violation.message = fmt::format("failed expression: {}", trim(validation["expression"].str()));
  return violation;
}

void evaluate_policy(const Json& policy, std::vector<cel::Binding> bindings, Violations& violations) {
  const auto fail = [&](const Error& error) {
    if (policy["failurePolicy"] != "Ignore") violations.push_back({error.message});
  };
  bind_variables(policy["variables"], bindings);
  const Result<bool> matched = match_conditions(policy["matchConditions"], bindings);
  if (!matched) return fail(matched.error());
  if (!*matched) return;
  for (const Json& validation : policy["validations"].items()) {
    const Result<cel::Value> verdict = evaluate_admission_expression(validation["expression"], bindings);
    if (!verdict) fail(verdict.error());
    if (verdict && !verdict->is_true()) violations.push_back(violation_of(validation, bindings));
  }
  for (const Json& annotation : policy["auditAnnotations"].items()) {
    const Result<cel::Value> value = evaluate_admission_expression(annotation["valueExpression"], bindings);
    if (!value && policy["failurePolicy"] != "Ignore")
      violations.push_back({.message = value.error().message, .always_denies = true});
  }
}

Violations violations_under(const Backend& backend, const Json& policy, const Json& binding,
                            const admission::Attributes& write) {
  const Candidate candidate(backend, write);
  const auto version = match_resources(candidate, policy["matchConstraints"], write.resource.version);
  if (!version || !match_resources(candidate, binding["matchResources"], *version)) return {};

  Violations violations;
  const Result<std::vector<Json>> parameters = parameters_for(backend, policy, binding, write.key.ns);
  if (!parameters && policy["failurePolicy"] != "Ignore") violations.push_back({parameters.error().message});
  for (const Json& params : parameters.value_or({}))
    evaluate_policy(policy, candidate.bindings(*version, params), violations);
  return violations;
}

kube::ApiError policy_denial(const admission::Attributes& write, const std::string& message,
                             const std::string& reason) {
  kube::ApiError error = refusal::forbidden(write.resource, write.key.name, message);
  error.reason = reason;
  if (reason == "Invalid") error.code = 422;
  if (reason == "RequestEntityTooLarge") error.code = 413;
  error.details.edit("causes").push(Json::map({{"message", message}}));
  return error;
}

}  // namespace

kube::ApiResult<> enforce_policies(Backend& backend, admission::Attributes& write) {
  if (write.resource == kAdmissionPolicies || write.resource == kPolicyBindings) return {};
  for (const kube::Object& binding : backend.store.all(kPolicyBindings, "")) {
    const kube::Object policy = backend.store.find(kAdmissionPolicies, {"", binding.spec()["policyName"].str()});
    if (!policy) continue;
    const Json& actions = binding.spec()["validationActions"];
    for (const Violation& violation : violations_under(backend, policy.spec(), binding.spec(), write)) {
      const std::string source =
          fmt::format("ValidatingAdmissionPolicy '{}' with binding '{}'", policy.name(), binding.name());
      if (actions.contains("Audit") && !actions.contains("Deny") && !violation.always_denies) {
        backend.platform.record(Noticed{
            &kNoEffect,
            fmt::format("{} has the action Audit, but there is no audit log for: {}", source, violation.message)});
      }
      if (actions.contains("Warn") && !violation.always_denies)
        write.warnings.push_back(fmt::format("Validation failed for {}: {}", source, violation.message));
      if (!actions.contains("Deny") && !violation.always_denies) continue;
      backend.platform.executor().reach(kPolicyDenied);
      return policy_denial(write, fmt::format("{} denied request: {}", source, violation.message), violation.reason);
    }
  }
  return {};
}

}  // namespace fauxlet::fakes::apiserver
