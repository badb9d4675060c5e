#include "fakes/kubelet/node/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

constexpr std::int64_t kCriticalPriority = 2'000'000'000;

constexpr std::array<std::string_view, 12> kSafeSysctls{
    "kernel.shm_rmid_forced",           "net.ipv4.ip_local_port_range",
    "net.ipv4.ip_local_reserved_ports", "net.ipv4.ip_unprivileged_port_start",
    "net.ipv4.ping_group_range",        "net.ipv4.tcp_fin_timeout",
    "net.ipv4.tcp_keepalive_intvl",     "net.ipv4.tcp_keepalive_probes",
    "net.ipv4.tcp_keepalive_time",      "net.ipv4.tcp_rmem",
    "net.ipv4.tcp_syncookies",          "net.ipv4.tcp_wmem"};

std::int64_t priority_of(const kube::Pod& pod) { return pod.spec()["priority"].integer(); }

int service_rank(const kube::Pod& pod) {
  const Json& qos = pod.status()["qosClass"];
  if (qos == "Guaranteed") return 2;
  return qos == "Burstable" ? 1 : 0;
}

std::int64_t amount_of(const kube::ResourceList& list, std::string_view resource) {
  const auto found = list.find(resource);
  if (found == list.end()) return 0;
  return resource == "cpu" ? found->second.milli_value() : found->second.value();
}

PodRejection out_of(std::string_view resource, std::int64_t requested, std::int64_t used, std::int64_t capacity) {
  return {fmt::format("OutOf{}", resource),
          fmt::format("Node didn't have enough resource: {}, requested: {}, used: {}, capacity: {}", resource,
                      requested, used, capacity)};
}

PodRejection failed_predicate(std::string_view name, std::string_view why) {
  return {std::string(name), fmt::format("Predicate {} failed: {}", name, why)};
}

std::vector<std::string> resources_in_checking_order(const kube::ResourceList& requests) {
  std::vector<std::string> names{"cpu", "memory", "ephemeral-storage"};
  for (const auto& [name, amount] : requests) {
    if (std::ranges::find(names, name) == names.end()) names.push_back(name);
  }
  return names;
}

bool has_port_conflict(const kube::Pod& pod, const std::vector<kube::Pod>& residents) {
  for (const kube::HostPort& wanted : pod.host_ports()) {
    for (const kube::Pod& resident : residents) {
      const auto clashes = [&](const kube::HostPort& held) { return wanted.conflicts_with(held); };
      if (std::ranges::any_of(resident.host_ports(), clashes)) return true;
    }
  }
  return false;
}

}  // namespace

std::optional<PodRejection> check_platform(const kube::Pod& pod) {
  for (const Json& sysctl : pod.spec()["securityContext"]["sysctls"].items()) {
    const std::string name = replace_all(sysctl["name"].str(), "/", ".");
    if (std::ranges::find(kSafeSysctls, name) != kSafeSysctls.end()) continue;
    return PodRejection{"SysctlForbidden", fmt::format("forbidden sysctl: {} not allowlisted", quote(name))};
  }
  const Json& label = pod.labels()["kubernetes.io/os"];
  if (!label.is_null() && label != "linux") {
    return PodRejection{"PodOSSelectorNodeLabelDoesNotMatch",
                        "Failed to admit pod as the `kubernetes.io/os` label doesn't match node label"};
  }
  if (pod.spec().has("os") && pod.spec()["os"]["name"] != "linux") {
    return PodRejection{"PodOSNotSupported", "Failed to admit pod as the OS field doesn't match node OS"};
  }
  return std::nullopt;
}

std::optional<PodRejection> check_resources(const kube::Pod& pod, const Room& room) {
  const auto residents = static_cast<std::int64_t>(room.residents.size());
  const std::int64_t places = amount_of(room.allocatable, "pods");
  if (residents >= places) return out_of("pods", 1, residents, places);

  const kube::ResourceList requests = pod.requests();
  if (requests.empty()) return std::nullopt;
  kube::ResourceList in_use;
  for (const kube::Pod& resident : room.residents) {
    for (const auto& [name, amount] : resident.requests()) in_use[name] += amount;
  }
  for (const std::string& name : resources_in_checking_order(requests)) {
    const bool extended = kube::is_extended_resource(name) || name.starts_with(kube::kDeviceClassResourcePrefix);
    if (extended && !room.allocatable.contains(name)) continue;
    const bool by_claim = !pod.extended_resource_claim()["requestMappings"].item_with("resourceName", name).is_null();
    if (extended && by_claim && amount_of(room.allocatable, name) == 0) continue;
    const std::int64_t requested = amount_of(requests, name);
    const std::int64_t used = amount_of(in_use, name);
    const std::int64_t capacity = amount_of(room.allocatable, name);
    if (requested > 0 && requested > capacity - used) return out_of(name, requested, used, capacity);
  }
  return std::nullopt;
}

std::optional<PodRejection> check_placement(const kube::Pod& pod, const Room& room) {
  if (!room.node.suits_pod_spec(pod.spec())) {
    return failed_predicate("NodeAffinity", "node(s) didn't match Pod's node affinity/selector");
  }
  if (has_port_conflict(pod, room.residents)) {
    return failed_predicate("NodePorts", "node(s) didn't have free ports for the requested pod ports");
  }
  for (const Json& taint : room.node.taints()) {
    if (taint["effect"] != "NoExecute" || kube::any_tolerates(pod.tolerations(), taint)) continue;
    return failed_predicate("TaintToleration", "node(s) had taints that the pod didn't tolerate");
  }
  return std::nullopt;
}

bool is_critical(const kube::Pod& pod) { return priority_of(pod) >= kCriticalPriority; }

std::vector<kube::Pod> choose_victims(const kube::Pod& pod, const Room& room) {
  Room emptied{room.node, room.allocatable, {}};
  std::vector<kube::Pod> candidates;
  for (const kube::Pod& resident : room.residents) {
    (priority_of(resident) < priority_of(pod) ? candidates : emptied.residents).push_back(resident);
  }
  if (check_resources(pod, emptied)) return {};

  // Take all off, then put back each that still leaves room, the most deserving first.
  std::ranges::stable_sort(candidates, std::greater(), service_rank);
  std::vector<kube::Pod> victims;
  for (const kube::Pod& candidate : candidates) {
    emptied.residents.push_back(candidate);
    if (!check_resources(pod, emptied)) continue;
    emptied.residents.pop_back();
    victims.push_back(candidate);
  }
  return victims;
}

}  // namespace fauxlet::fakes::kubelet
