#include "fakes/runtime/endpoints.hpp"

#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::runtime {
namespace {

/// 0 if the pod has no port of that name.
int port_number(const kube::Pod& pod, const Json& target) {
  if (!target.is_string()) return static_cast<int>(target.integer());
  for (const Json& container : pod.all_containers()) {
    const Json& named = container["ports"].item_with("name", target.str());
    if (!named.is_null()) return static_cast<int>(named["containerPort"].integer());
  }
  return 0;
}

}  // namespace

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
      const int target = port_number(pod, entry["targetPort"]);
      if (entry["port"].integer() == port && entry["protocol"] == "TCP" && target != 0)
        endpoints.push_back({pod, target});
    }
  }
  return endpoints;
}

}  // namespace fauxlet::fakes::runtime
