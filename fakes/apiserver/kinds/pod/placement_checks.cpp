#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/checks/selectors.hpp"
#include "fakes/apiserver/kinds/pod/checks.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::string_view kRequiredTerms = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view kPreferredTerms = "preferredDuringSchedulingIgnoredDuringExecution";

void check_weight(const Part& weight) {
  if (weight.integer() < 1 || weight.integer() > 100) weight.invalid("must be in the range 1-100");
}

// A key that narrows the selector of a pod is in it once by now, so a second mention is the user's.
void check_keys_narrow_once(const Part& term) {
  const Json& selector = term.json()["labelSelector"];
  const auto keys = term.json()["matchLabelKeys"].items();
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const Json& key = keys[index];
    // Of a repeated key, the last is blamed.
    if (std::ranges::count(keys.subspan(index + 1), key) > 0) continue;
    const auto names_it = [&](const Json& rule) { return rule["key"] == key; };
    const auto mentions = std::ranges::count_if(selector["matchExpressions"].items(), names_it);
    if (mentions > (selector["matchLabels"].has(key.str()) ? 0 : 1))
      term.item(index).invalid(key, "exists in both matchLabelKeys and labelSelector");
  }
}

void check_label_keys(const Part& term) {
  check_keys_narrow_once(term);
  for (const std::string_view list : {"matchLabelKeys", "mismatchLabelKeys"}) {
    const Part keys = term[list];
    if (term.has("labelSelector")) {
      for (const Part key : keys.items()) key.must_be(formats::qualified_name);
    } else if (!keys.empty()) {
      keys.forbidden("must not be specified when labelSelector is not set");
    }
  }
  for (const Part key : term["matchLabelKeys"].items()) {
    if (term.json()["mismatchLabelKeys"].contains(key.json()))
      key.invalid("exists in both matchLabelKeys and mismatchLabelKeys");
  }
}

void check_affinity_term(const Part& term) {
  check_label_selector(term["labelSelector"]);
  check_label_selector(term["namespaceSelector"]);
  for (const Json& name : term.json()["namespaces"].items()) term["namespace"].must_be(formats::dns_label, name.str());
  check_label_keys(term);
  term["topologyKey"].require("can not be empty");
  term["topologyKey"].must_be(formats::qualified_name);
}

void check_affinity(const Part& affinity) {
  if (affinity.empty()) return;
  const Part nodes = affinity["nodeAffinity"];
  check_node_selector(nodes[kRequiredTerms]);
  for (const Part preferred : nodes[kPreferredTerms].items()) {
    check_weight(preferred["weight"]);
    check_preferred_node_term(preferred["preference"]);
  }
  for (const std::string_view side : {"podAffinity", "podAntiAffinity"}) {
    for (const Part term : affinity[side][kRequiredTerms].items()) check_affinity_term(term);
    for (const Part preferred : affinity[side][kPreferredTerms].items()) {
      check_weight(preferred["weight"]);
      check_affinity_term(preferred["podAffinityTerm"]);
    }
  }
}

void check_spread_constraint(const Part& constraint, std::span<const Json> later) {
  constraint["maxSkew"].positive();
  const Part key = constraint["topologyKey"];
  const Part action = constraint["whenUnsatisfiable"];
  key.require("can not be empty");
  action.one_of({"DoNotSchedule", "ScheduleAnyway"});
  const auto repeats = [&](const Json& other) {
    return other["topologyKey"] == key.json() && other["whenUnsatisfiable"] == action.json();
  };
  if (std::ranges::any_of(later, repeats))
    constraint["{topologyKey, whenUnsatisfiable}"].duplicate(fmt::format("{{{}, {}}}", key.str(), action.str()));
  if (const Part domains = constraint["minDomains"]; domains.present()) {
    domains.positive();
    if (action.str() != "DoNotSchedule")
      domains.invalid("can only use minDomains if whenUnsatisfiable=DoNotSchedule, not " + action.str());
  }
  constraint["nodeAffinityPolicy"].one_of_if_present({"Honor", "Ignore"});
  constraint["nodeTaintsPolicy"].one_of_if_present({"Honor", "Ignore"});
  check_label_keys(constraint);
  check_label_selector(constraint["labelSelector"]);
}

void check_scheduling_gates(const Part& gates) {
  const Json names = [&] {
    Json list;
    for (const Json& gate : gates.json().items()) list.push(gate["name"]);
    return list;
  }();
  const Part by_name = gates.holding(names);
  for (const Part name : by_name.items()) name.must_be(formats::qualified_name);
  by_name.unique();
}

}  // namespace

void check_toleration(const Part& toleration) {
  const Part op = toleration["operator"];
  const Part effect = toleration["effect"];
  const std::string& value = toleration["value"].str();
  toleration["key"].must_be_if_set(formats::qualified_name);
  if (toleration["key"].empty() && op.str() != "Exists") {
    op.invalid(op.str(), R"(operator must be Exists when `key` is empty, which means "match all values and all keys")");
  }
  if (toleration.has("tolerationSeconds") && effect.str() != "NoExecute") {
    effect.invalid(effect.str(), "effect must be 'NoExecute' when `tolerationSeconds` is set");
  }
  if (op.str() == "Exists") {
    if (!value.empty()) op.invalid(value, "value must be empty when `operator` is 'Exists'");
  } else if (op.empty() || op.one_of({"Equal", "Exists"})) {
    op.must_be(formats::label_value, value);
  }
  if (!effect.empty()) check_taint_effect(effect);
}

void check_taint_effect(const Part& effect) { effect.require_one_of({"NoSchedule", "PreferNoSchedule", "NoExecute"}); }

void check_placement(const Part& spec) {
  check_labels(spec["nodeSelector"]);
  check_affinity(spec["affinity"]);
  check_scheduling_gates(spec["schedulingGates"]);
  const Part constraints = spec["topologySpreadConstraints"];
  for (std::size_t index = 0; index < constraints.size(); ++index) {
    check_spread_constraint(constraints.item(index), constraints.json().items().subspan(index + 1));
  }
  for (const Part toleration : spec["tolerations"].items()) check_toleration(toleration);
}

}  // namespace fauxlet::fakes::apiserver
