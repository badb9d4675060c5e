#include "fakes/apiserver/http/containers.hpp"

#include <fmt/format.h>

#include <vector>

#include "fakes/apiserver/rbac/authorizer.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fakes/platform/releases.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

kube::ApiResult<std::string> choose_container(const kube::Pod& pod, std::string_view wanted) {
  if (wanted.empty() && pod.containers().size() == 1) return pod.containers().front()["name"].str();
  std::vector<std::string> names;
  for (const char* list : {"initContainers", "containers", "ephemeralContainers"}) {
    for (const Json& container : pod.spec()[list].items()) {
      if (container["name"] == wanted) return std::string(wanted);
      names.push_back(container["name"].str());
    }
  }
  if (!wanted.empty()) {
    return refusal::bad_request(fmt::format("container {} is not valid for pod {}", wanted, pod.name()));
  }
  return refusal::bad_request(
      fmt::format("a container name must be specified for pod {}, choose one of: [{}]", pod.name(), join(names, " ")));
}

}  // namespace

bool is_container_stream(const kube::Resource& resource, std::string_view subresource) {
  if (subresource == "proxy") return resource == kube::kPods || resource == kube::kServices;
  return resource == kube::kPods &&
         (subresource == "log" || subresource == "exec" || subresource == "attach" || subresource == "portforward");
}

kube::ApiResult<> serve_container_stream(Visit& visit, const kube::Request& request) {
  if (request.subresource == "proxy") return serve_proxy(visit, request);
  FrontState& front = visit.front;
  const bool logs = request.subresource == "log";
  if (request.verb != kube::Verb::Get && (logs || request.verb != kube::Verb::Create)) return refusal::wrong_method();
  if (!logs && releases::kStreamsNeedCreate.in(front.minor_version())) {
    if (auto allowed = authorize_creation(front.backend.store, visit.user, request); !allowed) return allowed;
  }
  const kube::Pod pod = front.backend.store.find(kube::kPods, request.key);
  if (!pod) return refusal::not_found(kube::kPods, request.key.name);
  if (request.subresource == "portforward") return serve_port_forward(visit, pod);
  const kube::ApiResult<std::string> name = choose_container(pod, visit.query().get("container"));
  if (!name) return name.error();
  if (request.subresource == "attach") return serve_attach(visit, {pod, *name});
  return logs ? serve_logs(visit, {pod, *name}) : serve_exec(visit, {pod, *name});
}

const Json& ChosenContainer::status() const {
  const Json& lasting = pod.container_status(name);
  return lasting.is_null() ? pod.status()["ephemeralContainerStatuses"].item_with("name", name) : lasting;
}

ContainerAddress ChosenContainer::address(const Json& container_id) const {
  const std::string& id = container_id.str();
  const std::size_t scheme_end = id.find("://");
  return {pod.node_name(), pod.key(), name, scheme_end == std::string::npos ? id : id.substr(scheme_end + 3)};
}

}  // namespace fauxlet::fakes::apiserver::http
