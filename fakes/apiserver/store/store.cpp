#include "fakes/apiserver/store/store.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace fauxlet::fakes::apiserver {

std::size_t Store::Hash::operator()(const kube::Resource& resource) const {
  return resource.plural.size() + 31 * resource.group.size() + 961 * static_cast<std::size_t>(resource.plural[0] & 31);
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

bool Store::is_held(const kube::Resource& resource, HeldValues values_of, const std::string& value) const {
  const auto found = collections_.find(resource);
  return found != collections_.end() && found->second.is_held(values_of, value);
}

bool Store::is_unused(const kube::Resource& resource) const {
  const auto found = collections_.find(resource);
  return found == collections_.end() || found->second.is_unused();
}

void Store::before_first_write(const kube::Resource& resource, Subscription::Token token, Callback callback) {
  if (waiters_.size() == waiters_.capacity()) {
    std::erase_if(waiters_, [](const Waiter& waiter) { return !waiter.token.active(); });
    waiters_.reserve(2 * waiters_.size() + 64);
  }
  waiters_.push_back({&resource, std::move(token), std::move(callback)});
}

void Store::announce_first_write(const kube::Resource& resource) {
  for (const Waiter& waiter : waiters_) {
    if (*waiter.resource == resource && waiter.token.active()) waiter.callback();
  }
  std::erase_if(waiters_, [&](const Waiter& waiter) { return *waiter.resource == resource; });
}

Revision Store::put(const kube::Resource& resource, Revision revision) {
  if (is_unused(resource)) announce_first_write(resource);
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
