#pragma once

#include <string>

#include "fakes/kubelet/containers/back_offs.hpp"
#include "fakes/kubelet/containers/image_puller.hpp"
#include "fakes/kubelet/containers/pod_files.hpp"
#include "fakes/kubelet/containers/pod_inputs.hpp"
#include "fakes/kubelet/context.hpp"
#include "fakes/kubelet/plugins/device_manager.hpp"
#include "fakes/kubelet/plugins/dra_manager.hpp"
#include "fakes/kubelet/pods/observation.hpp"

namespace fauxlet::fakes::kubelet {

/// Starts the containers of one pod.
class ContainerStarter {
 public:
  using Outcome = Result<void, StartFailure>;

  ContainerStarter(Context& context, const DraManager& claims, const DeviceManager& devices, PodFiles& files)
      : context_(context), claims_(claims), devices_(devices), files_(files), images_(context) {}

  /// Makes a new instance in the pod's ready sandbox. The references must outlive the task.
  Task<Outcome> start(Json container, const PodInputs& around, const Observation& seen);

 private:
  Outcome check_back_off(const kube::Pod& pod, const Json& container, const Observation& seen);
  Result<runtime::ContainerConfig> configure(const Json& container, const PodInputs& around, const Observation& seen);
  Task<Outcome> run_post_start(kube::Pod pod, Json container, std::string id);

  Context& context_;
  const DraManager& claims_;
  const DeviceManager& devices_;
  PodFiles& files_;
  ImagePuller images_;
  BackOffs crashes_;
};

}  // namespace fauxlet::fakes::kubelet
