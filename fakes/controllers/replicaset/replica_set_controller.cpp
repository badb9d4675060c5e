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

std::int64_t shortfall(const Object& replica_set, const Replicas& active) {
  return replica_set.deleting() ? 0 : replica_set.spec()["replicas"].integer(1) - active.size();
}

Json count_replicas(const Object& replica_set, const Replicas& active, Availability& available) {
  const Json& labels = replica_set.spec()["template"]["metadata"]["labels"];
  Json status = replica_set.status();
  status.set("observedGeneration", replica_set.generation());
  status.set("replicas", active.size());
  set_count(status, "fullyLabeledReplicas", active.selected_by(kube::LabelSelector::from_labels(labels)));
  set_count(status, "readyReplicas", active.ready());
  set_count(status, "availableReplicas", active.count_available(available));
  return status;
}

}  // namespace

const kube::Resource kReplicationControllers{"", "v1", "replicationcontrollers", "ReplicationController", true};

ReplicaSetController::ReplicaSetController(Context& context, const kube::Resource& resource, const std::string& name)
    : Controller(context, name, 16),
      replica_sets_(context.caches.of(resource)),
      control_(context, queue, events, resource),
      pods_(context, queue, resource, kube::kPods) {
  context.caches.of(kube::kPods).on_change([this](const Object& before, const Object& after) {
    on_pod(before, after);
  });
}

void ReplicaSetController::on_pod(const kube::Pod& before, const kube::Pod& after) {
  const auto owner_of = [this](const kube::Pod& pod) {
    const Json& owner = pod.controller();
    return owner["kind"] == replica_sets_.resource().kind && pod.active() ? Key{pod.ns(), owner["uid"].str()} : Key();
  };
  const Key left = owner_of(before);
  const Key joined = owner_of(after);
  if (left != Key() && left != joined) {
    replicas_[left].update(before, {});
    if (replicas_[left].size() == 0) replicas_.erase(left);
  }
  if (joined != Key()) replicas_[joined].update(left == joined ? before : kube::Pod(), after);
}

Replicas* ReplicaSetController::settled_replicas_of(const Object& replica_set) {
  const auto found = replicas_.find({replica_set.ns(), replica_set.uid()});
  if (found == replicas_.end() || pods_.has_orphans_for(replica_set)) return nullptr;
  return found->second.selected_by(selector_of(replica_set)) == found->second.size() ? &found->second : nullptr;
}

Task<Outcome> ReplicaSetController::reconcile(Key key) {
  const Object replica_set = replica_sets_.get(key);
  if (!replica_set) co_return Outcome::done();
  const auto caught_up = co_await control_.caught_up(replica_set);
  if (!caught_up || !*caught_up) co_return caught_up;
  Replicas gathered;
  Replicas* active = settled_replicas_of(replica_set);
  if (active == nullptr) {
    const auto pods = co_await pods_.gather(replica_set, is_active_pod);
    if (!pods) co_return pods;
    for (const Object& pod : *pods) gathered.update({}, pod);
    active = &gathered;
  }

  // The replicas may change or go while this waits, so it reads all that it needs first.
  Availability available(replica_set, executor.now());
  Json status = count_replicas(replica_set, *active, available);
  if (available.next_change()) queue.add_after(key, *available.next_change(), Wait::Deadline);
  const char* reason = shortfall(replica_set, *active) > 0 ? "FailedCreate" : "FailedDelete";
  const auto resized = co_await resize(replica_set, *active);
  if (resized) {
    kube::remove_condition(status, "ReplicaFailure");
  } else if (replica_set.condition("ReplicaFailure").is_null()) {
    kube::set_condition(status, make_condition("ReplicaFailure", "True", reason, resized.error().message),
                        executor.now());
  }
  const auto written = co_await write_status(api, replica_sets_.resource(), replica_set, status);
  co_return resized ? unless_gone(written) : resized;
}

Task<ApiResult<>> ReplicaSetController::resize(Object replica_set, Replicas& active) {
  const std::int64_t missing = shortfall(replica_set, active);
  if (missing < 0) {
    std::vector<const Replicas*> application;
    for (const Object& sibling : replica_sets_.controlled_by(replica_set.controller()["uid"].str())) {
      if (const auto found = replicas_.find({sibling.ns(), sibling.uid()}); found != replicas_.end())
        application.push_back(&found->second);
    }
    return control_.remove(replica_set, active.choose_expendable(-missing, application));
  }
  std::vector<kube::Pod> fresh;
  if (missing > 0) fresh.assign(std::min(missing, kMostPodsPerPass), pod_from_template(replica_set));
  return control_.create(replica_set, std::move(fresh));
}

}  // namespace fauxlet::fakes::controllers
