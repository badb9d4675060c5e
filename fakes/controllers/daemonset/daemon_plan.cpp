#include "fakes/controllers/daemonset/daemon_plan.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>

#include "fakes/controllers/common/pod_facts.hpp"
#include "fakes/controllers/common/rollout.hpp"
#include "fakes/controllers/common/writes.hpp"

namespace fauxlet::fakes::controllers {
namespace {

/// A node and the DaemonSet's pods for it.
struct NodePods {
  kube::Node node;
  bool wanted = false;
  /// Bound ones first, then the oldest.
  std::vector<kube::Pod> pods;
  /// The senior active pod of the present template, and of any other.
  kube::Pod current;
  kube::Pod outdated;
};

bool is_senior(const kube::Pod& left, const kube::Pod& right) {
  if (left.node_name().empty() != right.node_name().empty()) return right.node_name().empty();
  return created_before(left, right);
}

bool rolls(const Object& daemon_set) { return daemon_set.spec()["updateStrategy"]["type"] == "RollingUpdate"; }

std::int64_t rolling_limit(const Object& daemon_set, std::string_view field, std::int64_t desired) {
  return scaled_amount(daemon_set.spec()["updateStrategy"]["rollingUpdate"][field], desired, Round::Up);
}

std::int64_t surge_of(const Object& daemon_set, std::int64_t desired) {
  return rolls(daemon_set) ? rolling_limit(daemon_set, "maxSurge", desired) : 0;
}

class DaemonPlanner {
 public:
  DaemonPlanner(const Object& daemon_set, const DaemonPod& wanted, SteadyCounts elsewhere, Time now)
      : daemon_set_(daemon_set), wanted_(wanted), elsewhere_(elsewhere), available_(daemon_set, now) {}

  DaemonPlan plan(const std::vector<Object>& nodes, const std::vector<Object>& pods) && {
    survey(nodes, pods);
    const std::int64_t desired =
        std::ranges::count(places_, true, &NodePods::wanted) + elsewhere_.current + elsewhere_.outdated;
    const bool surging = surge_of(daemon_set_, desired) > 0;
    for (const NodePods& place : places_) {
      repair(place, surging);
      classify(place);
    }
    if (rolls(daemon_set_) && plan_.create_on.empty() && plan_.remove.empty()) {
      if (surging) {
        roll_by_surging(rollout_width(daemon_set_, desired));
      } else {
        roll_by_removing(rollout_width(daemon_set_, desired));
      }
    }
    report(desired);
    plan_.recheck = available_.next_change();
    return std::move(plan_);
  }

 private:
  void survey(const std::vector<Object>& nodes, const std::vector<Object>& pods) {
    std::map<std::string_view, std::size_t> places;
    places_.reserve(nodes.size());
    for (const Object& node : nodes) {
      places.emplace_hint(places.end(), node.name(), places_.size());
      places_.push_back({.node = node, .wanted = wanted_.belongs_on(node)});
    }
    for (const kube::Pod pod : pods) {
      if (pod.finished() && pod.deleting()) continue;
      const auto place = places.find(target_node(pod));
      if (place != places.end()) {
        places_[place->second].pods.push_back(pod);
      } else if (pod.node_name().empty() && !target_node(pod).empty() && !pod.deleting()) {
        plan_.remove.push_back(pod);
        plan_.unsteady.push_back(target_node(pod));
      }
    }
    for (NodePods& place : places_) {
      std::ranges::sort(place.pods, is_senior);
      for (const kube::Pod& pod : place.pods) {
        kube::Pod& role = wanted_.is_current(pod) ? place.current : place.outdated;
        if (!role && pod.active()) role = pod;
      }
    }
  }

  void classify(const NodePods& place) {
    if (place.wanted && place.pods.size() == 1 && available_(place.current ? place.current : place.outdated)) {
      (place.current ? plan_.steady_current : plan_.steady_outdated).push_back(place.node.name());
    } else if (place.wanted || !place.pods.empty()) {
      plan_.unsteady.push_back(place.node.name());
    }
  }

