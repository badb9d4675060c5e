#include "fakes/runtime/endpoints.hpp"

#include "fakes/platform/service_ports.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::runtime {

std::vector<kube::Pod> pods_behind(const kube::Object& service, const std::vector<kube::Object>& pods) {
  std::vector<kube::Pod> behind;
  const Json& selector = service.spec()["selector"];
  for (const kube::Pod pod : pods) {
    const bool selected = pod.ns() == service.ns() && !selector.empty() && kube::has_labels(pod.labels(), selector);
    if (selected && pod.ready() && !pod.deleting()) behind.push_back(pod);
  }
  return behind;
}

std::vector<Endpoint> endpoints_of(const kube::Object& service, int port, const std::vector<kube::Object>& pods) {
  std::vector<Endpoint> endpoints;
  for (const kube::Pod& pod : pods_behind(service, pods)) {
    for (const Json& entry : service.spec()["ports"].items()) {
      const int target = target_port(pod, entry["targetPort"]);
      if (entry["port"].integer() == port && entry["protocol"] == "TCP" && target != 0)
        endpoints.push_back({pod, target});
    }
  }
  return endpoints;
}

}  // namespace fauxlet::fakes::runtime
