#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "fakes/controllers/daemonset/daemon_plan.hpp"

namespace fauxlet::fakes::controllers {

/// Remembers where one version of a DaemonSet has nothing to put right, so that a pass looks only at the other
/// nodes and a rollout costs in proportion to the nodes, not to their square.
class SteadyNodes {
 public:
  /// `version` names all that was judged by, apart from the nodes and pods.
  explicit SteadyNodes(std::string version) : version_(std::move(version)) {}

  const std::string& version() const { return version_; }
  const std::set<std::string>& open() const { return open_; }
  SteadyCounts counts() const { return {std::ssize(current_), std::ssize(outdated_)}; }

  /// For when the node, or a pod for it, has changed.
  void reopen(const std::string& node);
  /// Opens this many nodes with an outdated pod, for a rollout to choose from.
  void begin_pass(std::int64_t outdated);
  /// Does nothing if a node was reopened during the pass.
  void end_pass(const DaemonPlan& plan);

 private:
  std::string version_;
  std::set<std::string> open_;
  std::set<std::string> current_;
  std::set<std::string> outdated_;
  bool disturbed_ = false;
};

}  // namespace fauxlet::fakes::controllers
