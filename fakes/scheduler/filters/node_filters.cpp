#include "fakes/scheduler/filters/node_filters.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "fauxlet/kube/node.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

std::optional<std::set<std::string>> nodes_named_by_term(const Json& term) {
  std::optional<std::set<std::string>> names;
  for (const Json& field : term["matchFields"].items()) {
    if (field["key"] != "metadata.name" || field["operator"] != "In") continue;
    std::set<std::string> common;
    for (const Json& name : field["values"].items()) {
      if (!names || names->contains(name.str())) common.insert(name.str());
    }
    names = std::move(common);
  }
  return names;
}

bool tolerates_cordon(const kube::Pod& pod) {
  const Json taint = Json::map({{"key", "node.kubernetes.io/unschedulable"}, {"effect", "NoSchedule"}});
  return kube::any_tolerates(pod.tolerations(), taint);
}

kube::Quantity amount_in(const kube::ResourceList& amounts, const std::string& name) {
  const auto found = amounts.find(name);
  return found == amounts.end() ? kube::Quantity() : found->second;
}

}  // namespace

Json node_rules_of(const kube::Pod& pod) {
  Json rules;
  if (const Json& labels = pod.spec()["nodeSelector"]; !labels.empty()) rules.set("nodeSelector", labels);
  const Json::Path path = {"affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution"};
  if (const Json& required = pod.spec().at(path); !required.is_null()) rules.set_at(path, required);
  return rules;
}

std::optional<std::set<std::string>> nodes_named_by(const Json& selector) {
  if (selector["nodeSelectorTerms"].empty()) return std::nullopt;
  std::set<std::string> names;
  for (const Json& term : selector["nodeSelectorTerms"].items()) {
    std::optional<std::set<std::string>> named = nodes_named_by_term(term);
    if (!named) return std::nullopt;
    names.merge(*named);
  }
  return names;
}

std::optional<Rejection> check_node_rules(const PodProfile& pod, const Json& node_rules, const NodeState& node) {
  if (node.cordoned && !tolerates_cordon(pod.pod))
    return Rejection{Obstacle::NodeRules, {"node(s) were unschedulable"}};
  if (node.tainted && !node.node.barring_taint(pod.pod.tolerations()).is_null()) {
    return Rejection{Obstacle::NodeRules, {"node(s) had untolerated taint(s)"}};
  }
  if (!node_rules.is_null() && !node.node.suits_pod_spec(node_rules)) {
    return Rejection{Obstacle::NodeRules, {"node(s) didn't match Pod's node affinity/selector"}};
  }
  return std::nullopt;
}

std::optional<Rejection> check_host_ports(const PodProfile& pod, const NodeState& node) {
  for (const kube::HostPort& wanted : pod.host_ports) {
    const auto conflicts = [&](const kube::HostPort& held) { return wanted.conflicts_with(held); };
    const auto holds = [&](const PodProfile* other) { return std::ranges::any_of(other->host_ports, conflicts); };
    if (std::ranges::any_of(node.pods, holds)) {
      return Rejection{Obstacle::HostPorts, {"node(s) didn't have free ports for the requested pod ports"}, true};
    }
  }
  return std::nullopt;
}

std::optional<Rejection> check_resources(const PodProfile& pod, const ClassByResource& classes, const NodeState& node) {
  Rejection rejection{.obstacle = Obstacle::Resources, .eviction_helps = true};
  if (std::ssize(node.pods) >= node.max_pods) rejection.reasons.emplace_back("Too many pods");
  for (const ResourceNeed& need : pod.needs) {
    if (classes.contains(need.name) && !node.allocatable.contains(need.name)) continue;
    const kube::Quantity allocatable = amount_in(node.allocatable, need.name);
    if (need.amount > allocatable - amount_in(node.requested, need.name)) rejection.reasons.emplace_back(need.shortage);
    if (need.amount > allocatable) rejection.eviction_helps = false;
  }
  if (rejection.reasons.empty()) return std::nullopt;
  return rejection;
}

}  // namespace fauxlet::fakes::scheduler
