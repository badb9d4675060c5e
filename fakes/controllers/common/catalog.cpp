#include "fakes/controllers/common/catalog.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace fauxlet::fakes::controllers {

Catalog::Catalog(Executor& executor, kube::Client& api)
    : executor_(executor),
      api_(api),
      discovered_(executor),
      discoveries_(executor, {.name = "discovery"}, [this](const kube::Key&) { return rediscover(); }) {}

kube::Informer& Catalog::of(const kube::Resource& resource) {
  Entry& entry = entry_for(resource);
  entry.lasting = true;
  return *entry.informer;
}

kube::Informer* Catalog::find(std::string_view qualified_name) const {
  const auto found = entries_.find(qualified_name);
  return found == entries_.end() ? nullptr : found->second.informer.get();
}

kube::Informer* Catalog::find_kind(std::string_view api_version, std::string_view kind) const {
  const std::size_t slash = api_version.find('/');
  const std::string_view group = api_version.substr(0, slash == std::string_view::npos ? 0 : slash);
  for (auto [next, end] = by_kind_.equal_range(kind); next != end; ++next) {
    if (next->second->resource().group == group) return next->second;
  }
  return nullptr;
}

std::vector<kube::Resource> Catalog::resources() const {
  std::vector<kube::Resource> all;
  for (const auto& [name, entry] : entries_) all.push_back(entry.informer->resource());
  return all;
}

bool Catalog::all_synced() const {
  return std::ranges::all_of(entries_, [](const auto& entry) { return entry.second.informer->has_synced(); });
}

void Catalog::follow_all(Visitor visitor) {
  for (auto& [name, entry] : entries_) {
    if (entry.visited) visit(entry, visitor);
  }
  visitors_.push_back(std::move(visitor));
}

void Catalog::visit(Entry& entry, const Visitor& visitor) {
  kube::Informer::Handler handler = visitor(entry.informer->resource());
  if (!handler) return;
  entry.informer->on_change(handler);
  entry.handlers.push_back(std::move(handler));
}

Task<> Catalog::open() {
  of(kube::kCustomResourceDefinitions).on_change([this](const kube::Object&, const kube::Object&) {
    discoveries_.add({});
  });
  discoveries_.add({});
  discoveries_.start();
  co_await discovered_.wait();
  co_await filled();
}

Task<> Catalog::filled() {
  std::vector<kube::Informer*> lasting;
  for (const auto& [name, entry] : entries_) {
    if (entry.lasting) lasting.push_back(entry.informer.get());
  }
  for (kube::Informer* informer : lasting) co_await informer->synced();
}

Catalog::Entry& Catalog::entry_for(const kube::Resource& resource) {
  Entry& entry = entries_[resource.qualified_name()];
  if (!entry.informer) {
    entry.informer = std::make_unique<kube::Informer>(executor_, api_, resource, "", kube::Selection{});
    by_kind_.emplace(resource.kind, entry.informer.get());
  }
  return entry;
}

Task<kube::Outcome> Catalog::rediscover() {
  const auto discovery = co_await api_.discover();
  if (!discovery) co_return discovery;
  adopt(discovery->resources);
  discovered_.open();
  co_return kube::Outcome::done();
}

void Catalog::adopt(const std::vector<kube::Resource>& served) {
  if (discovered_.is_open()) drop_withdrawn(served);
  for (const kube::Resource& resource : served) {
    if (resource.plural == "events" && (resource.group.empty() || resource.group == "events.k8s.io")) continue;
    Entry& entry = entry_for(resource);
    if (std::exchange(entry.visited, true)) continue;
    for (const Visitor& visitor : visitors_) visit(entry, visitor);
  }
}

void Catalog::drop_withdrawn(const std::vector<kube::Resource>& served) {
  std::unordered_set<const Entry*> kept;
  for (const kube::Resource& resource : served) {
    const auto found = entries_.find(resource.qualified_name());
    if (found != entries_.end() && found->second.informer->resource().version == resource.version)
      kept.insert(&found->second);
  }
  std::vector<std::string> withdrawn;
  for (const auto& [name, entry] : entries_) {
    if (!entry.lasting && !kept.contains(&entry)) withdrawn.push_back(name);
  }
  for (const std::string& name : withdrawn) drop(name);
}

void Catalog::drop(const std::string& name) {
  const Entry entry = std::move(entries_.extract(name).mapped());
  std::erase_if(by_kind_, [&](const auto& item) { return item.second == entry.informer.get(); });
  for (const auto& [key, object] : entry.informer->objects()) {
    for (const kube::Informer::Handler& handler : entry.handlers) handler(object, kube::Object());
  }
}

}  // namespace fauxlet::fakes::controllers