  void repair(const NodePods& place, bool surging) {
    const bool vacant = surging ? !place.current && !place.outdated : place.pods.empty();
    const bool has_finished = std::ranges::any_of(place.pods, &kube::Pod::finished);
    if (place.wanted && vacant && !has_finished) plan_.create_on.push_back(place.node.name());
    if (place.pods.empty()) return;

    const bool may_stay = place.wanted || wanted_.may_stay_on(place.node);
    for (const kube::Pod& pod : place.pods) {
      if (pod.deleting()) continue;
      if (may_stay && pod.finished()) {
        plan_.finished.push_back(pod);
      } else if (!may_stay || !keeps(place, pod, surging)) {
        plan_.remove.push_back(pod);
      }
    }
  }

  bool keeps(const NodePods& place, const kube::Pod& pod, bool surging) {
    const bool is_current = pod.uid() == place.current.uid();
    if (!is_current && pod.uid() != place.outdated.uid()) return false;
    const kube::Pod& rival = is_current ? place.outdated : place.current;
    if (!rival) return true;
    if (!surging) return is_senior(pod, rival);
    return is_current || (pod.ready() && !available_(rival));
  }

  void roll_by_removing(std::int64_t allowance) {
    std::vector<kube::Pod> candidates;
    for (const NodePods& place : places_) {
      if (!place.wanted && place.pods.empty()) continue;
      const kube::Pod& pod = place.current ? place.current : place.outdated;
      const bool serving = available_(pod);
      if (!serving) --allowance;
      if (place.outdated) (serving ? candidates : plan_.remove).push_back(place.outdated);
    }
    for (kube::Pod& pod : candidates) {
      if (allowance-- > 0) plan_.remove.push_back(std::move(pod));
    }
  }

  void roll_by_surging(std::int64_t allowance) {
    std::vector<std::string> candidates;
    for (const NodePods& place : places_) {
      if (!place.outdated) continue;
      if (place.current) {
        --allowance;
      } else if (place.wanted) {
        (available_(place.outdated) ? candidates : plan_.create_on).push_back(place.node.name());
      } else if (available_(place.outdated)) {
        plan_.remove.push_back(place.outdated);
      }
    }
    for (std::string& node : candidates) {
      if (allowance-- > 0) plan_.create_on.push_back(std::move(node));
    }
  }

  void report(std::int64_t desired) {
    std::int64_t scheduled = elsewhere_.current + elsewhere_.outdated;
    std::int64_t misscheduled = 0;
    std::int64_t ready = scheduled;
    std::int64_t available = scheduled;
    std::int64_t updated = elsewhere_.current;
    for (const NodePods& place : places_) {
      if (place.pods.empty()) continue;
      ++(place.wanted ? scheduled : misscheduled);
      if (!place.wanted) continue;
      const kube::Pod& senior = place.pods.front();
      if (senior.ready()) ++ready;
      if (available_(senior)) ++available;
      if (wanted_.is_current(senior)) ++updated;
    }
    Json& status = plan_.status = daemon_set_.status();
    status.set("desiredNumberScheduled", desired);
    status.set("currentNumberScheduled", scheduled);
    status.set("numberMisscheduled", misscheduled);
    status.set("numberReady", ready);
    set_count(status, "numberAvailable", available);
    set_count(status, "numberUnavailable", desired - available);
    set_count(status, "updatedNumberScheduled", updated);
  }

  const Object& daemon_set_;
  const DaemonPod& wanted_;
  SteadyCounts elsewhere_;
  Availability available_;
  std::vector<NodePods> places_;
  DaemonPlan plan_;
};

}  // namespace

DaemonPlan plan_daemon_set(const Object& daemon_set, const DaemonPod& wanted, const std::vector<Object>& nodes,
                           const std::vector<Object>& pods, SteadyCounts elsewhere, Time now) {
  return DaemonPlanner(daemon_set, wanted, elsewhere, now).plan(nodes, pods);
}

std::int64_t rollout_width(const Object& daemon_set, std::int64_t desired) {
  const std::int64_t surge = surge_of(daemon_set, desired);
  return surge > 0 ? surge : std::max<std::int64_t>(1, rolling_limit(daemon_set, "maxUnavailable", desired));
}

}  // namespace fauxlet::fakes::controllers
