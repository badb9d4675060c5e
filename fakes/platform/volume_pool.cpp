#include "fakes/platform/volume_pool.hpp"

#include "fauxlet/kube/selectors.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes {

void VolumePool::put(const std::string& name, const kube::Object& volume) {
  if (const auto old = volumes_.extract(name)) file(old.mapped(), false);
  if (!volume) return;
  volumes_.emplace(name, volume);
  file(volume, true);
}

void VolumePool::file(const kube::Object& volume, bool present) {
  const auto mark = [present](auto& set, auto entry) {
    if (present) {
      set.insert(std::move(entry));
    } else {
      set.erase(entry);
    }
  };
  if (volume.spec().has("claimRef")) return mark(by_claim_, std::pair(kube::claim_key_of(volume), volume.name()));
  Stock& stock = by_class_[kube::storage_class_of(volume)];
  const std::pair entry(kube::volume_size(volume), volume.name());
  mark(stock.by_mode_count[volume.spec()["accessModes"].size()], entry);
  mark(stock.by_hostname[kube::only_hostname_of(volume)], entry);
}

kube::Object VolumePool::get(const std::string& name) const {
  const auto found = volumes_.find(name);
  return found != volumes_.end() ? found->second : kube::Object();
}

std::vector<kube::Object> VolumePool::naming(const kube::Key& claim) const {
  std::vector<kube::Object> found;
  for (auto each = by_claim_.lower_bound({claim, ""}); each != by_claim_.end() && each->first == claim; ++each)
    found.push_back(get(each->second));
  return found;
}

kube::Object VolumePool::reserved_for(const kube::Object& claim) const {
  for (const kube::Object& volume : naming(claim.key())) {
    // A reservation overrides the class.
    kube::Object of_its_class = claim;
    of_its_class.set_annotation(kube::kBetaStorageClass, kube::storage_class_of(volume));
    if (kube::is_reserved_for_claim(volume, claim) && kube::volume_mismatch(volume, of_its_class).empty())
      return volume;
  }
  return {};
}

kube::Object VolumePool::best_for(const kube::Object& claim) const {
  const auto stock = by_class_.find(kube::storage_class_of(claim));
  if (stock == by_class_.end()) return {};
  for (const auto& [modes, volumes] : stock->second.by_mode_count) {
    if (kube::Object found = smallest(volumes, claim, nullptr)) return found;
  }
  return {};
}

kube::Object VolumePool::best_on_node(const kube::Object& claim, const Json& node_labels,
                                      const std::set<std::string>& taken) const {
  const auto stock = by_class_.find(kube::storage_class_of(claim));
  if (stock == by_class_.end()) return {};
  const Filter acceptable = [&](const kube::Object& volume) {
    return volume.status()["phase"] == "Available" && !taken.contains(volume.name()) &&
           kube::is_reachable_from(volume, node_labels);
  };
  kube::Object best;
  for (const std::string& hostname : {node_labels["kubernetes.io/hostname"].str(), std::string()}) {
    const auto volumes = stock->second.by_hostname.find(hostname);
    if (volumes == stock->second.by_hostname.end()) continue;
    const kube::Object found = smallest(volumes->second, claim, acceptable);
    if (found && (!best || kube::volume_size(found) < kube::volume_size(best))) best = found;
  }
  return best;
}

kube::Object VolumePool::smallest(const BySize& volumes, const kube::Object& claim, const Filter& acceptable) const {
  const Json& selector = claim.spec()["selector"];
  const kube::LabelSelector wanted =
      selector.is_null() ? kube::LabelSelector() : kube::LabelSelector::from_json(selector);
  for (auto each = volumes.lower_bound({kube::requested_size(claim), ""}); each != volumes.end(); ++each) {
    const kube::Object& volume = volumes_.at(each->second);
    if (wanted.matches(volume.labels()) && (!acceptable || acceptable(volume)) &&
        kube::volume_mismatch(volume, claim).empty()) {
      return volume;
    }
  }
  return {};
}

}  // namespace fauxlet::fakes
