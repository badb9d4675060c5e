#include "fakes/controllers/services/endpoint_controller.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "fakes/controllers/common/pacing.hpp"
#include "fakes/controllers/common/writes.hpp"
#include "fakes/platform/service_ports.hpp"
#include "fauxlet/core/random.hpp"
#include "fauxlet/kube/pod.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::controllers {
namespace {

constexpr std::string_view kEndpointsManager = "endpoints.kubernetes.io/managed-by";

/// The pods that have the same numbers for the Service's ports.
struct PortGroup {
  Json ports;
  std::vector<kube::Pod> pods;
};

bool is_behind(const Object& service, const Object& pod) {
  const Json& selector = service.spec()["selector"];
  return !selector.empty() && kube::has_labels(pod.labels(), selector);
}

std::vector<PortGroup> group_by_ports(const Object& service, const std::vector<Object>& pods) {
  std::map<std::string, PortGroup> groups;
  for (const kube::Pod pod : pods) {
    if (!is_behind(service, pod) || pod.finished() || pod.status()["podIP"].empty()) continue;
    Json ports;
    for (const Json& port : service.spec()["ports"].items()) {
      if (const int number = target_port(pod, port["targetPort"]))
        ports.push(Json::map({{"name", port["name"].str()}, {"port", number}, {"protocol", port["protocol"]}}));
    }
    groups.try_emplace(ports.dump(), PortGroup{ports, {}}).first->second.pods.push_back(pod);
  }
  std::vector<PortGroup> listed;
  for (auto& [text, group] : groups) listed.push_back(std::move(group));
  return listed;
}

Json address_of(const kube::Pod& pod) {
  const Json target = Json::map({{"kind", "Pod"}, {"namespace", pod.ns()}, {"name", pod.name()}, {"uid", pod.uid()}});
  return Json::map({{"nodeName", pod.node_name()}, {"targetRef", target}});
}

Object labelled_like(const Object& service, const kube::Resource& resource, const std::string& name) {
  Object made(resource, {service.ns(), name});
  for (const auto& [key, value] : service.labels().members()) made.set_label(key, value.str());
  return made;
}

Object endpoints_for(const Object& service, const kube::Resource& resource, const std::vector<PortGroup>& groups) {
  const bool lists_all = service.spec()["publishNotReadyAddresses"].boolean();
  Object endpoints = labelled_like(service, resource, service.name());
  endpoints.set_label(kEndpointsManager, "endpoint-controller");
  for (const PortGroup& group : groups) {
    Json subset;
    for (const kube::Pod& pod : group.pods) {
      if (pod.deleting() && !lists_all) continue;
      subset.edit(lists_all || pod.ready() ? "addresses" : "notReadyAddresses")
          .push(address_of(pod).set("ip", pod.status()["podIP"]));
    }
    if (subset.is_null()) continue;
    for (Json port : group.ports.items()) {
      if (port["name"].empty()) port.erase("name");
      subset.edit("ports").push(std::move(port));
    }
    endpoints.edit().edit("subsets").push(std::move(subset));
  }
  return endpoints;
}

/// A Service without pods has one empty slice. Names follow from the Service, so a lost reply makes no second slice.
std::vector<Object> slices_for(const Object& service, const kube::Resource& resource, std::vector<PortGroup> groups) {
  groups.resize(std::max<std::size_t>(groups.size(), 1));
  Random names(0, service.uid());
  std::vector<Object> slices;
  for (const PortGroup& group : groups) {
    Object slice = labelled_like(service, resource, service.name() + "-" + names.name_suffix(5));
    slice.edit().set_at({"metadata", "generateName"}, service.name() + "-");
    slice.set_label("kubernetes.io/service-name", service.name());
    slice.set_label("endpointslice.kubernetes.io/managed-by", "endpointslice-controller.k8s.io");
    slice.set_controller(service);
    slice.edit().set("addressType", "IPv4").set("ports", group.ports);
    for (const kube::Pod& pod : group.pods) {
      const bool ready = service.spec()["publishNotReadyAddresses"].boolean() || (pod.ready() && !pod.deleting());
      const Json conditions = Json::map({{"ready", ready}, {"serving", pod.ready()}, {"terminating", pod.deleting()}});
      slice.edit()
          .edit("endpoints")
          .push(address_of(pod).set("addresses", Json::list({pod.status()["podIP"]})).set("conditions", conditions));
    }
    slices.push_back(std::move(slice));
  }
  return slices;
}

Object with_contents_of(Object present, const Object& wanted) {
  present.edit().set_at({"metadata", "labels"}, wanted.labels());
  for (const std::string_view field : {"subsets", "endpoints", "ports"}) {
    if (present.json()[field] != wanted.json()[field]) present.edit().set(field, wanted.json()[field]);
  }
  return present;
}

}  // namespace

