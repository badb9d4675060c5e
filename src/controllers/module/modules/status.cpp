#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "fauxlet/core/text.hpp"
#include "src/controllers/module/modules/parts.hpp"

namespace fauxlet::controllers::module {
namespace {

constexpr const char* kDegraded = "Degraded";

struct Counts {
  std::int64_t matching = 0;
  std::int64_t desired = 0;
  std::int64_t available = 0;

  Json json() const {
    Json counts = Json::map();
    if (matching != 0) counts.set("nodesMatchingSelectorNumber", matching);
    if (desired != 0) counts.set("desiredNumber", desired);
    if (available != 0) counts.set("availableNumber", available);
    return counts;
  }
};

Counts count_loaders(const ModuleFacts& facts) {
  Counts counts;
  for (const auto& [key, node] : facts.nodes) {
    if (facts.module.targets_for_loading(node)) ++counts.matching;
    const auto config = facts.configs.find(key);
    const Entry wanted = config != facts.configs.end() ? config->second.wanted(facts.key) : Entry();
    if (!wanted) continue;
    ++counts.desired;
    if (config->second.loaded(facts.key).fulfils(wanted, node)) ++counts.available;
  }
  return counts;
}

Counts count_plugins(const ModuleFacts& facts, const Role& role) {
  Counts counts;
  counts.matching = counts.desired = std::ranges::count_if(
      facts.nodes, [&](const auto& named) { return facts.module.targets_for_plugin(named.second); });
  for (const kube::Object& daemon_set : facts.daemon_sets) {
    if (has_role(daemon_set, role)) counts.available += daemon_set.status()["numberAvailable"].integer();
  }
  return counts;
}

Json degraded_by(const Problems& problems) {
  std::vector<std::string> messages;
  for (const Notice& problem : problems) messages.push_back(problem.message);
  return Json::map({{"type", kDegraded},
                    {"status", "True"},
                    {"reason", problems.front().reason},
                    {"message", join(messages, "; ")}});
}

}  // namespace

void plan_status(const ModuleFacts& facts, int health_port, const Problems& problems, Plan& plan) {
  const Json& present = facts.module.status();
  Json status = Json::map();
  if (facts.module.has_loader()) status.set("moduleLoader", count_loaders(facts).json());
  for (const Role& role : kRoles) {
    if (facts.runs(role)) status.set(role.section, count_plugins(facts, role).json());
  }
  if (health_port != 0) status.set_at({"dra", "healthPort"}, health_port);
  bool has_news = false;
  if (!problems.empty()) {
    set_unless_empty(status, "conditions", present["conditions"]);
    has_news = kube::set_condition(status, degraded_by(problems), facts.now);
  }
  if (status == present || (status.empty() && present.empty())) return;
  Write& write = plan.update_status(kModules, facts.module, status);
  if (has_news) write.notices = problems;
}

}  // namespace fauxlet::controllers::module
