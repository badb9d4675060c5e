#pragma once

#include <map>
#include <string>

#include "fakes/kubelet/containers/back_offs.hpp"
#include "fakes/kubelet/containers/container_events.hpp"
#include "fakes/kubelet/context.hpp"
#include "fakes/kubelet/pods/observation.hpp"

namespace fauxlet::fakes::kubelet {

/// Gets the images of one pod. An image counts as present on every node unless pulling it fails.
class ImagePuller {
 public:
  explicit ImagePuller(Context& context) : context_(context) {}

  Task<Result<void, StartFailure>> ensure(Json container, ContainerEvents events);

 private:
  struct FailedPull {
    Time at;
    std::string error;
  };

  Context& context_;
  BackOffs back_offs_;
  std::map<std::string, FailedPull> failed_;
};

}  // namespace fauxlet::fakes::kubelet
