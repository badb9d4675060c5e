#include "src/controllers/module/modules/health_port.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet::controllers::module {
namespace {

constexpr int kFirstHealthPort = 51515;
constexpr int kLastPort = 65535;

std::optional<int> users_port(const Module& module) {
  std::optional<int> port;
  for (const Json& variable : module.plugin(kDra)["container"]["env"].items()) {
    if (variable["name"] != kHealthPortVariable) continue;
    const std::int64_t number = parse_integer(variable["value"].str()).value_or(0);
    port = number > 0 && number <= kLastPort ? static_cast<int>(number) : 0;
  }
  return port;
}

int port_of(const Module& module) { return users_port(module).value_or(module.health_port()); }

bool is_older(const kube::Object& left, const kube::Object& right) {
  return std::pair(left.created(), left.key()) < std::pair(right.created(), right.key());
}

int automatic_port(const ModuleFacts& facts) {
  const int held = facts.module.health_port();
  // A write that an earlier operator sent just before it died can give two Modules one port.
  const auto has_prior_claim = [&](const Module& other) {
    return !users_port(other) && other.health_port() == held && is_older(other, facts.module);
  };
  if (held != 0 && std::ranges::none_of(facts.other_modules, has_prior_claim)) return held;
  std::set<int> taken;
  for (const Module& other : facts.other_modules) taken.insert({port_of(other), other.health_port()});
  int port = kFirstHealthPort;
  while (taken.contains(port)) ++port;
  return port;
}

bool shares_a_node(const ModuleFacts& facts, const Module& other) {
  return std::ranges::any_of(facts.nodes, [&](const auto& named) {
    return facts.module.targets_for_plugin(named.second) && other.targets_for_plugin(named.second);
  });
}

}  // namespace

int choose_health_port(const ModuleFacts& facts, Problems& problems) {
  if (!facts.runs(kDra)) return 0;
  const std::optional<int> chosen = users_port(facts.module);
  const int port = chosen ? *chosen : automatic_port(facts);
  for (const Module& other : facts.other_modules) {
    if (port == 0 || port_of(other) != port || !shares_a_node(facts, other)) continue;
    problems.push_back({"Warning", "HealthPortClash",
                        fmt::format("Module {} uses port {} too, so only one of the two drivers can run on a node",
                                    other.key().str(), port)});
  }
  return port;
}

}  // namespace fauxlet::controllers::module
