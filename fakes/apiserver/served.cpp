#include "fakes/apiserver/served.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>

#include "fakes/apiserver/custom/definition.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/webhooks/policies.hpp"
#include "fakes/platform/gated_kinds.hpp"
#include "fakes/platform/releases.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

enum class Scope : std::uint8_t { Cluster, Namespace };

struct KindRow {
  std::string_view api_version;
  std::string_view kind;
  std::string_view plural;
  Scope scope;
  std::string_view short_names = {};
  int first_minor = 0;
  int last_minor = Features::kNewestMinor;
};

constexpr std::string_view kAdmissionV1 = "admissionregistration.k8s.io/v1";
constexpr std::string_view kRbacV1 = "rbac.authorization.k8s.io/v1";

constexpr KindRow kServedKinds[] = {
    {"v1", "Pod", "pods", Scope::Namespace, "po"},
    {"v1", "Binding", "bindings", Scope::Namespace},
    {"v1", "ComponentStatus", "componentstatuses", Scope::Cluster, "cs"},
    {"v1", "ConfigMap", "configmaps", Scope::Namespace, "cm"},
    {"v1", "Endpoints", "endpoints", Scope::Namespace, "ep"},
    {"v1", "Event", "events", Scope::Namespace, "ev"},
    {"v1", "LimitRange", "limitranges", Scope::Namespace, "limits"},
    {"v1", "Namespace", "namespaces", Scope::Cluster, "ns"},
    {"v1", "Node", "nodes", Scope::Cluster, "no"},
    {"v1", "PersistentVolume", "persistentvolumes", Scope::Cluster, "pv"},
    {"v1", "PersistentVolumeClaim", "persistentvolumeclaims", Scope::Namespace, "pvc"},
    {"v1", "PodTemplate", "podtemplates", Scope::Namespace},
    {"v1", "ReplicationController", "replicationcontrollers", Scope::Namespace, "rc"},
    {"v1", "ResourceQuota", "resourcequotas", Scope::Namespace, "quota"},
    {"v1", "Secret", "secrets", Scope::Namespace},
    {"v1", "Service", "services", Scope::Namespace, "svc"},
    {"v1", "ServiceAccount", "serviceaccounts", Scope::Namespace, "sa"},
    {"resource.k8s.io/v1", "DeviceClass", "deviceclasses", Scope::Cluster},
    {"resource.k8s.io/v1", "ResourceClaim", "resourceclaims", Scope::Namespace},
    {"resource.k8s.io/v1", "ResourceClaimTemplate", "resourceclaimtemplates", Scope::Namespace},
    {"resource.k8s.io/v1", "ResourceSlice", "resourceslices", Scope::Cluster},
    {"resource.k8s.io/v1", "DeviceTaintRule", "devicetaintrules", Scope::Cluster, "", 37},
    {"resource.k8s.io/v1beta2", "DeviceClass", "deviceclasses", Scope::Cluster},
    {"resource.k8s.io/v1beta2", "DeviceTaintRule", "devicetaintrules", Scope::Cluster, "", 36},
    {"resource.k8s.io/v1beta2", "ResourceClaim", "resourceclaims", Scope::Namespace},
    {"resource.k8s.io/v1beta2", "ResourceClaimTemplate", "resourceclaimtemplates", Scope::Namespace},
    {"resource.k8s.io/v1beta2", "ResourceSlice", "resourceslices", Scope::Cluster},
    {"resource.k8s.io/v1beta1", "DeviceClass", "deviceclasses", Scope::Cluster},
    {"resource.k8s.io/v1beta1", "ResourceClaim", "resourceclaims", Scope::Namespace},
    {"resource.k8s.io/v1beta1", "ResourceClaimTemplate", "resourceclaimtemplates", Scope::Namespace},
    {"resource.k8s.io/v1beta1", "ResourceSlice", "resourceslices", Scope::Cluster},
    {"resource.k8s.io/v1alpha3", "DeviceTaintRule", "devicetaintrules", Scope::Cluster},
    {"apps/v1", "ControllerRevision", "controllerrevisions", Scope::Namespace},
    {"apps/v1", "DaemonSet", "daemonsets", Scope::Namespace, "ds"},
    {"apps/v1", "Deployment", "deployments", Scope::Namespace, "deploy"},
    {"apps/v1", "ReplicaSet", "replicasets", Scope::Namespace, "rs"},
    {"apps/v1", "StatefulSet", "statefulsets", Scope::Namespace, "sts"},
    {"batch/v1", "CronJob", "cronjobs", Scope::Namespace, "cj"},
    {"batch/v1", "Job", "jobs", Scope::Namespace},
    {kAdmissionV1, "MutatingAdmissionPolicy", "mutatingadmissionpolicies", Scope::Cluster, "", 36},
    {kAdmissionV1, "MutatingAdmissionPolicyBinding", "mutatingadmissionpolicybindings", Scope::Cluster, "", 36},
    {kAdmissionV1, "MutatingWebhookConfiguration", "mutatingwebhookconfigurations", Scope::Cluster},
    {kAdmissionV1, "ValidatingAdmissionPolicy", "validatingadmissionpolicies", Scope::Cluster},
    {kAdmissionV1, "ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings", Scope::Cluster},
    {kAdmissionV1, "ValidatingWebhookConfiguration", "validatingwebhookconfigurations", Scope::Cluster},
    {"apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions", Scope::Cluster, "crd,crds"},
    {"authentication.k8s.io/v1", "SelfSubjectReview", "selfsubjectreviews", Scope::Cluster},
    {"authentication.k8s.io/v1", "TokenReview", "tokenreviews", Scope::Cluster},
    {"authorization.k8s.io/v1", "SelfSubjectRulesReview", "selfsubjectrulesreviews", Scope::Cluster},
    {"authorization.k8s.io/v1", "LocalSubjectAccessReview", "localsubjectaccessreviews", Scope::Namespace},
    {"authorization.k8s.io/v1", "SelfSubjectAccessReview", "selfsubjectaccessreviews", Scope::Cluster},
    {"authorization.k8s.io/v1", "SubjectAccessReview", "subjectaccessreviews", Scope::Cluster},
    {"coordination.k8s.io/v1", "Lease", "leases", Scope::Namespace},
    {"discovery.k8s.io/v1", "EndpointSlice", "endpointslices", Scope::Namespace},
    {"events.k8s.io/v1", "Event", "events", Scope::Namespace, "ev"},
    {"networking.k8s.io/v1", "Ingress", "ingresses", Scope::Namespace, "ing"},
    {"networking.k8s.io/v1", "IngressClass", "ingressclasses", Scope::Cluster},
    {"networking.k8s.io/v1", "NetworkPolicy", "networkpolicies", Scope::Namespace, "netpol"},
    {"networking.k8s.io/v1", "IPAddress", "ipaddresses", Scope::Cluster, "ip"},
    {"networking.k8s.io/v1", "ServiceCIDR", "servicecidrs", Scope::Cluster},
    {"node.k8s.io/v1", "RuntimeClass", "runtimeclasses", Scope::Cluster},
    {"policy/v1", "PodDisruptionBudget", "poddisruptionbudgets", Scope::Namespace, "pdb"},
    {kRbacV1, "ClusterRole", "clusterroles", Scope::Cluster},
    {kRbacV1, "ClusterRoleBinding", "clusterrolebindings", Scope::Cluster},
    {kRbacV1, "Role", "roles", Scope::Namespace},
    {kRbacV1, "RoleBinding", "rolebindings", Scope::Namespace},
    {"scheduling.k8s.io/v1", "PriorityClass", "priorityclasses", Scope::Cluster, "pc"},
    {"scheduling.k8s.io/v1beta1", "PodGroup", "podgroups", Scope::Namespace, "", 37},
    {"scheduling.k8s.io/v1beta1", "Workload", "workloads", Scope::Namespace, "", 37},
    {"scheduling.k8s.io/v1alpha3", "PodGroup", "podgroups", Scope::Namespace, "", 37},
    {"scheduling.k8s.io/v1alpha3", "Workload", "workloads", Scope::Namespace, "", 37},
    {"scheduling.k8s.io/v1alpha2", "PodGroup", "podgroups", Scope::Namespace, "", 36, 36},
    {"scheduling.k8s.io/v1alpha2", "Workload", "workloads", Scope::Namespace, "", 36, 36},
    {"storage.k8s.io/v1", "CSIDriver", "csidrivers", Scope::Cluster},
    {"storage.k8s.io/v1", "CSINode", "csinodes", Scope::Cluster},
    {"storage.k8s.io/v1", "CSIStorageCapacity", "csistoragecapacities", Scope::Namespace},
    {"storage.k8s.io/v1", "StorageClass", "storageclasses", Scope::Cluster, "sc"},
    {"storage.k8s.io/v1", "VolumeAttachment", "volumeattachments", Scope::Cluster},
    {"storage.k8s.io/v1", "VolumeAttributesClass", "volumeattributesclasses", Scope::Cluster, "vac"},
    {"apiregistration.k8s.io/v1", "APIService", "apiservices", Scope::Cluster},
    {"autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers", Scope::Namespace, "hpa"},
    {"autoscaling/v1", "HorizontalPodAutoscaler", "horizontalpodautoscalers", Scope::Namespace, "hpa"},
    {"certificates.k8s.io/v1", "CertificateSigningRequest", "certificatesigningrequests", Scope::Cluster, "csr"},
    {"certificates.k8s.io/v1", "ClusterTrustBundle", "clustertrustbundles", Scope::Cluster, "", 37},
    {"certificates.k8s.io/v1", "PodCertificateRequest", "podcertificaterequests", Scope::Namespace, "", 37},
    {"flowcontrol.apiserver.k8s.io/v1", "FlowSchema", "flowschemas", Scope::Cluster},
    {"flowcontrol.apiserver.k8s.io/v1", "PriorityLevelConfiguration", "prioritylevelconfigurations", Scope::Cluster},
};

