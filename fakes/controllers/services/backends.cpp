#include "fakes/controllers/services/backends.hpp"

namespace fauxlet::fakes::controllers {
namespace {

std::string label_text(const std::string& ns, const Json::Member& label) {
  return ns + " " + label.key + "=" + label.value.str();
}

}  // namespace

void Backends::update_pod(const kube::Object& before, const kube::Object& after) {
  if (before.labels() == after.labels()) return;
  for (const Json::Member& label : before.labels().members()) {
    const auto entry = pods_.find(label_text(before.ns(), label));
    entry->second.erase(before.key());
    if (entry->second.empty()) pods_.erase(entry);
  }
  for (const Json::Member& label : after.labels().members()) pods_[label_text(after.ns(), label)].insert(after.key());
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
