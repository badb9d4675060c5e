#include "fakes/controllers/daemonset/steady_nodes.hpp"

namespace fauxlet::fakes::controllers {

void SteadyNodes::reopen(const std::string& node) {
  current_.erase(node);
  outdated_.erase(node);
  open_.insert(node);
  disturbed_ = true;
}

void SteadyNodes::begin_pass(std::int64_t outdated) {
  for (; outdated > 0 && !outdated_.empty(); --outdated) open_.insert(outdated_.extract(outdated_.begin()));
  disturbed_ = false;
}

void SteadyNodes::end_pass(const DaemonPlan& plan) {
  if (disturbed_) return;
  open_ = {plan.unsteady.begin(), plan.unsteady.end()};
  current_.insert(plan.steady_current.begin(), plan.steady_current.end());
  outdated_.insert(plan.steady_outdated.begin(), plan.steady_outdated.end());
}

}  // namespace fauxlet::fakes::controllers
