#include "fakes/controllers/nodes/node_taints.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <utility>

#include "fakes/controllers/common/writes.hpp"

namespace fauxlet::fakes::controllers {
namespace {

struct ConditionTaint {
  std::string_view condition;
  std::string_view status;
  std::string_view key;
};

constexpr std::array<ConditionTaint, 2> kOutages{{
    {"Ready", "False", "node.kubernetes.io/not-ready"},
    {"Ready", "Unknown", "node.kubernetes.io/unreachable"},
}};
constexpr std::array<ConditionTaint, 4> kPressures{{
    {"MemoryPressure", "True", "node.kubernetes.io/memory-pressure"},
    {"DiskPressure", "True", "node.kubernetes.io/disk-pressure"},
    {"PIDPressure", "True", "node.kubernetes.io/pid-pressure"},
    {"NetworkUnavailable", "True", "node.kubernetes.io/network-unavailable"},
}};

bool has_taint(const kube::Node& node, std::string_view key, std::string_view effect) {
  return std::ranges::any_of(node.taints(),
                             [&](const Json& taint) { return taint["key"] == key && taint["effect"] == effect; });
}

void set_taint(kube::Node& node, std::string_view key, std::string_view effect, bool wanted, Time now) {
  if (has_taint(node, key, effect) == wanted) return;
  Json taints = filtered(node.spec()["taints"],
                         [&](const Json& taint) { return taint["key"] != key || taint["effect"] != effect; });
  if (wanted) taints.push(Json::map({{"key", key}, {"effect", effect}, {"timeAdded", format_time(now)}}));
  if (taints.empty()) {
    node.edit().erase_at({"spec", "taints"});
  } else {
    node.edit().set_at({"spec", "taints"}, std::move(taints));
  }
}

void follow_conditions(kube::Node& node, std::span<const ConditionTaint> rules, std::string_view effect, Time now) {
  for (const ConditionTaint& rule : rules) {
    set_taint(node, rule.key, effect, node.condition(rule.condition)["status"] == rule.status, now);
  }
}

bool has_outage_taint(const kube::Node& node) {
  return std::ranges::any_of(kOutages,
                             [&](const ConditionTaint& rule) { return has_taint(node, rule.key, "NoExecute"); });
}

std::string zone_of(const Object& node) {
  return node.labels()["topology.kubernetes.io/region"].str() + "/" +
         node.labels()["topology.kubernetes.io/zone"].str();
}

struct ZoneHealth {
  int ready = 0;
  int unready = 0;

  /// The time between two nodes' taints; none if tainting is to stop.
  std::optional<Duration> interval() const {
    const int size = ready + unready;
    const bool partly_down = ready > 0 && unready > 2 && unready * 100 >= size * 55;
    if (!partly_down) return 10s;
    if (size > 50) return 100s;
    return std::nullopt;
  }
};

}  // namespace

kube::Node with_condition_taints(kube::Node node, Time now) {
  follow_conditions(node, kOutages, "NoSchedule", now);
  follow_conditions(node, kPressures, "NoSchedule", now);
  set_taint(node, "node.kubernetes.io/unschedulable", "NoSchedule", node.unschedulable(), now);
  return node;
}

bool is_in_outage(const kube::Node& node) { return node && (!node.ready() || has_outage_taint(node)); }

OutagePlan plan_outage_taints(const std::vector<Object>& nodes, ZoneClocks& clocks, Time now) {
  std::map<std::string, ZoneHealth> zones;
  for (const kube::Node node : nodes) {
    if (node.labels().has("node.kubernetes.io/exclude-disruption")) continue;
    ZoneHealth& zone = zones[zone_of(node)];
    ++(node.ready() ? zone.ready : zone.unready);
  }
  const bool all_down = std::ranges::all_of(zones, [](const auto& zone) { return zone.second.ready == 0; });

  OutagePlan plan;
  for (const kube::Node node : nodes) {
    kube::Node wanted = node;
    follow_conditions(wanted, kOutages, "NoExecute", now);
    if (all_down) {
      for (const ConditionTaint& rule : kOutages) set_taint(wanted, rule.key, "NoExecute", false, now);
    }
    if (wanted.spec()["taints"] == node.spec()["taints"]) continue;
    if (!has_outage_taint(node)) {
      const std::string zone = zone_of(node);
      const std::optional<Duration> interval = zones[zone].interval();
      if (!interval) continue;
      const Duration early = clocks.contains(zone) ? clocks[zone] + *interval - now : 0s;
      if (early > 0s) {
        plan.next = std::min(early, plan.next.value_or(early));
        continue;
      }
      clocks[zone] = now;
    }
    plan.updates.push_back(std::move(wanted));
  }
  return plan;
}

}  // namespace fauxlet::fakes::controllers
