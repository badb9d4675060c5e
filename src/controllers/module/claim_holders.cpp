#include "src/controllers/module/claim_holders.hpp"

#include "fauxlet/kube/claim.hpp"

namespace fauxlet::controllers::module {
namespace {

Task<bool> has_claim_holder(FreshReader& reader, std::string node, std::string driver) {
  const kube::Selection on_node{"", "spec.nodeName=" + node};
  const std::string everywhere;
  const std::vector<kube::Object> pods = co_await reader.list(kube::kPods, everywhere, on_node);
  for (const kube::Pod pod : pods) {
    // A kubelet unprepares a pod's claims before it reports the pod's end.
    if (pod.finished()) continue;
    const std::vector<std::string> names = pod.claim_names();
    for (const std::string& name : names) {
      const kube::Key key{pod.ns(), name};
      const kube::ResourceClaim claim = co_await reader.get(kube::kResourceClaims, key);
      for (const kube::AllocatedDevice& device : claim.devices()) {
        if (device.driver() == driver) co_return true;
      }
    }
  }
  co_return false;
}

}  // namespace

Task<std::set<std::string>> drivers_in_use(FreshReader& reader, std::vector<kube::Pod> pods) {
  std::set<std::string> in_use;
  for (const kube::Pod& pod : pods) {
    const std::string driver = pod.annotations()[kDriverAnnotation].str();
    if (driver.empty() || pod.node_name().empty()) continue;
    const bool held = co_await has_claim_holder(reader, pod.node_name(), driver);
    if (held) in_use.insert(pod.uid());
  }
  co_return in_use;
}

}  // namespace fauxlet::controllers::module
