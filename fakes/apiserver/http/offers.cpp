#include "fakes/apiserver/http/offers.hpp"

#include <algorithm>
#include <iterator>

#include "fakes/apiserver/custom/definition.hpp"
#include "fakes/apiserver/kinds/signing_request.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

Json defining_spec(const Backend& backend, const Served& served) {
  if (!served.custom) return {};
  return backend.store.find(kube::kCustomResourceDefinitions, {"", served.resource.qualified_name()}).spec();
}

kube::Resource form_named(const char* group, const char* kind) { return {group, "v1", "", kind}; }

}  // namespace

std::vector<GroupVersion> group_versions(const Catalog& catalog) {
  std::vector<GroupVersion> all;
  for (const ServedPointer& served : catalog.all()) {
    const kube::Resource& resource = served->resource;
    auto place = std::ranges::find(all, resource.group, &GroupVersion::group);
    while (place != all.end() && place->group == resource.group && place->version != resource.version &&
           version_rank(place->version) >= version_rank(resource.version)) {
      ++place;
    }
    if (place == all.end() || place->group != resource.group || place->version != resource.version) {
      place = all.insert(place, {resource.group, resource.version, {}});
    }
    place->resources.push_back(served);
  }
  for (GroupVersion& version : all) {
    std::ranges::sort(version.resources, {}, [](const ServedPointer& served) { return served->resource.plural; });
  }
  return all;
}

std::vector<Offer> offers_of(const Served& served) {
  const kube::Resource& resource = served.resource;
  if (!served.stored) return {{"", resource, {"create"}}};
  if (served.read_only) return {{"", resource, {"get", "list"}}};
  const std::vector<std::string> edited = {"get", "patch", "update"};
  std::vector<Offer> offers = {
      {"", resource, {"create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"}}};
  if (served.custom) {
    offers.front().verbs = {"delete", "deletecollection", "get", "list", "patch", "create", "update", "watch"};
  } else if (resource == kube::kPods) {
    offers.push_back({"attach", form_named("", "PodAttachOptions"), {"create", "get"}});
    offers.push_back({"binding", form_named("", "Binding"), {"create"}});
    offers.push_back({"ephemeralcontainers", resource, edited});
    offers.push_back({"eviction", form_named("policy", "Eviction"), {"create"}});
    offers.push_back({"exec", form_named("", "PodExecOptions"), {"create", "get"}});
    offers.push_back({"log", resource, {"get"}});
    offers.push_back({"portforward", form_named("", "PodPortForwardOptions"), {"create", "get"}});
    offers.push_back({"proxy", form_named("", "PodProxyOptions"), {"create", "delete", "get", "patch", "update"}});
  } else if (resource == kube::kServices) {
    offers.push_back({"proxy", form_named("", "ServiceProxyOptions"), {"create", "delete", "get", "patch", "update"}});
  } else if (resource == kube::kNamespaces) {
    std::erase(offers.front().verbs, "deletecollection");
    offers.push_back({"finalize", resource, {"update"}});
  } else if (resource == kSigningRequests) {
    offers.push_back({std::string(kApprovalSubresource), resource, edited});
  } else if (resource == kube::kServiceAccounts) {
    offers.push_back({"token", form_named("authentication.k8s.io", "TokenRequest"), {"create"}});
  }
  if (served.scale) offers.push_back({"scale", form_named("autoscaling", "Scale"), edited});
  if (served.has_status) offers.push_back({"status", resource, edited});
  if (served.custom) std::reverse(offers.begin() + 1, offers.end());
  return offers;
}

std::vector<std::string> categories_of(const Backend& backend, const Served& served) {
  if (served.custom) return defining_spec(backend, served)["names"]["categories"].strings();
  const kube::Resource& resource = served.resource;
  if (resource.group == "admissionregistration.k8s.io" || resource.group == "apiregistration.k8s.io" ||
      resource == kube::kCustomResourceDefinitions) {
    return {"api-extensions"};
  }
  const bool is_workload = resource.group == "batch" || resource.group == "autoscaling" ||
                           resource.kind == "ReplicationController" ||
                           (resource.group == "apps" && resource != kube::kControllerRevisions);
  if (is_workload || resource == kube::kPods || resource == kube::kServices) return {"all"};
  return {};
}

std::string list_kind_of(const Backend& backend, const Served& served) {
  const Json named = defining_spec(backend, served)["names"]["listKind"];
  return named.empty() ? served.resource.kind + "List" : named.str();
}

Json defined_version(const Backend& backend, const Served& served) {
  return defining_spec(backend, served)["versions"].item_with("name", served.resource.version);
}

}  // namespace fauxlet::fakes::apiserver::http
