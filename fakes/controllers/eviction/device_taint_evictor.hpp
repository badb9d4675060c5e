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
  bool rule_selects(const Json& selector, const kube::DeviceId& id, const Json& device) const;

  kube::Informer& claims_;
  kube::Informer& slices_;
  kube::Informer& rules_;
  kube::Informer& classes_;
};

}  // namespace fauxlet::fakes::controllers
