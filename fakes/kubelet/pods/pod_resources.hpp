#pragma once

#include <string>
#include <vector>

#include "fakes/kubelet/context.hpp"
#include "fakes/kubelet/pods/pod_set.hpp"
#include "fauxlet/plugin/pod_resources.hpp"

namespace fauxlet::fakes::kubelet {

/// Tells monitoring agents which devices the node's containers have, for as long as it lives.
class PodResourcesServer final : public plugin::PodResourcesLister {
 public:
  PodResourcesServer(Context& context, const PodSet& pods, const DraManager& claims, const DeviceManager& devices);

  Task<plugin::RpcResult<std::vector<plugin::PodResources>>> list() override;
  Task<plugin::RpcResult<plugin::PodResources>> get(std::string ns, std::string name) override;
  Task<plugin::RpcResult<std::vector<plugin::ResourceDevices>>> allocatable() override;

 private:
  plugin::PodResources resources_of(const kube::Pod& pod) const;
  std::vector<plugin::ClaimResources> claims_of(const kube::Pod& pod, const Json& container) const;

  const PodSet& pods_;
  const DraManager& claims_;
  const DeviceManager& devices_;
  Subscription listener_;
};

}  // namespace fauxlet::fakes::kubelet
