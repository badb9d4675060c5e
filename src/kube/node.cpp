#include "fauxlet/kube/node.hpp"

#include <algorithm>

#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::kube {
namespace {

constinit const Json kNoTaint;

bool all_hold(const Json& expressions, const Json& values) {
  return std::ranges::all_of(expressions.items(), [&](const Json& expression) {
    const Result<Requirement> requirement = Requirement::from_json(expression);
    return requirement && requirement->matches(values);
  });
}

}  // namespace

bool Node::matches_term(const Json& term) const {
  const Json& expressions = term["matchExpressions"];
  const Json& fields = term["matchFields"];
  if (fields.empty()) return !expressions.empty() && all_hold(expressions, labels());
  return all_hold(expressions, labels()) && all_hold(fields, Json::map({{"metadata.name", metadata()["name"]}}));
}

bool Node::matches_selector(const Json& selector) const {
  return selector.is_null() || std::ranges::any_of(selector["nodeSelectorTerms"].items(),
                                                   [this](const Json& term) { return matches_term(term); });
}

bool Node::suits_pod_spec(const Json& pod_spec) const {
  return has_labels(labels(), pod_spec["nodeSelector"]) &&
         matches_selector(pod_spec.at({"affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution"}));
}

const Json& Node::barring_taint(const Json& tolerations) const {
  for (const Json& taint : taints()) {
    const bool hard = taint["effect"] == "NoSchedule" || taint["effect"] == "NoExecute";
    if (hard && !any_tolerates(tolerations, taint)) return taint;
  }
  return kNoTaint;
}

bool tolerates(const Json& toleration, const Json& taint) {
  if (!toleration["effect"].empty() && toleration["effect"] != taint["effect"]) return false;
  if (!toleration["key"].empty() && toleration["key"] != taint["key"]) return false;
  const std::string& op = toleration["operator"].str();
  return op == "Exists" || ((op.empty() || op == "Equal") && toleration["value"].str() == taint["value"].str());
}

bool any_tolerates(const Json& tolerations, const Json& taint) {
  return std::ranges::any_of(tolerations.items(), [&](const Json& toleration) { return tolerates(toleration, taint); });
}

Json selector_for_node(std::string_view node_name) {
  const Json by_name = Json::map({{"key", "metadata.name"}, {"operator", "In"}, {"values", Json::list({node_name})}});
  return Json::map({{"nodeSelectorTerms", Json::list({Json::map({{"matchFields", Json::list({by_name})}})})}});
}

}  // namespace fauxlet::kube
