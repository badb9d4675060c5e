#include "fakes/apiserver/kinds/kinds.hpp"

#include "fakes/apiserver/kinds/standard_rules.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

const KindRules& service_account_rules() {
  static const StandardRules rules({.returns_deleted_object = true});
  return rules;
}

struct KnownKind {
  std::string_view plural;
  std::string_view group;
  const KindRules& (*rules)();
};

constexpr KnownKind kKnownKinds[] = {
    {"pods", "", pod_rules},
    {"events", "", event_rules},
    {"nodes", "", node_rules},
    {"configmaps", "", config_map_rules},
    {"namespaces", "", namespace_rules},
    {"secrets", "", secret_rules},
    {"serviceaccounts", "", service_account_rules},
    {"services", "", service_rules},
    {"endpoints", "", endpoints_rules},
    {"limitranges", "", limit_range_rules},
    {"podtemplates", "", pod_template_rules},
    {"replicationcontrollers", "", replication_controller_rules},
    {"resourcequotas", "", resource_quota_rules},
    {"apiservices", "apiregistration.k8s.io", api_service_rules},
    {"horizontalpodautoscalers", "autoscaling", autoscaler_rules},
    {"cronjobs", "batch", cron_job_rules},
    {"certificatesigningrequests", "certificates.k8s.io", signing_request_rules},
    {"endpointslices", "discovery.k8s.io", endpoint_slice_rules},
    {"flowschemas", "flowcontrol.apiserver.k8s.io", flow_schema_rules},
    {"prioritylevelconfigurations", "flowcontrol.apiserver.k8s.io", priority_level_rules},
    {"ingresses", "networking.k8s.io", ingress_rules},
    {"ingressclasses", "networking.k8s.io", ingress_class_rules},
    {"ipaddresses", "networking.k8s.io", ip_address_rules},
    {"networkpolicies", "networking.k8s.io", network_policy_rules},
    {"servicecidrs", "networking.k8s.io", service_cidr_rules},
    {"runtimeclasses", "node.k8s.io", runtime_class_rules},
    {"poddisruptionbudgets", "policy", disruption_budget_rules},
    {"resourceclaims", "resource.k8s.io", claim_rules},
    {"resourceclaimtemplates", "resource.k8s.io", claim_template_rules},
    {"resourceslices", "resource.k8s.io", slice_rules},
    {"deviceclasses", "resource.k8s.io", device_class_rules},
    {"devicetaintrules", "resource.k8s.io", device_taint_rule_rules},
    {"controllerrevisions", "apps", controller_revision_rules},
    {"daemonsets", "apps", daemon_set_rules},
    {"deployments", "apps", deployment_rules},
    {"replicasets", "apps", replica_set_rules},
    {"jobs", "batch", job_rules},
    {"leases", "coordination.k8s.io", lease_rules},
    {"priorityclasses", "scheduling.k8s.io", priority_class_rules},
    {"podgroups", "scheduling.k8s.io", pod_group_rules},
    {"workloads", "scheduling.k8s.io", workload_rules},
    {"roles", "rbac.authorization.k8s.io", role_rules},
    {"clusterroles", "rbac.authorization.k8s.io", role_rules},
    {"rolebindings", "rbac.authorization.k8s.io", role_binding_rules},
    {"clusterrolebindings", "rbac.authorization.k8s.io", role_binding_rules},
    {"statefulsets", "apps", stateful_set_rules},
    {"persistentvolumes", "", volume_rules},
    {"persistentvolumeclaims", "", volume_claim_rules},
    {"volumeattachments", "storage.k8s.io", volume_attachment_rules},
    {"volumeattributesclasses", "storage.k8s.io", attributes_class_rules},
    {"csinodes", "storage.k8s.io", csi_node_rules},
    {"csistoragecapacities", "storage.k8s.io", storage_capacity_rules},
    {"csidrivers", "storage.k8s.io", csi_driver_rules},
    {"storageclasses", "storage.k8s.io", storage_class_rules},
    {"mutatingwebhookconfigurations", "admissionregistration.k8s.io", webhook_configuration_rules},
    {"validatingwebhookconfigurations", "admissionregistration.k8s.io", webhook_configuration_rules},
};

}  // namespace

const KindRules& rules_for(const kube::Resource& resource) {
  for (const KnownKind& known : kKnownKinds) {
    if (known.plural == resource.plural && known.group == resource.group) return known.rules();
  }
  static const StandardRules metadata_only({.strict_finalizers = false});
  return metadata_only;
}

}  // namespace fauxlet::fakes::apiserver
