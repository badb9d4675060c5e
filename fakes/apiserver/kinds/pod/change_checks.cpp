#include <fmt/format.h>

#include <algorithm>

#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

// Kubernetes looks no further if this is false.
bool check_deadline_change(const Part& deadline, const Json& old) {
  if (!deadline.present()) {
    if (!old.is_null()) deadline.invalid("must not update from a positive integer to nil value");
    return true;
  }
  const std::size_t before = deadline.fault_count();
  deadline.between(0, INT32_MAX);
  if (deadline.fault_count() == before && deadline.integer() > old.integer(INT32_MAX))
    deadline.invalid("must be less than or equal to previous value");
  return deadline.fault_count() == before;
}

void check_tolerations_change(const Part& tolerations, const Json& old) {
  const auto timeless = [](Json toleration) {
    toleration.erase("tolerationSeconds");
    return toleration;
  };
  const auto is_kept = [&](const Json& before) {
    return std::ranges::any_of(tolerations.json().items(),
                               [&](const Json& now) { return timeless(now) == timeless(before); });
  };
  if (!std::ranges::all_of(old.items(), is_kept))
    tolerations.forbidden("existing toleration can not be modified except its tolerationSeconds");
}

void check_gates_change(const Part& gates, const Json& old) {
  for (const Part gate : gates.items()) {
    if (old.contains(gate.json())) continue;
    gate["name"].forbidden(
        fmt::format("only deletion is allowed, but found new scheduling gate '{}'", gate["name"].str()));
  }
}

bool extends(const Json& list, const Json& start) {
  return list.size() >= start.size() && std::ranges::equal(list.items().first(start.size()), start.items());
}

// While a pod is gated, its choice of nodes may be narrowed.
void check_narrowing(const Part& spec, const Json& old) {
  const Part selector = spec["nodeSelector"];
  const auto is_kept = [&](const Json::Member& before) { return selector.json()[before.key] == before.value; };
  if (!std::ranges::all_of(old["nodeSelector"].members(), is_kept)) {
    selector.invalid("only additions to spec.nodeSelector are allowed (no mutations or deletions)");
  }

  constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
  const Json& old_terms = old["affinity"]["nodeAffinity"][kRequired]["nodeSelectorTerms"];
  const Part terms = spec["affinity"]["nodeAffinity"][kRequired]["nodeSelectorTerms"];
  if (old_terms.empty()) return;
  if (terms.size() != old_terms.size())
    return terms.invalid("no additions/deletions to non-empty NodeSelectorTerms list are allowed");
  for (std::size_t index = 0; index < terms.size(); ++index) {
    const Json& term = terms.json().item(index);
    const Json& before = old_terms.item(index);
    if (before.empty() ? term.empty()
                       : extends(term["matchExpressions"], before["matchExpressions"]) &&
                             extends(term["matchFields"], before["matchFields"]))
      continue;
    terms.item(index).invalid("only additions are allowed (no mutations or deletions)");
  }
}

Json fixed_part(Json spec, bool gated) {
  erase_members(spec, {"activeDeadlineSeconds", "tolerations", "schedulingGates"});
  for (const std::string_view list : {"containers", "initContainers"}) {
    edit_each(spec, list, [](Json& container) { container.erase("image"); });
  }
  if (gated) {
    spec.erase("nodeSelector");
    spec.erase_at({"affinity", "nodeAffinity"});
    if (spec["affinity"].empty()) spec.erase("affinity");
  }
  return spec;
}

std::vector<std::string> changed_members(const Json& now, const Json& before) {
  std::vector<std::string> names;
  for (const auto& [name, value] : now.members()) {
    if (value != before[name]) names.push_back("spec." + name);
  }
  for (const auto& member : before.members()) {
    if (!now.has(member.key)) names.push_back("spec." + member.key);
  }
  return names;
}

}  // namespace

void check_pod_spec_change(const Part& spec, const Json& old) {
  for (const std::string_view list : {"containers", "initContainers"}) {
    if (spec[list].size() != old[list].size())
      return spec[list].forbidden("pod updates may not add or remove containers");
  }
  if (!check_deadline_change(spec["activeDeadlineSeconds"], old["activeDeadlineSeconds"])) return;
  check_tolerations_change(spec["tolerations"], old["tolerations"]);
  check_gates_change(spec["schedulingGates"], old["schedulingGates"]);
  const bool gated = !old["schedulingGates"].empty();
  if (gated) check_narrowing(spec, old);

  const std::vector<std::string> changed = changed_members(fixed_part(spec.json(), gated), fixed_part(old, gated));
  if (changed.empty()) return;
  spec.forbidden(
      "pod updates may not change fields other than `spec.containers[*].image`,`spec.initContainers[*].image`,"
      "`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing "
      "tolerations),`spec.terminationGracePeriodSeconds` "
      "(allow it to be set to 1 if it was previously negative)\nchanged: " +
      join(changed, ", "));
}

}  // namespace fauxlet::fakes::apiserver
