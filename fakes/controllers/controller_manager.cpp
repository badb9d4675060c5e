#include "fakes/controllers/controller_manager.hpp"

#include <memory>
#include <optional>
#include <vector>

#include "fakes/apiserver/webhooks/type_checks.hpp"
#include "fakes/common/attributes_class.hpp"
#include "fakes/common/disruption_budget.hpp"
#include "fakes/common/quota.hpp"
#include "fakes/controllers/claims/claim_provider.hpp"
#include "fakes/controllers/claims/claim_releaser.hpp"
#include "fakes/controllers/claims/pod_group_protector.hpp"
#include "fakes/controllers/common/on_demand.hpp"
#include "fakes/controllers/daemonset/daemon_set_controller.hpp"
#include "fakes/controllers/deployment/deployment_controller.hpp"
#include "fakes/controllers/eviction/device_taint_evictor.hpp"
#include "fakes/controllers/eviction/node_taint_evictor.hpp"
#include "fakes/controllers/eviction/taint_rule_reporter.hpp"
#include "fakes/controllers/garbage/garbage_collector.hpp"
#include "fakes/controllers/garbage/pod_collector.hpp"
#include "fakes/controllers/job/cron_job_controller.hpp"
#include "fakes/controllers/job/job_controller.hpp"
#include "fakes/controllers/job/job_expirer.hpp"
#include "fakes/controllers/job/job_pod_untracker.hpp"
#include "fakes/controllers/namespaces/namespace_deleter.hpp"
#include "fakes/controllers/namespaces/namespace_furnisher.hpp"
#include "fakes/controllers/namespaces/token_filler.hpp"
#include "fakes/controllers/nodes/node_monitor.hpp"
#include "fakes/controllers/nodes/outage_tainter.hpp"
#include "fakes/controllers/policy/autoscaler.hpp"
#include "fakes/controllers/policy/disruption_controller.hpp"
#include "fakes/controllers/policy/policy_type_checker.hpp"
#include "fakes/controllers/policy/quota_controller.hpp"
#include "fakes/controllers/replicaset/replica_set_controller.hpp"
#include "fakes/controllers/roles/role_aggregator.hpp"
#include "fakes/controllers/services/endpoint_controller.hpp"
#include "fakes/controllers/services/endpoint_mirror.hpp"
#include "fakes/controllers/statefulset/stateful_set_controller.hpp"
#include "fakes/controllers/unmodelled.hpp"
#include "fakes/controllers/volumes/attach_detach.hpp"
#include "fakes/controllers/volumes/attributes_class_protector.hpp"
#include "fakes/controllers/volumes/ephemeral_claims.hpp"
#include "fakes/controllers/volumes/volume_binder.hpp"
#include "fakes/controllers/volumes/volume_protector.hpp"
#include "fakes/platform/gated_kinds.hpp"
#include "fakes/platform/releases.hpp"
#include "fauxlet/core/waiting.hpp"

namespace fauxlet::fakes::controllers {
namespace {

std::vector<std::unique_ptr<Controller>> make_controllers(Context& context) {
  std::vector<std::unique_ptr<Controller>> all;
  all.push_back(std::make_unique<NamespaceFurnisher>(context));
  all.push_back(std::make_unique<NamespaceDeleter>(context));
  all.push_back(std::make_unique<NodeMonitor>(context));
  all.push_back(std::make_unique<OutageTainter>(context));
  all.push_back(std::make_unique<NodeTaintEvictor>(context));
  if (releases::kHasDra.in(context.platform.features())) {
    all.push_back(std::make_unique<ClaimProvider>(context, kube::kPods));
    all.push_back(std::make_unique<ClaimReleaser>(context));
  }
  all.push_back(std::make_unique<DaemonSetController>(context));
  all.push_back(std::make_unique<GarbageCollector>(context));
  all.push_back(std::make_unique<PodCollector>(context));
  all.push_back(std::make_unique<ReplicaSetController>(context));
  all.push_back(std::make_unique<DeploymentController>(context));
  all.push_back(std::make_unique<JobController>(context));
  all.push_back(std::make_unique<JobPodUntracker>(context));
  all.push_back(std::make_unique<RoleAggregator>(context));
  if (context.platform.features().enabled(Gate::DRADeviceTaints)) {
    all.push_back(std::make_unique<DeviceTaintEvictor>(context));
  }
  const std::optional<kube::Resource> rules = device_taint_rules(context.platform.features());
  if (rules && releases::kTaintRulesHaveStatus.in(context.platform.features()))
    all.push_back(std::make_unique<TaintRuleReporter>(context, *rules));
  if (const std::optional<kube::Resource> groups = pod_groups(context.platform.features())) {
    all.push_back(std::make_unique<ClaimProvider>(context, *groups));
    all.push_back(std::make_unique<PodGroupProtector>(context, *groups));
  }
  return all;
}

std::vector<OnDemand> controllers_on_demand() {
  return {
      {make_controller<EndpointController>, {kube::kServices, kEndpoints}, EndpointController::is_concerned_with},
      {make_controller<StatefulSetController>, {kube::kStatefulSets}},
      {make_controller<VolumeBinder>, {kube::kPersistentVolumes, kube::kPersistentVolumeClaims}},
      {make_controller<VolumeProtector>, {kube::kPersistentVolumes, kube::kPersistentVolumeClaims}},
      {make_controller<AttributesClassProtector>, {kAttributesClasses}},
      {make_controller<AttachDetach>, {kube::kPersistentVolumes}, is_csi_volume},
      {make_controller<EphemeralClaims>, {kube::kPods}, has_ephemeral_volume},
      {make_controller<JobExpirer>, {kube::kJobs}},
      {make_controller<CronJobController>, {kCronJobs}},
      {make_controller<ReplicationManager>, {kReplicationControllers}},
      {make_controller<Autoscaler>, {kAutoscalers}},
      {make_controller<DisruptionController>, {kDisruptionBudgets}},
      {make_controller<EndpointMirror>, {kEndpoints}, EndpointMirror::is_mirrored},
      {make_controller<QuotaController>, {kResourceQuotas}},
      {make_controller<PolicyTypeChecker>, {apiserver::kAdmissionPolicies}},
      {make_controller<TokenFiller>, {kube::kSecrets}, is_token_secret},
  };
}

}  // namespace

Task<> run_controller_manager(Platform& platform, Executor& executor, kube::Client& api) {
  Catalog caches(executor, api);
  Context context{platform, executor, api, caches, executor.now()};
  const std::vector<std::unique_ptr<Controller>> controllers = make_controllers(context);
  report_missing_controllers(context);
  co_await caches.open();
  for (const auto& controller : controllers) controller->start();
  for (OnDemand& demand : controllers_on_demand()) executor.spawn(run_on_demand(context, std::move(demand)));
  co_await forever();
}

}  // namespace fauxlet::fakes::controllers
