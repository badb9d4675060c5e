#include "fakes/controllers/deployment/deployment_status.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include "fakes/controllers/common/writes.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::controllers {
namespace {

constexpr std::int64_t kNoDeadline = std::numeric_limits<std::int32_t>::max();
constexpr std::string_view kTimedOut = "ProgressDeadlineExceeded";
constexpr std::string_view kRolledOut = "NewReplicaSetAvailable";
constexpr std::string_view kPaused = "DeploymentPaused";

std::int64_t deadline_seconds(const Object& deployment) {
  return deployment.spec()["progressDeadlineSeconds"].integer(kNoDeadline);
}

std::int64_t outdated_replicas(const Json& status) {
  return status["replicas"].integer() - status["updatedReplicas"].integer();
}

}  // namespace

DeploymentStatus::DeploymentStatus(const Deployment& deployment, Time now)
    : deployment_(deployment), now_(now), status_(deployment.status()) {
  if (deadline_seconds(deployment) == kNoDeadline) kube::remove_condition(status_, "Progressing");
  if (progress()["reason"] == kTimedOut) return;
  if (deployment.paused()) {
    set_progress("Unknown", kPaused, "Deployment is paused");
  } else if (progress()["reason"] == kPaused) {
    set_progress("Unknown", "DeploymentResumed", "Deployment is resumed");
  }
}

void DeploymentStatus::count(const Lineage& lineage) {
  const std::int64_t available = lineage.total(&Replicated::available);
  status_.set("observedGeneration", deployment_.generation());
  set_count(status_, "replicas", lineage.total(&Replicated::present));
  set_count(status_, "updatedReplicas", lineage.current.present());
  set_count(status_, "readyReplicas", lineage.total(&Replicated::ready));
  set_count(status_, "availableReplicas", available);
  set_count(status_, "unavailableReplicas", std::max<std::int64_t>(0, lineage.total(&Replicated::size) - available));
  set(available >= deployment_.fewest_available()
          ? make_condition("Available", "True", "MinimumReplicasAvailable", "Deployment has minimum availability.")
          : make_condition("Available", "False", "MinimumReplicasUnavailable",
                           "Deployment does not have minimum availability."));

  Json failure;
  for (const Replicated& replica_set : lineage.all()) {
    if (replica_set.condition_is_true("ReplicaFailure")) failure = replica_set.condition("ReplicaFailure");
  }
  if (failure.is_null()) {
    kube::remove_condition(status_, "ReplicaFailure");
  } else {
    set(std::move(failure));
  }
}

void DeploymentStatus::judge_progress(const Lineage& lineage) {
  if (progress()["reason"] == kRolledOut && outdated_replicas(status_) == 0) return;
  const std::string subject =
      lineage.current ? "ReplicaSet " + quote(lineage.current.name()) : "Deployment " + quote(deployment_.name());
  if (is_complete()) {
    set_progress("True", kRolledOut, subject + " has successfully progressed.");
  } else if (has_advanced() && deadline_seconds(deployment_) != kNoDeadline) {
    Json condition = make_condition("Progressing", "True", "ReplicaSetUpdated", subject + " is progressing.");
    condition.set("lastUpdateTime", format_time(now_));
    kube::set_condition(status_, std::move(condition), now_);
  } else if (time_left().value_or(1s) <= 0s) {
    set_progress("False", kTimedOut, subject + " has timed out progressing.");
  }
}

void DeploymentStatus::set_progress(std::string_view status, std::string_view reason, std::string_view message) {
  if (deadline_seconds(deployment_) != kNoDeadline) set(make_condition("Progressing", status, reason, message));
}

bool DeploymentStatus::is_complete() const {
  return std::ranges::all_of(std::initializer_list<const char*>{"replicas", "updatedReplicas", "availableReplicas"},
                             [&](const char* field) { return status_[field].integer() == deployment_.size(); });
}

std::optional<Duration> DeploymentStatus::time_left() const {
  const Json& reason = progress()["reason"];
  const std::optional<Time> moved = parse_time(progress()["lastUpdateTime"].str());
  if (!moved || reason == kRolledOut || reason == kTimedOut || deployment_.paused()) return std::nullopt;
  // The timestamp has lost up to a second.
  return std::clamp(*moved, Time(), now_) + from_seconds(deadline_seconds(deployment_)) + 1s - now_;
}

const Json& DeploymentStatus::progress() const { return status_["conditions"].item_with("type", "Progressing"); }

bool DeploymentStatus::has_advanced() const {
  const Json& before = deployment_.status();
  const auto rose = [&](const char* field) { return status_[field].integer() > before[field].integer(); };
  return rose("updatedReplicas") || rose("readyReplicas") || rose("availableReplicas") ||
         outdated_replicas(status_) < outdated_replicas(before);
}

void DeploymentStatus::set(Json condition) {
  const Json& last = status_["conditions"].item_with("type", condition["type"].str());
  if (last["status"] == condition["status"] && last["reason"] == condition["reason"]) return;
  condition.set("lastUpdateTime", format_time(now_));
  kube::set_condition(status_, std::move(condition), now_);
}

}  // namespace fauxlet::fakes::controllers
