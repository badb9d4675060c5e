#pragma once

#include <map>
#include <string>
#include <vector>

#include "fakes/controllers/eviction/evictor.hpp"
#include "fauxlet/kube/claim.hpp"

namespace fauxlet::fakes::controllers {

/// Evicts for the NoExecute taints of allocated devices, whether their ResourceSlice or a DeviceTaintRule sets
/// them. The tolerations in the allocation count.
class DeviceTaintEvictor : public Evictor {
 public:
  explicit DeviceTaintEvictor(Context& context);

 private:
  std::optional<Time> eviction_time(const kube::Pod& pod, Time noticed) override;
  void consider_consumers(const kube::ResourceClaim& claim);
  void consider_all();
  std::vector<Json> taints_of(const kube::DeviceId& id) const;

  kube::Informer& claims_;
  kube::Informer& slices_;
  kube::Informer& classes_;
  /// Null if the cluster serves no DeviceTaintRules.
  kube::Informer* rules_ = nullptr;
};

}  // namespace fauxlet::fakes::controllers
