#include <fmt/format.h>

#include <map>

#include "fauxlet/core/text.hpp"
#include "sim/invariants/checker.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

/// On how many nodes a second pod may run during a rolling update.
std::int64_t surge_of(const kube::Object& daemon_set) {
  const Json& surge = daemon_set.spec().at({"updateStrategy", "rollingUpdate", "maxSurge"});
  if (daemon_set.spec()["updateStrategy"]["type"] != "RollingUpdate") return 0;
  if (!surge.is_string()) return surge.integer();
  const std::int64_t percent = parse_integer(replace_all(surge.str(), "%", "")).value_or(0);
  return (percent * daemon_set.status()["desiredNumberScheduled"].integer() + 99) / 100;
}

class OneDaemonPerNode final : public Checker {
 public:
  using Checker::Checker;

  // Looking at every pod is left for the rare case of two that could be rivals.
  void observe(const TraceEntry& entry) override {
    const auto* write = entry.write_to(kube::kPods);
    if (write == nullptr) return;
    count(write->before, -1);
    count(write->after, 1);
  }

  void on_rest(Cluster& cluster) override {
    if (surplus_ == 0) return;
    const std::vector<kube::Object> daemon_sets = cluster.objects().peek_all(kube::kDaemonSets);
    std::map<std::string, PodsByNode> pods;
    for (const kube::Pod pod : cluster.objects().peek_all(kube::kPods)) {
      if (pod.active() && !pod.node_name().empty())
        pods[pod.controller()["uid"].str()][pod.node_name()].push_back(pod.name());
    }
    Occupants occupants;
    for (const kube::Object& daemon_set : daemon_sets) {
      check_alone(daemon_set, pods[daemon_set.uid()]);
      check_twins(daemon_set, pods[daemon_set.uid()], occupants);
    }
  }

 private:
  using PodsByNode = std::map<std::string, std::vector<std::string>>;
  /// From an owner's UID, a `generateName` and a node to the DaemonSet that runs there.
  using Occupants = std::map<std::tuple<std::string, std::string, std::string>, std::string>;

  /// Twins differ only in the five letters that end their generated names.
  void count(const kube::Pod& pod, int change) {
    if (pod.controller()["kind"] != "DaemonSet" || !pod.active() || pod.node_name().empty()) return;
    const std::string& owner = pod.controller()["name"].str();
    const std::size_t stem = owner.size() - std::min<std::size_t>(owner.size(), 5);
    const auto pods = pods_.try_emplace({pod.node_name(), pod.ns(), owner.substr(0, stem)}).first;
    surplus_ += std::max(pods->second + change - 1, 0) - std::max(pods->second - 1, 0);
    pods->second += change;
    if (pods->second == 0) pods_.erase(pods);
  }

  void check_alone(const kube::Object& daemon_set, const PodsByNode& pods) const {
    std::int64_t surge = surge_of(daemon_set);
    for (const auto& [node, names] : pods) {
      if (names.size() == 1 || (names.size() == 2 && surge-- > 0)) continue;
      report(fmt::format("node {} runs {} pods of DaemonSet {}: {}", node, names.size(), daemon_set.key().str(),
                         join(names, ", ")));
    }
  }

  void check_twins(const kube::Object& daemon_set, const PodsByNode& pods, Occupants& occupants) const {
    const Json& owner = daemon_set.controller();
    const std::string& stem = daemon_set.metadata()["generateName"].str();
    if (owner.is_null() || stem.empty()) return;
    for (const auto& [node, names] : pods) {
      const auto [first, alone] = occupants.try_emplace({owner["uid"].str(), stem, node}, daemon_set.name());
      if (alone) continue;
      report(fmt::format("node {} runs pods of both {} and {}, twin DaemonSets of {} {}", node, first->second,
                         daemon_set.name(), owner["kind"].str(), owner["name"].str()));
    }
  }

  /// This counts the live pods of DaemonSets by node, namespace and the stem of their owner's name.
  std::map<std::tuple<std::string, std::string, std::string>, int> pods_;
  int surplus_ = 0;
};

}  // namespace

constinit const CheckerType kOneDaemonPerNode{"one-daemon-per-node", make_checker<OneDaemonPerNode>};

}  // namespace fauxlet::sim
