#pragma once

#include "fakes/apiserver/kind_rules.hpp"

namespace fauxlet::fakes::apiserver {

const KindRules& pod_rules();

const KindRules& config_map_rules();
const KindRules& event_rules();
/// For an Event that is written through `events.k8s.io`.
const KindRules& strict_event_rules();
const KindRules& lease_rules();
const KindRules& namespace_rules();
const KindRules& node_rules();
const KindRules& secret_rules();
const KindRules& service_rules();

const KindRules& controller_revision_rules();
const KindRules& daemon_set_rules();
const KindRules& deployment_rules();
const KindRules& job_rules();
const KindRules& replica_set_rules();
const KindRules& stateful_set_rules();

const KindRules& autoscaler_rules();
const KindRules& cron_job_rules();
const KindRules& pod_template_rules();
const KindRules& replication_controller_rules();

const KindRules& endpoint_slice_rules();
const KindRules& endpoints_rules();
const KindRules& ingress_rules();
const KindRules& ingress_class_rules();
const KindRules& ip_address_rules();
const KindRules& network_policy_rules();
const KindRules& service_cidr_rules();

const KindRules& disruption_budget_rules();
const KindRules& flow_schema_rules();
const KindRules& limit_range_rules();
const KindRules& priority_level_rules();
const KindRules& resource_quota_rules();

const KindRules& api_service_rules();
const KindRules& runtime_class_rules();
const KindRules& signing_request_rules();
/// Gives an APIService the condition that says that this server answers for it.
void mark_as_local_api(Json& api, Time now);

const KindRules& claim_rules();
const KindRules& claim_template_rules();
const KindRules& device_class_rules();
const KindRules& device_taint_rule_rules();
const KindRules& slice_rules();
/// From Kubernetes 1.37 on, a field selector may name the pool.
const KindRules& pool_selectable_slice_rules();

const KindRules& pod_group_rules();
const KindRules& workload_rules();

const KindRules& attributes_class_rules();
const KindRules& csi_driver_rules();
const KindRules& csi_node_rules();
const KindRules& storage_capacity_rules();
const KindRules& volume_attachment_rules();
const KindRules& volume_claim_rules();
const KindRules& volume_rules();

const KindRules& priority_class_rules();
const KindRules& role_rules();
const KindRules& role_binding_rules();
const KindRules& storage_class_rules();
const KindRules& webhook_configuration_rules();

}  // namespace fauxlet::fakes::apiserver
