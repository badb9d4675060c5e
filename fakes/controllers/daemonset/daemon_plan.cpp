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
struct Site {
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
        std::ranges::count(sites_, true, &Site::wanted) + elsewhere_.current + elsewhere_.outdated;
    const bool surging = surge_of(daemon_set_, desired) > 0;
    for (const Site& site : sites_) {
      repair(site, surging);
      classify(site);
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
    sites_.reserve(nodes.size());
    for (const Object& node : nodes) {
      places.emplace_hint(places.end(), node.name(), sites_.size());
      sites_.push_back({.node = node, .wanted = wanted_.belongs_on(node)});
    }
    for (const kube::Pod pod : pods) {
      if (pod.finished() && pod.deleting()) continue;
      const auto place = places.find(target_node(pod));
      if (place != places.end()) {
        sites_[place->second].pods.push_back(pod);
      } else if (pod.node_name().empty() && !target_node(pod).empty() && !pod.deleting()) {
        plan_.remove.push_back(pod);
        plan_.unsteady.push_back(target_node(pod));
      }
    }
    for (Site& site : sites_) {
      std::ranges::sort(site.pods, is_senior);
      for (const kube::Pod& pod : site.pods) {
        kube::Pod& role = wanted_.is_current(pod) ? site.current : site.outdated;
        if (!role && pod.active()) role = pod;
      }
    }
  }

  void classify(const Site& site) {
    if (site.wanted && site.pods.size() == 1 && available_(site.current ? site.current : site.outdated)) {
      (site.current ? plan_.steady_current : plan_.steady_outdated).push_back(site.node.name());
    } else if (site.wanted || !site.pods.empty()) {
      plan_.unsteady.push_back(site.node.name());
    }
  }

  void repair(const Site& site, bool surging) {
    const bool vacant = surging ? !site.current && !site.outdated : site.pods.empty();
    const bool has_finished = std::ranges::any_of(site.pods, &kube::Pod::finished);
    if (site.wanted && vacant && !has_finished) plan_.create_on.push_back(site.node.name());
    if (site.pods.empty()) return;

    const bool may_stay = site.wanted || wanted_.may_stay_on(site.node);
    for (const kube::Pod& pod : site.pods) {
      if (pod.deleting()) continue;
      if (may_stay && pod.finished()) {
        plan_.finished.push_back(pod);
      } else if (!may_stay || !keeps(site, pod, surging)) {
        plan_.remove.push_back(pod);
      }
    }
  }

  bool keeps(const Site& site, const kube::Pod& pod, bool surging) {
    const bool is_current = pod.uid() == site.current.uid();
    if (!is_current && pod.uid() != site.outdated.uid()) return false;
    const kube::Pod& rival = is_current ? site.outdated : site.current;
    if (!rival) return true;
    if (!surging) return is_senior(pod, rival);
    return is_current || (pod.ready() && !available_(rival));
  }

  void roll_by_removing(std::int64_t allowance) {
    std::vector<kube::Pod> candidates;
    for (const Site& site : sites_) {
      if (!site.wanted && site.pods.empty()) continue;
      const kube::Pod& pod = site.current ? site.current : site.outdated;
      const bool serving = available_(pod);
      if (!serving) --allowance;
      if (site.outdated) (serving ? candidates : plan_.remove).push_back(site.outdated);
    }
    for (kube::Pod& pod : candidates) {
      if (allowance-- > 0) plan_.remove.push_back(std::move(pod));
    }
  }

  void roll_by_surging(std::int64_t allowance) {
    std::vector<std::string> candidates;
    for (const Site& site : sites_) {
      if (!site.outdated) continue;
      if (site.current) {
        --allowance;
      } else if (site.wanted) {
        (available_(site.outdated) ? candidates : plan_.create_on).push_back(site.node.name());
      } else if (available_(site.outdated)) {
        plan_.remove.push_back(site.outdated);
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
    for (const Site& site : sites_) {
      if (site.pods.empty()) continue;
      ++(site.wanted ? scheduled : misscheduled);
      if (!site.wanted) continue;
      const kube::Pod& senior = site.pods.front();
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
  std::vector<Site> sites_;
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
