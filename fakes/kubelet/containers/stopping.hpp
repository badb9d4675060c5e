#pragma once

#include <string>

#include "fakes/kubelet/context.hpp"
#include "fakes/kubelet/pods/observation.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::kubelet {

/// One instance of a container of a pod.
struct Instance {
  kube::Pod pod;
  Json container;
  std::string id;
};

/// Runs a `postStart` or `preStop` handler, for no longer than `limit`.
Task<Result<>> run_hook(Context& context, Instance instance, Json handler, Duration limit);

/// The preStop hook, then SIGTERM, then SIGKILL when the grace period is over. `message` is for the event.
Task<> stop_instance(Context& context, Instance instance, std::string message, Duration grace);

/// Stops every container and then the sandbox. Sidecars get their signal after the other containers have exited,
/// the last one first.
Task<> stop_pod(Context& context, kube::Pod pod, Observation seen, Duration grace);

/// Stops, without ceremony, what runs of a pod that the kubelet does not look after.
Task<> stop_leftovers(Context& context, std::string pod_uid);
/// Removes a stopped pod's containers, sandboxes and directory.
void erase_pod(Context& context, const std::string& pod_uid);

}  // namespace fauxlet::fakes::kubelet
