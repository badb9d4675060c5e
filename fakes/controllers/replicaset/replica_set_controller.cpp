#include "fakes/controllers/replicaset/replica_set_controller.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "fakes/controllers/common/pod_facts.hpp"
#include "fakes/controllers/common/writes.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::controllers {
namespace {

bool is_active_pod(const Object& pod) { return kube::Pod(pod).active(); }

std::int64_t shortfall(const Object& replica_set, const std::vector<kube::Pod>& active) {
  return replica_set.deleting() ? 0 : replica_set.spec()["replicas"].integer(1) - std::ssize(active);
}

Json count_replicas(const Object& replica_set, const std::vector<kube::Pod>& active, Availability& available) {
  const Json& labels = replica_set.spec()["template"]["metadata"]["labels"];
  Json status = replica_set.status();
  status.set("observedGeneration", replica_set.generation());
  status.set("replicas", active.size());
  set_count(status, "fullyLabeledReplicas", std::ranges::count_if(active, [&](const kube::Pod& pod) {
              return kube::has_labels(pod.labels(), labels);
            }));
  set_count(status, "readyReplicas", std::ranges::count_if(active, &kube::Pod::ready));
  set_count(status, "availableReplicas",
            std::ranges::count_if(active, [&](const kube::Pod& pod) { return available(pod); }));
  return status;
}

}  // namespace

const kube::Resource kReplicationControllers{"", "v1", "replicationcontrollers", "ReplicationController", true};

ReplicaSetController::ReplicaSetController(Context& context, const kube::Resource& resource, const std::string& name)
    : Controller(context, name, 16),
      replica_sets_(context.caches.of(resource)),
      control_(context, queue, events, resource),
      pods_(context, queue, resource, kube::kPods) {}

Task<Outcome> ReplicaSetController::reconcile(Key key) {
  const Object replica_set = replica_sets_.get(key);
  if (!replica_set) co_return Outcome::done();
  const auto caught_up = co_await control_.caught_up(replica_set);
  if (!caught_up || !*caught_up) co_return caught_up;
  const auto pods = co_await pods_.gather(replica_set, is_active_pod);
  if (!pods) co_return pods;
  const std::vector<kube::Pod> active(pods->begin(), pods->end());

  const auto resized = co_await resize(replica_set, active);
  Availability available(replica_set, executor.now());
  Json status = count_replicas(replica_set, active, available);
  if (available.next_change()) queue.add_after(key, *available.next_change(), Wait::Deadline);
  if (resized) {
    kube::remove_condition(status, "ReplicaFailure");
  } else if (replica_set.condition("ReplicaFailure").is_null()) {
    const char* reason = shortfall(replica_set, active) > 0 ? "FailedCreate" : "FailedDelete";
    kube::set_condition(status, make_condition("ReplicaFailure", "True", reason, resized.error().message),
                        executor.now());
  }
  const auto written = co_await write_status(api, replica_sets_.resource(), replica_set, status);
  co_return resized ? unless_gone(written) : resized;
}

Task<ApiResult<>> ReplicaSetController::resize(Object replica_set, const std::vector<kube::Pod>& active) {
  const std::int64_t missing = shortfall(replica_set, active);
  if (missing < 0) return control_.remove(replica_set, most_expendable(active, -missing, crowding_around(replica_set)));
  std::vector<kube::Pod> fresh;
  if (missing > 0) fresh.assign(std::min(missing, kMostPodsPerPass), pod_from_template(replica_set));
  return control_.create(replica_set, std::move(fresh));
}

// The application is all the ReplicaSets of one Deployment.
Crowding ReplicaSetController::crowding_around(const Object& replica_set) {
  Crowding crowding;
  for (const Object& sibling : replica_sets_.controlled_by(replica_set.controller()["uid"].str())) {
    for (const kube::Pod pod : context.caches.of(kube::kPods).controlled_by(sibling.uid())) {
      if (pod.active()) ++crowding[pod.node_name()];
    }
  }
  return crowding;
}

}  // namespace fauxlet::fakes::controllers
