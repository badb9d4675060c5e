#include "fakes/kubelet/pods/pod_status.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <iterator>
#include <utility>
#include <vector>

#include "fakes/kubelet/pods/container_status.hpp"
#include "fakes/kubelet/pods/pod_phase.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

constexpr std::array<std::string_view, 5> kOwnConditions{"PodReadyToStartContainers", "Initialized", "Ready",
                                                         "ContainersReady", "PodScheduled"};

struct Finding {
  bool holds = true;
  std::string reason;
  std::string message;
};

void copy_members(const Json& from, Json& to, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (from.has(key)) {
      to.set(key, from[key]);
    } else {
      to.erase(key);
    }
  }
}

void copy_phase(const Json& from, Json& to) { copy_members(from, to, {"phase", "reason", "message"}); }

Finding initialisation(const StatusFacts& facts, const Json& status) {
  if (status["phase"] == "Succeeded") return {true, "PodCompleted", ""};
  const auto has_run = [&](const Json& container) { return facts.seen.instance(container) != nullptr; };
  if (std::ranges::any_of(facts.pod.containers(), has_run)) return {};

  std::vector<std::string> incomplete;
  for (const Json& step : facts.pod.init_containers()) {
    const std::string& name = step["name"].str();
    const Json& reported = status["initContainerStatuses"].item_with("name", name);
    if (!reported[kube::is_sidecar(step) ? "started" : "ready"].boolean()) incomplete.push_back(name);
  }
  if (incomplete.empty()) return {};
  return {false, "ContainersNotInitialized",
          fmt::format("containers with incomplete status: [{}]", join(incomplete, " "))};
}

Finding containers_ready(const StatusFacts& facts, const Json& phase) {
  if (phase == "Succeeded") return {false, "PodCompleted", ""};
  if (phase == "Failed") return {false, "PodFailed", ""};

  std::vector<std::string> unready;
  for (const Json& step : facts.pod.init_containers()) {
    if (kube::is_sidecar(step) && !facts.seen.is_ready(step)) unready.push_back(step["name"].str());
  }
  for (const Json& container : facts.pod.containers()) {
    if (!facts.seen.is_ready(container)) unready.push_back(container["name"].str());
  }
  if (unready.empty()) return {};
  return {false, "ContainersNotReady", fmt::format("containers with unready status: [{}]", join(unready, " "))};
}

Finding gates_open(const kube::Pod& pod) {
  std::vector<std::string> closed;
  for (const Json& gate : pod.spec()["readinessGates"].items()) {
    const std::string& type = gate["conditionType"].str();
    const Json& condition = pod.condition(type);
    if (condition.is_null()) {
      closed.push_back(fmt::format("corresponding condition of pod readiness gate {} does not exist.", quote(type)));
    } else if (condition["status"] != "True") {
      closed.push_back(fmt::format("the status of pod readiness gate {} is not \"True\", but {}", quote(type),
                                   condition["status"].str()));
    }
  }
  if (closed.empty()) return {};
  return {false, "ReadinessGatesNotReady", join(closed, ", ")};
}

Json conditions_of(const StatusFacts& facts, const Json& status) {
  const Json now = format_time(facts.now);
  Json conditions;
  const auto add = [&](std::string_view type, const Finding& finding) {
    const Json value = finding.holds ? "True" : "False";
    const Json& before = facts.previous["conditions"].item_with("type", type);
    const bool lasts = before["status"] == value && before.has("lastTransitionTime");
    Json condition = Json::map({{"type", type},
                                {"status", value},
                                {"lastTransitionTime", lasts ? before["lastTransitionTime"] : now},
                                {"observedGeneration", facts.pod.generation()}});
    if (!finding.reason.empty()) condition.set("reason", finding.reason);
    if (!finding.message.empty()) condition.set("message", finding.message);
    conditions.push(std::move(condition));
  };

  if (facts.stopped && facts.verdict && facts.verdict->reason == kPreempting) {
    add("DisruptionTarget",
        {true, "TerminationByKubelet", "Pod was preempted by Kubelet to accommodate a critical pod."});
  }
  const Finding containers = containers_ready(facts, status["phase"]);
  add("PodReadyToStartContainers", {facts.seen.sandbox() != nullptr, "", ""});
  add("Initialized", initialisation(facts, status));
  add("Ready", containers.holds ? gates_open(facts.pod) : containers);
  add("ContainersReady", containers);
  add("PodScheduled", {});
  return conditions;
}

