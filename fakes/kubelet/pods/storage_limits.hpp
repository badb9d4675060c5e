#pragma once

#include <string>

#include "fakes/kubelet/context.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::kubelet {

/// Reports a pod whose emptyDir volumes outgrow their limits, for which Kubernetes would evict it.
class StorageLimits {
 public:
  /// Does nothing for a pod without such limits.
  StorageLimits(Context& context, kube::Pod pod);
  StorageLimits(const StorageLimits&) = delete;
  StorageLimits& operator=(const StorageLimits&) = delete;
  ~StorageLimits() = default;

 private:
  void measure();
  void report(const std::string& excess);

  Context& context_;
  kube::Pod pod_;
  Subscription changes_;
  Timer next_look_;
};

}  // namespace fauxlet::fakes::kubelet
