#include "fakes/kubelet/pods/pod_phase.hpp"

#include <algorithm>

#include "fakes/kubelet/pods/pod_plan.hpp"

namespace fauxlet::fakes::kubelet {

std::string_view pod_phase(const kube::Pod& pod, const Observation& seen, bool stopped) {
  const auto never_ran = [&](const Json& container) { return seen.instance(container) == nullptr; };
  const auto runs = [&](const Json& container) { return seen.is_running(container); };
  const auto failed = [&](const Json& container) {
    return !never_ran(container) && !runs(container) && seen.instance(container)->exit_code != 0;
  };
  const auto any_container = [&](const auto& holds) { return std::ranges::any_of(pod.containers(), holds); };

  const bool initialised = any_container([&](const Json& container) { return seen.has_run_in_sandbox(container); });
  bool pending = any_container(never_ran);
  bool running = any_container(runs);
  for (const Json& step : pod.init_containers()) {
    if (kube::is_sidecar(step)) {
      pending = pending || never_ran(step) || (runs(step) && !seen.is_started(step) && !initialised);
      running = running || runs(step);
    } else if (failed(step) && pod.restart_policy() == "Never") {
      return "Failed";
    } else {
      pending = pending || never_ran(step) || runs(step);
    }
  }

  if (pending) return "Pending";
  const auto restarts = [&](const Json& container) { return is_due_to_start(pod, seen.instance(container)); };
  if (!stopped && (running || any_container(restarts))) return "Running";
  return any_container(failed) ? "Failed" : "Succeeded";
}

}  // namespace fauxlet::fakes::kubelet
