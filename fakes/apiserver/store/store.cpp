#include "fakes/apiserver/store/store.hpp"

#include <string>
#include <tuple>
#include <utility>

namespace fauxlet::fakes::apiserver {

bool Store::ByName::operator()(const kube::Resource& left, const kube::Resource& right) const {
  // Lengths tell most plurals apart at once.
  if (left.plural.size() != right.plural.size()) return left.plural.size() < right.plural.size();
  return std::tie(left.plural, left.group) < std::tie(right.plural, right.group);
}

kube::Object Store::find(const kube::Resource& resource, const kube::Key& key) const {
  const auto found = collections_.find(resource);
  return found != collections_.end() ? found->second.find(key).object : kube::Object();
}

std::vector<kube::Object> Store::all(const kube::Resource& resource, std::string_view ns) const {
  std::vector<kube::Object> all;
  const auto found = collections_.find(resource);
  if (found == collections_.end()) return all;
  const auto& objects = found->second.objects();
  for (auto next = objects.lower_bound({std::string(ns), ""}); next != objects.end(); ++next) {
    if (!ns.empty() && next->first.ns != ns) break;
    all.push_back(next->second.object);
  }
  return all;
}

Revision Store::put(const kube::Resource& resource, Revision revision) {
  Revision stored = at_version(std::move(revision), version_ + 1);
  commit(resource, stored.object.key(), stored);
  return stored;
}

void Store::erase(const kube::Resource& resource, const kube::Key& key) { commit(resource, key, Revision()); }

void Store::commit(const kube::Resource& resource, const kube::Key& key, const Revision& after) {
  Collection& collection = of(resource);
  const Revision before = collection.find(key);
  collection.commit(key, {++version_, before, after});
  platform_.record(ObjectWritten{resource, before.object, after.object});
}

}  // namespace fauxlet::fakes::apiserver
