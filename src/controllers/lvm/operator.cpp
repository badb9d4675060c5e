#include "src/controllers/lvm/operator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "src/controllers/lvm/teardown.hpp"

namespace fauxlet::controllers::lvm {
namespace {

const Probe kSecondCluster("lvm/second-cluster", "The LVM operator found more than one LVMCluster");
const Probe kTeardownWaited("lvm/teardown-waited",
                            "The LVM operator waited for an object to go before deleting the next");

const kube::Key kWholeCluster{"", "pass"};
constexpr Duration kTeardownLook = 10s;

}  // namespace

Operator::Operator(Executor& executor, kube::Client& api, Options options)
    : executor_(executor),
      api_(api),
      options_(std::move(options)),
      queue_(executor, {.name = "lvmcluster", .back_off = {.longest = 30s}},
             [this](const kube::Key& /*key*/) { return reconcile(); }),
      clusters_(executor, api, kLvmClusters, "", {}),
      nodes_(executor, api, kube::kNodes, "", {}),
      refusals_(executor, api, kube::kEvents, options_.installation.ns, {.fields = "reason=FailedCreate"}),
      node_statuses_(executor, api, kNodeStatuses, options_.installation.ns),
      csi_drivers_(executor, api, kube::kCsiDrivers, ""),
      daemon_sets_(executor, api, kube::kDaemonSets, options_.installation.ns),
      volume_groups_(executor, api, kVolumeGroups, options_.installation.ns),
      storage_classes_(executor, api, kube::kStorageClasses, "") {
  nodes_.on_change([this](const kube::Object& before, const kube::Object& after) {
    if (before.labels() != after.labels()) queue_.add(kWholeCluster);
  });
  executor.spawn(start());
}

Task<> Operator::start() {
  const std::vector<kube::Informer*> followed = {&clusters_,
                                                 &node_statuses_.cache(),
                                                 &refusals_,
                                                 &csi_drivers_.cache(),
                                                 &daemon_sets_.cache(),
                                                 &volume_groups_.cache(),
                                                 &storage_classes_.cache()};
  for (kube::Informer* informer : followed) {
    follow(*informer);
    co_await informer->synced();
  }
  co_await nodes_.synced();
  queue_.start();
}

void Operator::follow(kube::Informer& informer) {
  informer.on_change(
      [this](const kube::Object& /*before*/, const kube::Object& /*after*/) { queue_.add(kWholeCluster); });
}

Task<kube::Outcome> Operator::reconcile() {
  std::vector<kube::Object> clusters = clusters_.all();
  for (const kube::Object& cluster : clusters) {
    if (cluster.deleting() && cluster.has_finalizer(kFinalizer)) co_return co_await release(cluster);
  }
  std::erase_if(clusters, [](const kube::Object& cluster) { return cluster.deleting(); });
  if (clusters.empty()) co_return kube::Outcome::done();
  if (clusters.size() > 1) co_return co_await refuse_all(clusters);
  co_return co_await serve(clusters.front());
}

Task<kube::Outcome> Operator::serve(LvmCluster cluster) {
  // The update's event brings the next pass.
  if (cluster.add_finalizer(kFinalizer)) co_return co_await api_.update(kLvmClusters, cluster);
  const auto daemon_sets = co_await apply(cluster);
  if (!daemon_sets) co_return co_await fail(cluster, daemon_sets.error());
  const Readiness verdict = judge(*daemon_sets, refusals_.all(), gather(cluster));
  co_return co_await report(cluster, verdict);
}

Task<kube::ApiResult<std::vector<kube::Object>>> Operator::apply(LvmCluster cluster) {
  kube::ApiResult<> done = co_await learn_own_image();
  if (done) done = co_await detect_openshift();
  if (!done) co_return done.error();

  const Wanted wanted = wanted_for(cluster, options_.installation);
  const std::vector<kube::Object> csi_driver = {wanted.csi_driver};
  auto kept = co_await csi_drivers_.keep(csi_driver);
  if (kept && constraints_) kept = co_await constraints_->keep(wanted.security_constraints);
  if (kept) kept = co_await daemon_sets_.keep(wanted.daemon_sets);
  const auto daemon_sets = kept;
  if (kept) kept = co_await volume_groups_.keep(wanted.volume_groups);
  if (kept) kept = co_await storage_classes_.keep(wanted.storage_classes);
  if (!kept) co_return kept;

  const Json any_labels = Json::map();
  const Json own_labels = Json::map().set(kManagedByLabel, kManagedBy);
  done = co_await volume_groups_.prune(wanted.volume_groups, any_labels);
  if (done) done = co_await storage_classes_.prune(wanted.storage_classes, own_labels);
  if (done) done = co_await node_statuses_.prune(reports_in_use(cluster), any_labels);
  if (!done) co_return done.error();
  co_return daemon_sets;
}

Task<kube::Outcome> Operator::release(LvmCluster cluster) {
  // A copy of the LVMCluster in force may carry its finalizer, and must take nothing with it.
  const auto stays_in_force = [](const kube::Object& other) {
    return !other.deleting() && other.has_finalizer(kFinalizer);
  };
  if (std::ranges::none_of(clusters_.all(), stays_in_force)) {
    const kube::ApiResult<> detected = co_await detect_openshift();
    if (!detected) co_return co_await fail(cluster, detected.error());
    Wanted wanted = wanted_for(cluster, options_.installation);
    if (!constraints_) wanted.security_constraints.clear();
    const auto remaining = co_await tear_down(api_, wanted, options_.installation.ns);
    if (!remaining) co_return co_await fail(cluster, remaining.error());
    if (!remaining->empty()) {
      executor_.reach(kTeardownWaited);
      const Readiness verdict{"Deleting", fmt::format("waiting for {} to go", *remaining)};
      const kube::Outcome reported = co_await report(cluster, verdict);
      co_return reported.failure ? reported : kube::Outcome::again_after(kTeardownLook, Wait::Retry);
    }
  }
  cluster.remove_finalizer(kFinalizer);
  const kube::ApiResult<kube::Object> released = co_await api_.update(kLvmClusters, cluster);
  co_return released || released.error().not_found() ? kube::Outcome::done() : kube::Outcome(released);
}

Task<kube::Outcome> Operator::refuse_all(std::vector<kube::Object> clusters) {
  executor_.reach(kSecondCluster);
  std::vector<std::string> names;
  for (const kube::Object& cluster : clusters) names.push_back(cluster.key().str());
  const Readiness verdict{"MultipleClusters",
                          "nothing is changed while there is more than one LVMCluster: " + join(names, ", ")};
  for (const kube::Object& cluster : clusters) {
    const kube::Outcome reported = co_await report(cluster, verdict);
    if (reported.failure) co_return reported;
  }
  co_return kube::Outcome::done();
}

Task<kube::ApiResult<>> Operator::learn_own_image() {
  std::string& image = options_.installation.operator_image;
  if (!image.empty()) co_return kube::ApiResult<>();
  const kube::Key key{options_.installation.ns, options_.pod_name};
  const kube::ApiResult<kube::Object> pod = co_await api_.get(kube::kPods, key);
  if (!pod) co_return pod.error();
  image = pod->spec()["containers"].item_with("name", "manager")["image"].str();
  if (image.empty())
    co_return kube::ApiError{.message = fmt::format("pod {} has no container called manager", key.str())};
  co_return kube::ApiResult<>();
}

// Only a yes is remembered: constraints may come later, and a refused pod then brings a pass.
Task<kube::ApiResult<>> Operator::detect_openshift() {
  if (constraints_ || !options_.manages_constraints) co_return kube::ApiResult<>();
  const kube::Key privileged{"", "privileged"};
  const kube::ApiResult<kube::Object> found = co_await api_.get(kSecurityConstraints, privileged);
  if (!found && !found.error().not_found()) co_return found.error();
  if (found) {
    follow(constraints_.emplace(executor_, api_, kSecurityConstraints, "").cache());
    co_await constraints_->cache().synced();
  }
  co_return kube::ApiResult<>();
}

Task<kube::Outcome> Operator::fail(LvmCluster cluster, kube::ApiError error) {
  // A cache that is behind is no news to the user.
  if (!error.conflict() && !error.already_exists()) {
    const Readiness verdict{"ReconcileFailed", error.message};
    co_await report(cluster, verdict);
  }
  co_return error;
}

Task<kube::Outcome> Operator::report(LvmCluster cluster, Readiness verdict) {
  const Json status = status_of(cluster, verdict, gather(cluster), executor_.now());
  if (status == cluster.status()) co_return kube::Outcome::done();
  cluster.edit().set("status", status);
  co_return co_await api_.update_status(kLvmClusters, cluster);
}

std::vector<kube::Object> Operator::reports_in_use(const LvmCluster& cluster) const {
  std::vector<kube::Object> reports = node_statuses_.cache().all();
  std::erase_if(reports, [&](const kube::Object& report) {
    const kube::Node node = nodes_.get({"", report.name()});
    const auto selects = [&node](const Json& device_class) {
      return node.matches_selector(device_class["nodeSelector"]);
    };
    return !node || std::ranges::none_of(cluster.device_classes(), selects);
  });
  return reports;
}

Json Operator::gather(const LvmCluster& cluster) const {
  std::vector<NodeReport> reports;
  for (const auto& [key, status] : node_statuses_.cache().objects())
    reports.push_back({nodes_.get({"", key.name}), status.spec()["nodeStatus"]});
  return gather_classes(cluster, reports);
}

}  // namespace fauxlet::controllers::lvm
