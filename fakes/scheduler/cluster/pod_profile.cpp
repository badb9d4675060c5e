#include "fakes/scheduler/cluster/pod_profile.hpp"
#include "src/kube/volumes.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

namespace fauxlet::fakes::scheduler {

namespace {

constexpr Load kPresumedContainerLoad{.cpu = 100, .memory = 200.0 * 1024 * 1024};

Load presumed_for_unstated(const kube::Pod& pod) {
  const Json& of_pod = pod.spec()["resources"]["requests"];
  Load presumed;
  for (const Json& container : pod.containers()) {
    const Json& own = container["resources"]["requests"];
    if (!own.has("cpu") && !of_pod.has("cpu")) presumed.cpu += kPresumedContainerLoad.cpu;
    if (!own.has("memory") && !of_pod.has("memory")) presumed.memory += kPresumedContainerLoad.memory;
  }
  return presumed;
}

void read_terms(std::vector<AffinityTerm>& terms, const kube::Pod& pod, bool anti) {
  using Kind = AffinityTerm::Kind;
  const Json& affinity = pod.spec()["affinity"][anti ? "podAntiAffinity" : "podAffinity"];
  for (const Json& term : affinity["requiredDuringSchedulingIgnoredDuringExecution"].items()) {
    // A pod that requires neighbours also attracts them, with the least weight.
    terms.push_back(
        {anti ? Kind::Forbidden : Kind::Required, PodMatcher(term, pod), term["topologyKey"].str(), anti ? 0 : 1});
  }
  for (const Json& weighted : affinity["preferredDuringSchedulingIgnoredDuringExecution"].items()) {
    const Json& term = weighted["podAffinityTerm"];
    const std::int64_t weight = weighted["weight"].integer();
    terms.push_back({Kind::Preferred, PodMatcher(term, pod), term["topologyKey"].str(), anti ? -weight : weight});
  }
}

}  // namespace

Load Load::of(const kube::ResourceList& amounts) {
  Load load;
  if (const auto cpu = amounts.find("cpu"); cpu != amounts.end()) {
    load.cpu = static_cast<double>(cpu->second.milli_value());
  }
  if (const auto memory = amounts.find("memory"); memory != amounts.end()) {
    load.memory = static_cast<double>(memory->second.value());
  }
  return load;
}

kube::ResourceList claimed_amounts(const Json& status) {
  kube::ResourceList amounts = kube::to_resource_list(status["resources"]);
  for (const Json& mapped : status["mapping"].items())
    amounts[mapped["name"].str()] += kube::Quantity::of(mapped["quantity"]);
  for (const Json& overhead : status["overhead"].items()) {
    kube::Quantity& amount = amounts[overhead["name"].str()];
    amount += kube::Quantity::of(overhead["perPod"]);
    for (std::size_t each = 0; each < status["containers"].size(); ++each)
      amount += kube::Quantity::of(overhead["perContainer"]);
  }
  return amounts;
}

PodProfile::PodProfile(const kube::Pod& described)
    : PodProfile(described, described.node_name().empty() ? Json() : described.status()[kNodeAllocatableStatuses]) {}

PodProfile::PodProfile(kube::Pod described, Json node_allocatable_claims)
    : pod(std::move(described)),
      claimed(std::move(node_allocatable_claims)),
      priority(pod.spec()["priority"].integer()),
      host_ports(pod.host_ports()),
      volume_claims(kube::volume_claims_of(pod)) {
  kube::ResourceList requests = pod.requests();
  for (const Json& status : claimed.items()) {
    for (const auto& [name, amount] : claimed_amounts(status)) {
      // What the pod states as a whole covers its claims too.
      if (!pod.spec()["resources"]["requests"].has(name)) requests[name] += amount;
    }
  }
  for (const auto& [name, amount] : requests) {
    if (!amount.is_zero()) needs.push_back({name, amount, "Insufficient " + name});
  }
  load = Load::of(requests);
  presumed_load = load + presumed_for_unstated(pod);
  read_terms(terms, pod, /*anti=*/false);
  read_terms(terms, pod, /*anti=*/true);
}

bool PodProfile::still_describes(const kube::Pod& later) const {
  constexpr std::array<std::string_view, 3> kSizing{"containers", "initContainers", "resources"};
  const auto unchanged = [&](std::string_view field) { return pod.spec()[field] == later.spec()[field]; };
  return pod.labels() == later.labels() && pod.deleting() == later.deleting() &&
         claimed == later.status()[kNodeAllocatableStatuses] &&
         (pod.spec().shares(later.spec()) || std::ranges::all_of(kSizing, unchanged));
}

}  // namespace fauxlet::fakes::scheduler
