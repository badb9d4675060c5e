#include <fmt/format.h>

#include <map>
#include <set>

#include "fauxlet/core/cpu_set.hpp"
#include "sim/invariants/checker.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

/// A container holds the CPUs that CDI gave it as DRA_CPUSET_<claim UID>, for a claim that is prepared on its node.
class ExclusiveCpus final : public Checker {
 public:
  using Checker::Checker;

  void observe(const TraceEntry& entry) override {
    if (const auto* start = entry.as<fakes::ContainerStarted>()) {
      running_[start->container.node][start->container.id] = start->container;
      changed_nodes_.insert(start->container.node);
    } else if (const auto* end = entry.as<fakes::ContainerExited>()) {
      running_[end->container.node].erase(end->container.id);
    } else if (const auto* change = entry.as<fakes::CpusetChanged>()) {
      changed_nodes_.insert(change->container.node);
    }
  }

  void on_quiet(Cluster& cluster) override {
    if (changed_nodes_.empty()) return;
    for (const std::string& node : std::exchange(changed_nodes_, {})) check(cluster.history(), node, false);
  }

  // A container that started while the NRI plugin was away is pinned when the plugin returns, so one that is not
  // pinned at all counts only at the end.
  void on_settled(Cluster& cluster) override {
    const bool plugins_had_their_chance = cluster.healthy();
    for (const auto& [node, containers] : running_) check(cluster.history(), node, plugins_had_their_chance);
  }

 private:
  static CpuSet held_by(const History& history, const fakes::ContainerCreated& creation) {
    constexpr std::string_view kPrefix = "DRA_CPUSET_";
    CpuSet held;
    if (creation.cdi_devices.empty()) return held;
    for (const auto& [name, value] : creation.env) {
      if (!name.starts_with(kPrefix) ||
          !history.claims().contains({creation.container.node, name.substr(kPrefix.size())}))
        continue;
      held = held | CpuSet::parse(value).value_or(CpuSet());
    }
    return held;
  }

  void check(const History& history, const std::string& node, bool unpinned_count) {
    std::vector<const fakes::ContainerCreated*> containers;
    for (const auto& [id, reference] : running_[node]) {
      const History::Container* known = history.container(reference.pod_uid, reference.name);
      if (known != nullptr && known->created) containers.push_back(&*known->created);
    }
    for (const fakes::ContainerCreated* holder : containers) {
      const CpuSet held = held_by(history, *holder);
      if (held.empty()) continue;
      for (const fakes::ContainerCreated* other : containers) {
        if (other == holder || (other->cpuset.empty() && !unpinned_count)) continue;
        const CpuSet reached = other->cpuset.empty() ? held : CpuSet::parse(other->cpuset).value_or(CpuSet());
        // Containers that name one claim hold its CPUs together.
        const CpuSet shared = (held & reached) - held_by(history, *other);
        if (shared.empty()) continue;
        report(fmt::format(
            "on {}, container {} of pod {} may run on CPUs {}, which container {} of pod {} holds through a claim",
            node, other->container.name, other->container.pod.str(), shared.str(), holder->container.name,
            holder->container.pod.str()));
      }
    }
  }

  /// By node and ID.
  std::map<std::string, std::map<std::string, fakes::ContainerRef>> running_;
  std::set<std::string> changed_nodes_;
};

}  // namespace

constinit const CheckerType kExclusiveCpus{"exclusive-cpus", make_checker<ExclusiveCpus>};

}  // namespace fauxlet::sim
