#include "src/controllers/lvm/status.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>

namespace fauxlet::controllers::lvm {
namespace {

std::int64_t pods_wanted(const kube::Object& set) { return set.status()["desiredNumberScheduled"].integer(); }

std::optional<Readiness> pods_refused(const kube::Object& set, const std::vector<kube::Object>& refusals) {
  if (set.status()["currentNumberScheduled"].integer() >= pods_wanted(set)) return std::nullopt;
  const auto age = [](const Json& event) {
    return std::tie(event["lastTimestamp"].str(), event["firstTimestamp"].str());
  };
  Json latest;
  for (const kube::Object& event : refusals) {
    if (event.json()["involvedObject"]["uid"] == set.uid() && age(event.json()) >= age(latest)) latest = event.json();
  }
  if (latest.is_null()) return std::nullopt;
  return Readiness{"PodsRefused", fmt::format("DaemonSet {}: {}", set.name(), latest["message"].str())};
}

std::optional<Readiness> pods_unready(const kube::Object& set) {
  const Json& status = set.status();
  if (set.deleting() || status["observedGeneration"].integer() < set.generation() ||
      status["updatedNumberScheduled"].integer() < pods_wanted(set)) {
    return Readiness{"PodsNotReady", fmt::format("DaemonSet {} is rolling out", set.name())};
  }
  if (pods_wanted(set) == 0)
    return Readiness{"NoNodes", "no node is both selected by a device class and free of untolerated taints"};
  const std::int64_t ready = status["numberReady"].integer();
  if (ready >= pods_wanted(set)) return std::nullopt;
  return Readiness{"PodsNotReady",
                   fmt::format("DaemonSet {} has {} of {} pods ready", set.name(), ready, pods_wanted(set))};
}

std::optional<Readiness> group_failed(const Json& device_class) {
  for (const Json& node : device_class["nodeStatus"].items()) {
    if (node["status"] == "Ready") continue;
    return Readiness{"VolumeGroupNotReady", fmt::format("volume group {} is {} on node {}", device_class["name"].str(),
                                                        node["status"].str(), node["node"].str())};
  }
  return std::nullopt;
}

}  // namespace

Json gather_classes(const LvmCluster& cluster, const std::vector<NodeReport>& reports) {
  Json classes = Json::list();
  for (const Json& device_class : cluster.device_classes()) {
    Json nodes = Json::list();
    for (const auto& [node, groups] : reports) {
      const Json& group = groups.item_with("name", device_class["name"].str());
      if (group.is_null() || !node || !node.matches_selector(device_class["nodeSelector"])) continue;
      Json entry = Json::map({{"node", node.name()}, {"status", group["status"]}});
      if (group.has("devices")) entry.set("devices", group["devices"]);
      nodes.push(std::move(entry));
    }
    classes.push(Json::map({{"name", device_class["name"]}, {"nodeStatus", nodes}}));
  }
  return classes;
}

// Causes come before their effects: a pod is not ready if its node has no volume group.
Readiness judge(const std::vector<kube::Object>& daemon_sets, const std::vector<kube::Object>& refusals,
                const Json& classes) {
  for (const kube::Object& set : daemon_sets) {
    if (auto verdict = pods_refused(set, refusals)) return *verdict;
  }
  for (const Json& device_class : classes.items()) {
    if (auto verdict = group_failed(device_class)) return *verdict;
  }
  for (const kube::Object& set : daemon_sets) {
    if (auto verdict = pods_unready(set)) return *verdict;
  }
  for (const Json& device_class : classes.items()) {
    if (device_class["nodeStatus"].empty())
      return {"NoDisks", fmt::format("no node has a disk for device class {}", device_class["name"].str())};
  }
  return {"Ready", "all pods and volume groups are ready"};
}

Json status_of(const LvmCluster& cluster, const Readiness& verdict, const Json& classes, Time now) {
  const bool ready = verdict.reason == "Ready";
  Json status = cluster.status();
  status.set("ready", ready).set("deviceClassStatuses", classes);
  kube::set_condition(status,
                      Json::map({{"message", verdict.message},
                                 {"observedGeneration", cluster.generation()},
                                 {"reason", verdict.reason},
                                 {"status", ready ? "True" : "False"},
                                 {"type", "Ready"}}),
                      now);
  return status;
}

}  // namespace fauxlet::controllers::lvm