Served named_by(const KindRow& row) {
  const std::size_t slash = row.api_version.find('/');
  Served served;
  served.resource = {std::string(row.api_version.substr(0, slash == std::string_view::npos ? 0 : slash)),
                     std::string(row.api_version.substr(slash + 1)), std::string(row.plural), std::string(row.kind),
                     row.scope == Scope::Namespace};
  served.singular = to_lower(row.kind);
  served.short_names = split(row.short_names, ',');
  return served;
}

const KindRules& rules_of(const kube::Resource& resource, int minor) {
  if (resource.kind == "ResourceSlice" && releases::kSlicesSelectableByPool.in(minor))
    return pool_selectable_slice_rules();
  if (resource.kind == "CustomResourceDefinition") return definition_rules();
  if (resource.kind == "ValidatingAdmissionPolicy") return policy_rules();
  return resource.kind == "ValidatingAdmissionPolicyBinding" ? policy_binding_rules() : rules_for(resource);
}

/// A beta version is deprecated three releases after its first, and goes after three more.
std::string deprecation_of(const KindRow& row, int minor) {
  if (row.kind == "ComponentStatus") return "v1 ComponentStatus is deprecated in v1.19+";
  if (row.kind == "Endpoints") return "v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice";
  if (row.api_version.ends_with("v1")) return "";
  int first = row.first_minor;
  if (first == 0 && row.api_version == "resource.k8s.io/v1beta1") first = 32;
  if (first == 0 && row.api_version == "resource.k8s.io/v1beta2") first = 33;
  if (first == 0 || minor < first + 3) return "";
  return fmt::format("{} {} is deprecated in v1.{}+, unavailable in v1.{}+", row.api_version, row.kind, first + 3,
                     first + 6);
}

