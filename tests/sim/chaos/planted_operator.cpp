#include "fauxlet/core/yaml.hpp"
#include "fauxlet/kube/work_queue.hpp"
#include "tests/sim/chaos/planted.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::string_view kOperatorManifests = R"(
{apiVersion: v1, kind: Namespace, metadata: {name: fleet}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: operator}
rules: [{apiGroups: ["*"], resources: [configmaps, configmaps/finalizers, daemonsets, deviceclasses], verbs: ["*"]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: operator}
roleRef: {kind: ClusterRole, name: operator}
subjects: [{kind: ServiceAccount, name: default, namespace: default}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: operator}
spec:
  selector: {matchLabels: {app: operator}}
  template: {metadata: {labels: {app: operator}}, spec: {containers: [{name: main, image: operator}]}}
)";

constexpr std::string_view kCleanUpFinalizer = "example.com/clean-up";

class PlantedOperator {
 public:
  PlantedOperator(Process& process, Bug bug)
      : api_(process.api),
        bug_(bug),
        owners_(process.executor, api_, kube::kConfigMaps, "fleet", {.labels = "agent"}),
        daemon_sets_(process.executor, api_, kube::kDaemonSets, "fleet", {}),
        queue_(process.executor, {.name = "agent"}, [this](kube::Key key) { return reconcile(owners_.get(key)); }) {
    queue_.follow(owners_);
  }

  Task<> start() {
    co_await owners_.synced();
    co_await daemon_sets_.synced();
    queue_.start();
  }

 private:
  Task<kube::Outcome> reconcile(kube::Object owner) {
    if (!owner) co_return kube::Outcome::done();
    if (owner.deleting()) co_return co_await clean_up(owner);
    if (owner.add_finalizer(kCleanUpFinalizer)) co_return co_await api_.update(kube::kConfigMaps, owner);

    const kube::Object device_class = class_for(owner);
    const kube::ApiResult<kube::Object> applied = co_await api_.apply(kube::kDeviceClasses, device_class);
    if (!applied || !daemon_sets_.controlled_by(owner.uid()).empty()) co_return applied;
    const kube::Object daemon_set = daemon_set_for(owner);
    const kube::ApiResult<kube::Object> created = co_await api_.create(kube::kDaemonSets, daemon_set);
    if (!created && !created.error().already_exists()) co_return created;
    co_return kube::Outcome::again_after(1s, Wait::Deadline);
  }

  Task<kube::Outcome> clean_up(kube::Object owner) {
    if (!owner.remove_finalizer(kCleanUpFinalizer)) co_return kube::Outcome::done();
    if (bug_ == Bug::FinalizerBeforeCleanUp) {
      const kube::ApiResult<kube::Object> released = co_await api_.update(kube::kConfigMaps, owner);
      if (!released) co_return released;
    }
    const kube::ApiResult<> removed = co_await api_.remove(kube::kDeviceClasses, class_for(owner));
    if (!removed && !removed.error().not_found()) co_return removed;
    co_return co_await api_.update(kube::kConfigMaps, owner);
  }

  static kube::Object class_for(const kube::Object& owner) { return {kube::kDeviceClasses, {"", owner.name()}}; }

  kube::Object daemon_set_for(const kube::Object& owner) const {
    kube::Object daemon_set(kube::kDaemonSets, {owner.ns(), ""});
    daemon_set.edit().set_at({"metadata", bug_ == Bug::TwinFromAStaleCache ? "generateName" : "name"}, owner.name());
    daemon_set.edit().set("spec", *parse_yaml(R"(
      selector: {matchLabels: {app: agent}}
      template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: main, image: agent}]}})"));
    daemon_set.set_controller(owner);
    return daemon_set;
  }

  kube::Client& api_;
  Bug bug_;
  kube::Informer owners_;
  kube::Informer daemon_sets_;
  kube::WorkQueue queue_;
};

Task<int> run_planted_operator(Process& process, Bug bug) {
  PlantedOperator planted(process, bug);
  co_await planted.start();
  co_await process.stopping.wait();
  co_return 0;
}

}  // namespace

System planted_operator(Bug bug) {
  const Program program = [bug](Process& process) { return run_planted_operator(process, bug); };
  return {.name = "operator", .manifests = kOperatorManifests, .builtins = {{"operator", "operator", program}}};
}

}  // namespace fauxlet::sim
