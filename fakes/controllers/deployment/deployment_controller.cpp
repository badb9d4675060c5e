#include "fakes/controllers/deployment/deployment_controller.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "fakes/controllers/common/writes.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

DeploymentController::DeploymentController(Context& context)
    : Controller(context, "deployment-controller", 16),
      deployments_(context.caches.of(kube::kDeployments)),
      replica_sets_(context.caches.of(kube::kReplicaSets)),
      pods_(context.caches.of(kube::kPods)),
      family_(context, queue, kube::kDeployments, kube::kReplicaSets) {
  deployments_.on_change([this](const Object& before, const Object& after) {
    if (!after) set_deadline(before.key(), std::nullopt);
  });
  pods_.on_change([this](const kube::Pod& before, const kube::Pod& after) {
    if (!after || after.finished()) on_pod_ended(before);
  });
}

// A ReplicaSet's status leaves out terminating pods, which a Recreate rollout waits for.
void DeploymentController::on_pod_ended(const Object& pod) {
  const Object replica_set = replica_sets_.get({pod.ns(), pod.controller()["name"].str()});
  const Deployment deployment = deployments_.get({pod.ns(), replica_set.controller()["name"].str()});
  if (deployment && !deployment.rolls()) family_.wake(deployment.key(), deployment.size());
}

bool DeploymentController::has_old_pods(const Lineage& lineage) {
  return std::ranges::any_of(lineage.old, [&](const Replicated& replica_set) {
    return !replica_set.is_drained() || !std::ranges::all_of(pods_.controlled_by(replica_set.uid()),
                                                             [](const kube::Pod& pod) { return pod.finished(); });
  });
}

Task<Outcome> DeploymentController::reconcile(Key key) {
  const Deployment deployment = deployments_.get(key);
  if (!deployment) co_return Outcome::done();
  const auto replica_sets = co_await family_.gather(deployment);
  if (!replica_sets) co_return replica_sets;
  Lineage lineage(deployment, *replica_sets);
  const auto refreshed = co_await refresh_current(lineage);
  if (!refreshed) co_return refreshed;

  DeploymentStatus status(deployment, executor.now());
  const bool only_scales = deployment.paused() || was_rescaled(lineage);
  ApiResult<> acted;
  if (deployment.deleting()) {
    status.count(lineage);
  } else if (only_scales) {
    acted = co_await resize(lineage, plan_scaling(lineage));
    status.count(lineage);
  } else {
    acted = co_await roll_out(lineage, status);
  }
  if (!acted && (acted.error().conflict() || acted.error().already_exists())) co_return acted;
  if (acted && (deployment.paused() || status.is_complete())) acted = co_await prune(expired_history(lineage));

  const std::optional<Duration> left = status.time_left();
  set_deadline(key, left > 0s ? left : std::nullopt);
  const auto published = co_await publish(lineage, status.json());
  co_return acted ? published : acted;
}

Task<ApiResult<>> DeploymentController::roll_out(Lineage& lineage, DeploymentStatus& status) {
  if (lineage.current && lineage.deployment.condition("Progressing").is_null()) {
    status.set_progress("True", "FoundNewReplicaSet", "Found new replica set " + quote(lineage.current.name()));
  }
  ApiResult<> acted;
  if (!lineage.deployment.rolls() && has_old_pods(lineage)) {
    acted = co_await resize(lineage, empty_the_old(lineage));
  } else if (!lineage.current) {
    acted = co_await create_current(lineage, status);
  } else {
    acted = co_await resize(lineage, plan_rollout(lineage));
  }
  if (!acted) co_return acted;
  status.count(lineage);
  status.judge_progress(lineage);
  co_return acted;
}

Task<ApiResult<>> DeploymentController::refresh_current(Lineage& lineage) {
  if (!lineage.current) co_return ApiResult<>();
  const Replicated wanted = lineage.wanted_current();
  if (wanted == lineage.current) co_return ApiResult<>();
  const auto updated = co_await api.update(kube::kReplicaSets, wanted);
  if (!updated) co_return updated.error();
  lineage.current = *updated;
  co_return ApiResult<>();
}

Task<ApiResult<>> DeploymentController::create_current(Lineage& lineage, DeploymentStatus& status) {
  const Replicated wanted = lineage.resized(lineage.wanted_current(), room_for_current(lineage));
  const auto created = co_await api.create(kube::kReplicaSets, wanted);
  if (created) {
    lineage.current = *created;
    announce(lineage, lineage.current, 0);
    status.set_progress("True", "NewReplicaSetCreated", "Created new replica set " + quote(wanted.name()));
    co_return ApiResult<>();
  }
  const kube::ApiError& error = created.error();
  if (error.already_exists()) {
    const Object namesake = replica_sets_.get(wanted.key());
    if (namesake && !(namesake.controlled_by(lineage.deployment) && lineage.is_current(namesake))) {
      const auto counted = co_await count_collision(api, kube::kDeployments, lineage.deployment);
      if (!counted) co_return counted.error();
    }
  } else if (!error.has_cause("NamespaceTerminating")) {
    const std::string message =
        fmt::format("Failed to create new replica set {}: {}", quote(wanted.name()), error.message);
    status.set_progress("False", "ReplicaSetCreateError", message);
    events.warning(lineage.deployment, "ReplicaSetCreateError", message);
  }
  co_return error;
}

Task<ApiResult<>> DeploymentController::resize(Lineage& lineage, std::vector<Resize> steps) {
  for (const Resize& step : steps) {
    const Replicated wanted = lineage.resized(step.replica_set, step.size);
    if (wanted == step.replica_set) continue;
    const auto updated = co_await api.update(kube::kReplicaSets, wanted);
    if (!updated) co_return updated.error();
    announce(lineage, *updated, step.replica_set.size());
    const auto old = std::ranges::find(lineage.old, updated->uid(), &Object::uid);
    (old == lineage.old.end() ? lineage.current : *old) = *updated;
  }
  co_return ApiResult<>();
}

void DeploymentController::announce(const Lineage& lineage, const Replicated& scaled, std::int64_t former_size) {
  if (scaled.size() == former_size) return;
  events.normal(lineage.deployment, "ScalingReplicaSet",
                fmt::format("Scaled {} replica set {} from {} to {}", scaled.size() > former_size ? "up" : "down",
                            scaled.name(), former_size, scaled.size()));
}

Task<ApiResult<>> DeploymentController::prune(std::vector<Replicated> expired) {
  for (const Replicated& replica_set : expired) {
    const auto removed = co_await api.remove(kube::kReplicaSets, replica_set);
    if (!unless_gone(removed)) co_return removed;
  }
  co_return ApiResult<>();
}

// The revision goes with the status, since any other change of an annotation starts a new generation.
Task<ApiResult<>> DeploymentController::publish(const Lineage& lineage, Json status) {
  Object wanted = lineage.deployment;
  wanted.edit().set("status", std::move(status));
  if (lineage.current) wanted.set_annotation(kRevisionAnnotation, std::to_string(lineage.current.revision()));
  if (wanted == lineage.deployment) co_return ApiResult<>();
  const auto written = co_await api.update_status(kube::kDeployments, wanted);
  co_return unless_gone(written);
}

}  // namespace fauxlet::fakes::controllers