const kube::Resource kEndpoints{"", "v1", "endpoints", "Endpoints", true};

bool EndpointController::is_concerned_with(const Object& object) {
  return object.spec().has("selector") || object.labels().has(kEndpointsManager);
}

EndpointController::EndpointController(Context& context)
    : Controller(context, "endpoint-slice-controller", 5),
      services_(context.caches.of(kube::kServices)),
      pods_(context.caches.of(kube::kPods)),
      endpoints_(context.caches.of(kEndpoints)),
      slices_(context.caches.of({"discovery.k8s.io", "v1", "endpointslices", "EndpointSlice", true})) {
  services_.on_change([this](const Object& before, const Object& after) {
    service_index_.update(before, after);
    if (before.spec().has("selector") || after.spec().has("selector")) queue.add((after ? after : before).key());
  });
  pods_.on_change([this](const Object& before, const Object& after) {
    backends_.update_pod(before, after);
    if (before.labels() != after.labels()) consider_services_of(before);
    consider_services_of(after);
  });
  endpoints_.on_change([this](const Object& before, const Object& after) {
    if (before.labels().has(kEndpointsManager) || after.labels().has(kEndpointsManager))
      wake((after ? after : before).key());
  });
  slices_.on_change([this](const Object& before, const Object& after) {
    const Object& slice = after ? after : before;
    if (slice.controller()["kind"] == "Service") wake({slice.ns(), slice.controller()["name"].str()});
  });
}

void EndpointController::consider_services_of(const Object& pod) {
  for (const Key& service : service_index_.selecting(pod)) wake(service);
}

void EndpointController::wake(const Key& service) {
  add_after_pause(queue, service, pause_for(backends_.candidates_for(services_.get(service)).size()));
}

Task<Outcome> EndpointController::reconcile(Key key) {
  const Object service = services_.get(key);
  std::vector<Task<ApiResult<>>> writes;
  std::vector<Object> wanted;
  if (const Object left = endpoints_.get(key); !service && left.labels().has(kEndpointsManager))
    writes.push_back(api.remove(endpoints_.resource(), left));
  if (service.spec().has("selector") && service.spec()["type"] != "ExternalName" && !service.deleting()) {
    std::vector<Object> pods;
    for (const Key& pod : backends_.candidates_for(service)) pods.push_back(pods_.get(pod));
    const std::vector<PortGroup> groups = group_by_ports(service, pods);
    writes.push_back(bring_about(endpoints_, endpoints_for(service, endpoints_.resource(), groups)));
    wanted = slices_for(service, slices_.resource(), groups);
    for (const Object& slice : wanted) writes.push_back(bring_about(slices_, slice));
    for (const Object& slice : slices_.controlled_by(service.uid())) {
      if (std::ranges::count(wanted, slice.name(), &Object::name) == 0)
        writes.push_back(api.remove(slices_.resource(), slice));
    }
  }
  const ApiResult<> written = co_await all_of(executor, std::move(writes));
  if (!written && written.error().has_cause("NamespaceTerminating")) co_return Outcome::done();
  co_return unless_gone(written);
}

Task<ApiResult<>> EndpointController::bring_about(const kube::Informer& cache, Object wanted) {
  const Object present = cache.get(wanted.key());
  const Object next = present ? with_contents_of(present, wanted) : wanted;
  if (next == present) co_return ApiResult<>();
  auto write = present ? api.update(cache.resource(), next) : api.create(cache.resource(), next);
  const ApiResult<Object> reply = co_await write;
  co_return unless_gone(reply);
}

}  // namespace fauxlet::fakes::controllers
