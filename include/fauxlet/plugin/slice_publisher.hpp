#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/work_queue.hpp"

namespace fauxlet::plugin {

/// Keeps a node's devices published, as one pool named after the node. It puts back slices that a kubelet wiped or
/// somebody edited, and deletes the driver's other slices on the node. It needs `get` on nodes, and `list`, `watch`,
/// `create`, `update` and `delete` on resourceslices.
class SlicePublisher {
 public:
  static constexpr std::size_t kMostDevicesPerSlice = 128;

  SlicePublisher(Executor& executor, kube::Client& api, std::string driver, std::string node);

  /// `devices` is a list of ResourceSlice devices. Works in the background; nothing is touched before the first call.
  void publish(const Json& devices, std::size_t devices_per_slice = kMostDevicesPerSlice);

 private:
  struct Part {
    std::string name;
    /// Once written, as the API server stored them, which may be without the fields of a disabled feature.
    Json devices;
    bool written = false;
  };

  Task<kube::Outcome> reconcile();
  std::int64_t choose_generation();
  Json spec_of(const Part& part, std::int64_t generation) const;
  Task<kube::ApiResult<>> write(Part& part, std::int64_t generation);
  Task<kube::ApiResult<kube::Object>> create(kube::Object slice);

  Executor& executor_;
  kube::Client& api_;
  std::string driver_;
  std::string node_;
  /// What `publish` asked for, until a pass takes it up.
  std::optional<std::vector<Part>> next_;
  std::vector<Part> parts_;
  std::int64_t generation_ = 1;
  kube::Informer slices_;
  kube::WorkQueue queue_;
};

}  // namespace fauxlet::plugin
