#include "fakes/controllers/services/backends.hpp"

namespace fauxlet::fakes::controllers {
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

std::string label_text(const std::string& ns, const Json::Member& label) {
  return ns + " " + label.key + "=" + label.value.str();
}

template <class Index>
void drop(Index& index, const std::string& value, const kube::Key& key) {
  const auto entry = index.find(value);
  entry->second.erase(key);
  if (entry->second.empty()) index.erase(entry);
}

}  // namespace

void Backends::update_service(const kube::Object& before, const kube::Object& after) {
  const Json& old = before.spec()["selector"];
  const Json& now = after.spec()["selector"];
  if (old == now) return;
  if (!old.empty()) drop(services_[before.ns()][names_in(old)], values_of(old, names_in(old)), before.key());
  if (!now.empty()) services_[after.ns()][names_in(now)][values_of(now, names_in(now))].insert(after.key());
}

void Backends::update_pod(const kube::Object& before, const kube::Object& after) {
  if (before.labels() == after.labels()) return;
  for (const Json::Member& label : before.labels().members()) drop(pods_, label_text(before.ns(), label), before.key());
  for (const Json::Member& label : after.labels().members()) pods_[label_text(after.ns(), label)].insert(after.key());
}

std::vector<kube::Key> Backends::services_of(const kube::Object& pod) const {
  std::vector<kube::Key> selecting;
  const auto in_namespace = services_.find(pod.ns());
  if (in_namespace == services_.end()) return selecting;
  for (const auto& [names, by_values] : in_namespace->second) {
    const auto found = by_values.find(values_of(pod.labels(), names));
    if (found != by_values.end()) selecting.insert(selecting.end(), found->second.begin(), found->second.end());
  }
  return selecting;
}

const std::set<kube::Key>& Backends::candidates_for(const kube::Object& service) const {
  static const Keys kNone;
  const Keys* fewest = nullptr;
  for (const Json::Member& label : service.spec()["selector"].members()) {
    const auto labelled = pods_.find(label_text(service.ns(), label));
    if (labelled == pods_.end()) return kNone;
    if (fewest == nullptr || labelled->second.size() < fewest->size()) fewest = &labelled->second;
  }
  return fewest != nullptr ? *fewest : kNone;
}

}  // namespace fauxlet::fakes::controllers
