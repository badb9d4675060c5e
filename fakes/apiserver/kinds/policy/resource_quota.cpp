#include <algorithm>
#include <set>

#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/plain_rules.hpp"
#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"
#include "fakes/apiserver/kinds/pod/defaults.hpp"
#include "fakes/apiserver/kinds/policy/resource_names.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

/// A pod is in such a scope or not, so a selector can only ask whether it exists.
bool is_plain_scope(std::string_view scope) {
  return is_one_of(scope,
                   {"BestEffort", "NotBestEffort", "Terminating", "NotTerminating", "CrossNamespacePodAffinity"});
}

bool is_known_scope(std::string_view scope) {
  return is_plain_scope(scope) || scope == "PriorityClass" || scope == "VolumeAttributesClass";
}

bool scope_can_limit(std::string_view scope, std::string_view entry) {
  if (!is_known_scope(scope) || !is_standard_quota_resource(entry)) return true;
  if (scope == "VolumeAttributesClass") return entry == "persistentvolumeclaims" || entry == "requests.storage";
  return entry == "pods" || (scope != "BestEffort" && is_cpu_or_memory(without_side(entry)));
}

void check_scopes_fit(const Part& place, const std::vector<std::string>& scopes, const Json& hard) {
  for (const std::string& scope : scopes) {
    for (const auto& [entry, amount] : hard.members()) {
      if (!scope_can_limit(scope, entry)) place.invalid("unsupported scope applied to resource");
    }
    if (is_plain_scope(scope) && std::ranges::count(scopes, "Not" + scope) > 0) place.invalid("conflicting scopes");
  }
}

void check_scope_selector(const Part& requirements, const Json& hard) {
  std::vector<std::string> scopes;
  for (const Json& given : requirements.json().items()) {
    // Kubernetes names no index here.
    const Part requirement = requirements.holding(given);
    const std::string& scope = scopes.emplace_back(given["scopeName"].str());
    const Part test = requirement["operator"];
    if (!is_known_scope(scope)) requirement["scopeName"].invalid("unsupported scope");
    if (is_plain_scope(scope) && test.str() != "Exists") test.invalid("must be 'Exists' when scope is " + scope);
    if (is_one_of(test.str(), {"In", "NotIn"})) {
      requirement["values"].require("must be at least one value when `operator` is 'In' or 'NotIn' for scope selector");
    } else if (!is_one_of(test.str(), {"Exists", "DoesNotExist"})) {
      test.invalid("not a valid selector operator");
    } else if (requirement.has("values")) {
      requirement["values"].invalid("must be no value when `operator` is 'Exist' or 'DoesNotExist' for scope selector");
    }
  }
  check_scopes_fit(requirements, scopes, hard);
}

void check_quota_amounts(const Part& amounts) {
  for (const auto& [name, value] : amounts.json().members()) {
    const Part amount = amounts.entry(name);
    check_resource_name(amount, name);
    if (!contains(name, "/") && !is_standard_quota_resource(name))
      amount.invalid(name, "must be a standard resource for quota");
    check_amount(amount, is_counted_resource(name) ? "pods" : name);
  }
}

void default_quota(Json& quota) {
  edit_member(quota, "spec", [](Json& spec) { round_resource_list(spec, "hard"); });
  edit_member(quota, "status", [](Json& status) {
    round_resource_list(status, "hard");
    round_resource_list(status, "used");
  });
}

void check_quota(const Part& quota, const Json& old) {
  const Part spec = quota["spec"];
  check_quota_amounts(spec["hard"]);
  const Part scopes = spec["scopes"];
  const std::vector<std::string> names = scopes.json().strings();
  if (!std::ranges::all_of(names, is_known_scope)) scopes.invalid("unsupported scope");
  check_scopes_fit(scopes, names, spec.json()["hard"]);
  check_scope_selector(spec["scopeSelector"]["matchExpressions"], spec.json()["hard"]);
  const std::vector<std::string> before = old["spec"]["scopes"].strings();
  if (!old.is_null() && std::set(names.begin(), names.end()) != std::set(before.begin(), before.end()))
    scopes.invalid("field is immutable");
}

void check_quota_status(const Part& status) {
  check_quota_amounts(status["hard"]);
  check_quota_amounts(status["used"]);
}

}  // namespace

const KindRules& resource_quota_rules() {
  static const PlainRules rules({.returns_deleted_object = true}, {default_quota, check_quota, check_quota_status});
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
