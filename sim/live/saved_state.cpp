#include "sim/live/saved_state.hpp"

#include <algorithm>
#include <vector>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"

namespace fauxlet::sim {
namespace {

/// What others need comes first, and what could refuse others comes last.
int rank_of(const kube::Resource& resource) {
  if (resource == kube::kNamespaces || resource == kube::kCustomResourceDefinitions) return -1;
  if (resource == kube::kServiceAccounts) return 0;
  if (resource.group == "admissionregistration.k8s.io" || resource.kind == "LimitRange" ||
      resource.kind == "ResourceQuota")
    return 4;
  if (resource == kube::kPods) return 3;
  return resource.group == "apps" || resource.group == "batch" ? 2 : 1;
}

bool comes_back_by_itself(const kube::Resource& resource, const kube::Object& object) {
  return resource == kube::kEvents || !object.controller().is_null() ||
         (resource == kube::kLeases && object.ns() == "kube-node-lease") ||
         (resource == kube::kConfigMaps && object.name() == "kube-root-ca.crt");
}

void forget_placement(Json& pod) {
  // Claims are allocated anew, which only happens for a pod that the scheduler sees.
  if (!pod["spec"]["resourceClaims"].empty() || pod["status"].has("extendedResourceClaimStatus"))
    pod.erase_at({"spec", "nodeName"});
  pod.erase_at({"spec", "ephemeralContainers"});
}

void forget_generated_selector(Json& job) {
  if (job["spec"]["manualSelector"].boolean()) return;
  job.erase_at({"spec", "selector"});
  for (const char* label : {"controller-uid", "batch.kubernetes.io/controller-uid"}) {
    job.erase_at({"metadata", "labels", label});
    job.erase_at({"spec", "template", "metadata", "labels", label});
  }
}

/// A token Secret that names another account's UID would be deleted, so it is saved empty and filled anew.
void forget_token(Json& secret) {
  if (secret["type"] != "kubernetes.io/service-account-token") return;
  secret.erase_at({"metadata", "annotations", "kubernetes.io/service-account.uid"});
  secret.erase_at({"data", "token"});
}

/// Without what ties it to this one cluster.
Json as_manifest(const kube::Resource& resource, const kube::Object& object) {
  Json manifest = object.json();
  for (const char* key :
       {"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "ownerReferences"})
    manifest.erase_at({"metadata", key});
  if (resource == kube::kPods) forget_placement(manifest);
  if (resource == kube::kJobs) forget_generated_selector(manifest);
  if (resource == kube::kSecrets) forget_token(manifest);
  return manifest;
}

}  // namespace

std::int64_t version_of(const kube::Object& object) { return parse_integer(object.resource_version()).value_or(0); }

std::int64_t latest_version(const fakes::apiserver::ApiServer& objects) {
  std::int64_t latest = 0;
  for (const kube::Resource& resource : objects.discovery().resources) {
    for (const kube::Object& object : objects.peek_all(resource)) latest = std::max(latest, version_of(object));
  }
  return latest;
}

std::string saved_state(const fakes::apiserver::ApiServer& objects, std::int64_t since) {
  std::vector<kube::Resource> resources = objects.discovery().resources;
  std::ranges::stable_sort(resources, {}, rank_of);
  const YamlStyle style{.leading_keys = {"apiVersion", "kind", "metadata"}};
  std::vector<std::string> documents;
  for (const kube::Resource& resource : resources) {
    for (const kube::Object& object : objects.peek_all(resource)) {
      // `apply` refuses a file without objects.
      const bool always = resource == kube::kNamespaces && object.name() == "default";
      const bool leaving = object.deleting() || objects.peek(kube::kNamespaces, {"", object.ns()}).deleting();
      if (always || (version_of(object) > since && !leaving && !comes_back_by_itself(resource, object)))
        documents.push_back(to_yaml(as_manifest(resource, object), style));
    }
  }
  return join(documents, "---\n");
}

}  // namespace fauxlet::sim
