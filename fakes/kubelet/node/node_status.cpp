#include "fakes/kubelet/node/node_status.hpp"

#include <fmt/format.h>

#include <array>
#include <string_view>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

struct HealthyCondition {
  std::string_view type;
  std::string_view status;
  std::string_view reason;
  std::string_view message;
};

constexpr std::array<HealthyCondition, 4> kHealthyConditions{{
    {"MemoryPressure", "False", "KubeletHasSufficientMemory", "kubelet has sufficient memory available"},
    {"DiskPressure", "False", "KubeletHasNoDiskPressure", "kubelet has no disk pressure"},
    {"PIDPressure", "False", "KubeletHasSufficientPID", "kubelet has sufficient PID available"},
    {"Ready", "True", "KubeletReady", "kubelet is posting ready status"},
}};

void set_resources(const NodeFacts& facts, Json& status) {
  Json capacity = status["capacity"];
  capacity.set("cpu", kube::Quantity(facts.spec.cpu_count()).str());
  capacity.set("memory", kube::Quantity::of(facts.spec.memory).str());
  capacity.set("pods", kube::Quantity(facts.spec.max_pods).str());
  capacity.set("ephemeral-storage", "100Gi");
  capacity.set("hugepages-1Gi", "0");
  capacity.set("hugepages-2Mi", "0");
  Json allocatable = capacity;
  for (const auto& [resource, count] : facts.devices) {
    capacity.set(resource, kube::Quantity(count.all).str());
    allocatable.set(resource, kube::Quantity(count.healthy).str());
  }
  status.set("capacity", std::move(capacity));
  status.set("allocatable", std::move(allocatable));
}

void set_healthy_conditions(Json& status, Time now) {
  for (const HealthyCondition& healthy : kHealthyConditions) {
    const Json& stored = status["conditions"].item_with("type", healthy.type);
    if (stored["status"] == healthy.status && stored["reason"] == healthy.reason) continue;
    kube::set_condition(status,
                        Json::map({{"type", healthy.type},
                                   {"status", healthy.status},
                                   {"reason", healthy.reason},
                                   {"message", healthy.message},
                                   {"lastHeartbeatTime", format_time(now)}}),
                        now);
  }
}

Json node_info(const NodeFacts& facts) {
  const std::string machine_id = fmt::format("{:016x}{:016x}", stable_hash(facts.spec.name), facts.spec.number);
  return Json::map({{"architecture", "amd64"},
                    {"bootID", facts.boot_id},
                    {"containerRuntimeVersion", "fauxlet://1.0.0"},
                    {"kernelVersion", facts.kernel},
                    {"kubeProxyVersion", ""},
                    {"kubeletVersion", facts.kubelet_version},
                    {"machineID", machine_id},
                    {"operatingSystem", "linux"},
                    {"osImage", "fauxlet"},
                    {"systemUUID", machine_id}});
}

}  // namespace

Json standard_labels(const std::string& node_name) {
  return Json::map({{"beta.kubernetes.io/arch", "amd64"},
                    {"beta.kubernetes.io/os", "linux"},
                    {"kubernetes.io/arch", "amd64"},
                    {"kubernetes.io/hostname", node_name},
                    {"kubernetes.io/os", "linux"}});
}

Json node_status(const NodeFacts& facts, const Json& stored, Time now) {
  Json status = stored;
  set_resources(facts, status);
  set_healthy_conditions(status, now);
  if (facts.volumes_in_use.empty()) {
    status.erase("volumesInUse");
  } else {
    status.set("volumesInUse", Json::list_from(facts.volumes_in_use));
  }
  status.set("nodeInfo", node_info(facts));
  status.set("addresses", Json::list({Json::map({{"type", "InternalIP"}, {"address", facts.address}}),
                                      Json::map({{"type", "Hostname"}, {"address", facts.spec.name}})}));
  status.set_at({"daemonEndpoints", "kubeletEndpoint", "Port"}, 10250);
  return status;
}

}  // namespace fauxlet::fakes::kubelet