// Unless it is overdue, a pod whose containers all exit cleanly has succeeded, so its verdict waits for them.
bool verdict_stands(const StatusFacts& facts) {
  if (!facts.verdict || facts.verdict->reason == kDeadlineExceeded) return facts.verdict.has_value();
  return facts.stopped && pod_phase(facts.pod, facts.seen, true) != "Succeeded";
}

void set_phase(const StatusFacts& facts, Json& status) {
  if (facts.pod.finished()) {
    copy_phase(facts.pod.status(), status);
  } else if (verdict_stands(facts)) {
    status.set("phase", "Failed").set("reason", facts.verdict->reason).set("message", facts.verdict->message);
  } else if (is_terminal(facts.previous["phase"].str())) {
    copy_phase(facts.previous, status);
  } else {
    status.set("phase", pod_phase(facts.pod, facts.seen, facts.stopped));
    if (status["phase"] == facts.pod.phase()) copy_phase(facts.pod.status(), status);
  }
}

void set_address(Json& status, std::string_view key, std::string_view list_key, const std::string& ip) {
  if (!ip.empty()) status.set(key, ip).set(list_key, Json::list({Json::map({{"ip", ip}})}));
}

const std::string& pod_ip(const StatusFacts& facts) {
  if (facts.pod.host_network()) return facts.host_ip;
  return facts.seen.sandbox() != nullptr ? facts.seen.sandbox()->ip : facts.previous["podIP"].str();
}

Json first_status(const kube::Pod& pod, const Json& previous, Time now) {
  return Json::map({{"observedGeneration", pod.generation()},
                    {"startTime", previous.has("startTime") ? previous["startTime"] : Json(format_time(now))}});
}

}  // namespace

Json pod_status(const StatusFacts& facts) {
  Json status = first_status(facts.pod, facts.previous, facts.now);
  set_phase(facts, status);
  set_address(status, "hostIP", "hostIPs", facts.host_ip);
  set_address(status, "podIP", "podIPs", pod_ip(facts));
  set_container_statuses(facts.pod, facts.seen, status);
  status.set("conditions", conditions_of(facts, status));
  if (!facts.stopped) return status;

  // After the conditions, which go on saying what a pod that never got going was waiting for.
  if (status["phase"] == "Pending") status.set("phase", "Failed");
  close_container_statuses(facts.pod, status);
  return status;
}

Json rejected_status(const kube::Pod& pod, const PodRejection& verdict, Time now) {
  Json status = first_status(pod, pod.status(), now);
  status.set("phase", "Failed").set("reason", verdict.reason).set("message", verdict.message);
  return status;
}

Json merge_pod_status(const Json& stored, const Json& own, bool stopped) {
  Json status = own;
  copy_members(
      stored, status,
      {"qosClass", "resourceClaimStatuses", "extendedResourceClaimStatus", "nodeAllocatableResourceClaimStatuses"});
  if (is_terminal(stored["phase"].str()) || (is_terminal(own["phase"].str()) && !stopped)) copy_phase(stored, status);

  std::vector<Json> conditions;
  for (const Json& condition : stored["conditions"].items()) {
    const std::string& type = condition["type"].str();
    const bool owned = std::ranges::find(kOwnConditions, type) != kOwnConditions.end();
    if (!owned && own["conditions"].item_with("type", type).is_null()) conditions.push_back(condition);
  }
  if (conditions.empty()) return status;
  std::ranges::copy(own["conditions"].items(), std::back_inserter(conditions));
  return status.set("conditions", std::move(conditions));
}

}  // namespace fauxlet::fakes::kubelet