Served served_by(const KindRow& row, int minor) {
  Served served = named_by(row);
  served.stored_as = served.resource;
  served.warning = deprecation_of(row, minor);
  if (row.kind == "DeviceTaintRule") {
    served.gate = Gate::DRADeviceTaintRules;
    served.stored_as.version = taint_rule_version(minor);
  } else if (row.kind == "PodGroup" || row.kind == "Workload") {
    served.gate = Gate::GenericWorkload;
    served.stored_as.version = pod_group_version(minor);
  } else if (served.resource.group == kube::kDeviceClasses.group) {
    served.stored_as.version = kube::kDeviceClasses.version;
  }
  if (row.kind == "HorizontalPodAutoscaler") served.stored_as.version = "v2";
  if (row.kind == "Event") served.stored_as = {"", "v1", "events", "Event", true};
  served.schema = builtin_schema(row.api_version, row.kind);
  served.stored_schema = builtin_schema(served.stored_as.api_version(), row.kind);
  served.rules = row.api_version == "events.k8s.io/v1" ? &strict_event_rules() : &rules_of(served.stored_as, minor);
  served.stored = row.kind != "Binding" && !row.kind.ends_with("Review");
  served.read_only = row.kind == "ComponentStatus";
  // A CSINode's status is behind a gate that is off.
  served.has_status = served.stored && served.schema->field("status", minor) != nullptr && row.kind != "CSINode";
  if (row.kind == "Deployment" || row.kind == "ReplicaSet" || row.kind == "StatefulSet" ||
      row.kind == "ReplicationController") {
    served.scale = ScalePaths{{"spec", "replicas"}, {"status", "replicas"}, {"spec", "selector"}};
  }
  return served;
}

}  // namespace

bool Served::is_switched_on(const Features& features) const {
  if (!releases::kHasDra.in(features) && resource.group == kube::kDeviceClasses.group) return false;
  if (gate && !features.enabled(*gate)) return false;
  return resource.version == "v1" ||
         features.serves(resource.api_version(), gate && resource.version == stored_as.version);
}

bool Served::answers_to(std::string_view name) const {
  if (const std::size_t dot = name.find('.'); dot != std::string_view::npos) {
    const std::string_view qualifier = name.substr(dot + 1);
    if (qualifier != resource.group && qualifier != resource.version + "." + resource.group) return false;
    name = name.substr(0, dot);
  }
  return name == resource.plural || name == singular || std::ranges::find(short_names, name) != short_names.end() ||
         (custom && name == to_lower(resource.kind));
}

void Served::add_names(std::vector<std::string>& names) const {
  names.insert(names.end(), {singular, resource.plural, resource.kind});
  if (!resource.group.empty()) names.push_back(resource.qualified_name());
  names.insert(names.end(), short_names.begin(), short_names.end());
}

const std::vector<Served>& builtin_resources(int minor_version) {
  static std::mutex mutex;
  static std::map<int, std::vector<Served>> by_release;
  const std::scoped_lock lock(mutex);
  std::vector<Served>& resources = by_release[minor_version];
  if (!resources.empty()) return resources;
  for (const KindRow& row : kServedKinds) {
    if (row.first_minor <= minor_version && minor_version <= row.last_minor)
      resources.push_back(served_by(row, minor_version));
  }
  return resources;
}

}  // namespace fauxlet::fakes::apiserver
