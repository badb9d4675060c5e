#include "sim/findings/allowances.hpp"

#include <algorithm>

#include "fakes/platform/finding_kinds.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"

namespace fauxlet::sim {

Json Allowance::to_json() const { return text.empty() ? Json(name) : Json::map({{name, text}}); }

std::vector<std::string> allowable_names() {
  std::vector<std::string> names;
  for (const fakes::FindingKind* kind : fakes::kFindingKinds) names.emplace_back(kind->name);
  names.emplace_back(kConverges);
  return names;
}

std::vector<Allowance> read_allowances(const Field& allows) {
  std::vector<Allowance> allowances;
  for (const Field& item : allows.items()) {
    if (!item.json().is_map()) {
      allowances.push_back({item.one_of(allowable_names())});
      continue;
    }
    item.allow(allowable_names());
    for (const auto& [name, text] : item.members()) allowances.push_back({name, text.text()});
  }
  return allowances;
}

std::vector<Allowance> read_allow_flags(const std::vector<std::string>& flags) {
  const std::vector<std::string> names = allowable_names();
  std::vector<Allowance> allowances;
  for (const std::string& flag : flags) {
    const std::string name = flag.substr(0, flag.find('='));
    if (std::ranges::find(names, name) == names.end())
      throw InputError{{}, "--allow: " + unknown_message("finding", name, names), names};
    allowances.push_back({name, flag.substr(std::min(flag.size(), name.size() + 1))});
  }
  return allowances;
}

bool is_allowed(const std::vector<Allowance>& allowances, std::string_view name, std::string_view message) {
  return std::ranges::any_of(allowances,
                             [&](const Allowance& each) { return each.name == name && contains(message, each.text); });
}

std::string how_to_allow(const Allowance& allowance) {
  return "if that is meant, add to the scenario:  allows: " + to_flow_yaml(Json::list({allowance.to_json()}));
}

}  // namespace fauxlet::sim
