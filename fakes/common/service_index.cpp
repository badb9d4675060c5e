#include "fakes/common/service_index.hpp"

namespace fauxlet::fakes {
namespace {

std::vector<std::string> names_in(const Json& selector) {
  std::vector<std::string> names;
  for (const auto& [name, value] : selector.members()) names.push_back(name);
  return names;
}

/// A missing label reads as none that a selector can ask for.
std::string values_of(const Json& labels, const std::vector<std::string>& names) {
  std::string values;
  for (const std::string& name : names) values += (labels.has(name) ? labels[name].str() : "?") + " ";
  return values;
}

}  // namespace

void ServiceIndex::update(const kube::Object& before, const kube::Object& after) {
  const Json& old = before.spec()["selector"];
  const Json& now = after.spec()["selector"];
  if (old == now) return;
  if (!old.empty()) {
    ByValues& alike = services_[before.ns()][names_in(old)];
    const std::string values = values_of(old, names_in(old));
    alike[values].erase(before.key());
    if (alike[values].empty()) alike.erase(values);
  }
  if (!now.empty()) services_[after.ns()][names_in(now)][values_of(now, names_in(now))].insert(after.key());
}

std::vector<kube::Key> ServiceIndex::selecting(const kube::Object& pod) const {
  std::vector<kube::Key> keys;
  const auto in_namespace = services_.find(pod.ns());
  if (in_namespace == services_.end()) return keys;
  for (const auto& [names, by_values] : in_namespace->second) {
    const auto found = by_values.find(values_of(pod.labels(), names));
    if (found != by_values.end()) keys.insert(keys.end(), found->second.begin(), found->second.end());
  }
  return keys;
}

}  // namespace fauxlet::fakes
