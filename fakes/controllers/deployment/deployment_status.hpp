#pragma once

#include <optional>
#include <string_view>

#include "fakes/controllers/deployment/lineage.hpp"

namespace fauxlet::fakes::controllers {

/// A Deployment's status, as one pass builds it up.
class DeploymentStatus {
 public:
  DeploymentStatus(const Deployment& deployment, Time now);

  const Json& json() const { return status_; }

  /// The counts, and the conditions Available and ReplicaFailure.
  void count(const Lineage& lineage);
  /// After `count`: whether the rollout has ended, moved on or run out of time.
  void judge_progress(const Lineage& lineage);
  /// Sets the condition Progressing, if the Deployment has a deadline.
  void set_progress(std::string_view status, std::string_view reason, std::string_view message);

  bool is_complete() const;
  /// How long the rollout may still stand still; none if no clock runs.
  std::optional<Duration> time_left() const;

 private:
  const Json& progress() const;
  bool has_advanced() const;
  void set(Json condition);

  Deployment deployment_;
  Time now_;
  Json status_;
};

}  // namespace fauxlet::fakes::controllers
