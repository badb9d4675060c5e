#include "fakes/kubelet/pods/pod_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string_view>

namespace fauxlet::fakes::kubelet {
namespace {

struct Complaint {
  std::string_view what;
  Json probe;
};

std::optional<Complaint> complaint_about(const Json& container, const Observation& seen) {
  if (container["image"] != seen.instance(container)->image) return Complaint{"definition changed", {}};
  switch (seen.health_of(container).failure) {
    case Health::Failure::Startup:
      return Complaint{"failed startup probe", container["startupProbe"]};
    case Health::Failure::Liveness:
      return Complaint{"failed liveness probe", container["livenessProbe"]};
    case Health::Failure::None:
      break;
  }
  return std::nullopt;
}

/// Returns whether the sidecar is up and stays so.
bool tend_sidecar(const Json& sidecar, const Observation& seen, Plan& plan) {
  if (seen.is_running(sidecar)) {
    const auto complaint = complaint_about(sidecar, seen);
    if (!complaint) return seen.is_started(sidecar);
    plan.stops.push_back(
        {sidecar, fmt::format("Init container {} {}", sidecar["name"].str(), complaint->what), complaint->probe});
  }
  plan.starts.push_back(sidecar);
  return false;
}

/// Returns whether the init container has succeeded in this sandbox.
bool tend_init_container(const kube::Pod& pod, const Json& container, const Observation& seen, Plan& plan) {
  if (seen.is_running(container)) return false;
  if (seen.has_run_in_sandbox(container)) {
    if (seen.instance(container)->exit_code == 0) return true;
    if (pod.restart_policy() == "Never") return false;
  }
  plan.starts.push_back(container);
  return false;
}

/// Returns whether the pod's own containers may run.
bool initialise(const kube::Pod& pod, const Observation& seen, Plan& plan) {
  const auto has_run = [&](const Json& container) { return seen.has_run_in_sandbox(container); };
  const bool initialised = std::ranges::any_of(pod.containers(), has_run);
  const auto steps = pod.init_containers();
  for (auto step = steps.begin(); step != steps.end(); ++step) {
    const bool passed = initialised || std::any_of(step + 1, steps.end(), has_run);
    const bool done = kube::is_sidecar(*step) ? tend_sidecar(*step, seen, plan)
                                              : passed || tend_init_container(pod, *step, seen, plan);
    if (!done && !passed) return false;
  }
  return true;
}

/// Returns whether the container runs or will.
bool tend_container(const kube::Pod& pod, const Json& container, const Observation& seen, Plan& plan) {
  if (!seen.is_running(container)) {
    const bool due = is_due_to_start(pod, seen.instance(container));
    if (due) plan.starts.push_back(container);
    return due;
  }
  const auto complaint = complaint_about(container, seen);
  if (!complaint) return true;
  const bool restart = complaint->probe.is_null() || pod.restart_policy() != "Never";
  plan.stops.push_back(
      {container,
       fmt::format("Container {} {}{}", container["name"].str(), complaint->what, restart ? ", will be restarted" : ""),
       complaint->probe});
  if (restart) plan.starts.push_back(container);
  return true;
}

Plan finished_plan() {
  Plan plan;
  plan.finished = true;
  return plan;
}

}  // namespace

bool is_due_to_start(const kube::Pod& pod, const runtime::ContainerStatus* newest) {
  if (newest == nullptr) return true;
  if (newest->state == runtime::ContainerState::Running || pod.restart_policy() == "Never") return false;
  return pod.restart_policy() != "OnFailure" || newest->exit_code != 0;
}

Plan plan_pod(const kube::Pod& pod, const Observation& seen) {
  Plan plan;
  if (seen.sandbox() == nullptr) {
    if (pod.restart_policy() == "Never" && !seen.state.containers.empty()) return finished_plan();
    plan.needs_sandbox = true;
    return plan;
  }

  for (const Json& container : pod.spec()["ephemeralContainers"].items()) {
    if (seen.instance(container) == nullptr) plan.starts.push_back(container);
  }
  if (!initialise(pod, seen, plan)) return plan;

  bool alive = false;
  for (const Json& container : pod.containers()) alive = tend_container(pod, container, seen, plan) || alive;
  return alive ? plan : finished_plan();
}

}  // namespace fauxlet::fakes::kubelet
