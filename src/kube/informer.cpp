#include "fauxlet/kube/informer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/kube/work_queue.hpp"

namespace fauxlet::kube {
namespace {

constexpr BackOff kRelistBackOff{800ms, 30s};
constexpr std::string_view kControllerIndex = "controller-uid";

std::vector<std::string> controller_uid(const Object& object) {
  const Json& uid = object.controller()["uid"];
  if (uid.is_null()) return {};
  return {uid.str()};
}

}  // namespace

Informer::Informer(Executor& executor, Client& client, Resource resource, std::string ns, Selection selection)
    : executor_(executor),
      client_(client),
      resource_(std::move(resource)),
      ns_(std::move(ns)),
      selection_(std::move(selection)),
      synced_(executor),
      watch_(client.watch_if_unused(resource_, ns_, selection_, [this](const WatchEvent& event) { on_event(event); })),
      tasks_(executor) {
  watch_.active() ? synced_.open() : tasks_.spawn(list());
}

Task<> Informer::list() {
  const ApiResult<ObjectList> listed = co_await client_.list(resource_, ns_, selection_);
  if (listed) {
    replace(*listed);
  } else {
    list_again(listed.error());
  }
}

void Informer::list_again(const ApiError& error) {
  executor_.log(fmt::format("cannot watch {}: {}", resource_.qualified_name(), error.message));
  watch_.cancel();
  retry_ = executor_.after(kRelistBackOff.after(++failures_), Wait::Retry, [this] { tasks_.spawn(list()); });
}

void Informer::replace(const ObjectList& listed) {
  watch_ = client_.watch({.verb = Verb::Watch,
                          .resource = resource_,
                          .key = {ns_, ""},
                          .selection = selection_,
                          .resource_version = listed.resource_version},
                         [this](const WatchEvent& event) { on_event(event); });

  std::set<Key> vanished;
  for (const auto& [key, object] : objects()) vanished.insert(vanished.end(), key);
  for (const Object& object : listed.items) {
    const Key key = object.key();
    vanished.erase(key);
    if (get(key) != object) store(key, object);
  }
  for (const Key& key : vanished) store(key, Object());
  synced_.open();
}

void Informer::on_event(const WatchEvent& event) {
  if (event.type == WatchEvent::Type::Error) {
    list_again(ApiError::from_status(event.object.json()));
    return;
  }
  failures_ = 0;
  if (event.type == WatchEvent::Type::Bookmark) return;
  const Key key = event.object.key();
  if (event.type != WatchEvent::Type::Deleted) {
    store(key, event.object);
  } else if (const Object cached = get(key)) {
    // Handlers are shown the final state, which the cache may never have held.
    for (auto& [name, index] : indexes_) index.move(key, cached, event.object);
    objects_[key] = event.object;
    store(key, Object());
  }
}

void Informer::store(const Key& key, const Object& after) {
  Object& cached = objects_[key];
  if (after && cached && cached.uid() != after.uid()) {
    store(key, Object());
    store(key, after);
    return;
  }
  const Object before = std::exchange(cached, after);
  if (!after) objects_.erase(key);
  for (auto& [name, index] : indexes_) index.move(key, before, after);
  for (auto each = handlers_.begin(); each != handlers_.end();) {
    if (each->first.active()) each->second(before, after);
    each = each->first.active() ? std::next(each) : handlers_.erase(each);
  }
}

Subscription Informer::subscribe(Handler handler) {
  for (const Object& object : all()) handler(Object(), object);
  Subscription subscription = Subscription::open();
  handlers_.emplace_back(subscription.token(), std::move(handler));
  return subscription;
}

std::vector<Object> Informer::all() const {
  std::vector<Object> found;
  found.reserve(objects().size());
  for (const auto& [key, object] : objects()) found.push_back(object);
  return found;
}

std::vector<Object> Informer::in_namespace(std::string_view ns) const {
  std::vector<Object> found;
  for (auto each = objects().lower_bound({std::string(ns), ""}); each != objects().end() && each->first.ns == ns;
       ++each) {
    found.push_back(each->second);
  }
  return found;
}

void Informer::Index::move(const Key& key, const Object& before, const Object& after) {
  const std::vector<std::string> old_values = before ? keys(before) : std::vector<std::string>();
  const std::vector<std::string> new_values = after ? keys(after) : std::vector<std::string>();
  if (old_values == new_values) return;
  for (const std::string& value : old_values) {
    const auto entry = entries.find(value);
    if (entry == entries.end()) continue;
    entry->second.erase(key);
    if (entry->second.empty()) entries.erase(entry);
  }
  for (const std::string& value : new_values) entries[value].insert(key);
}

void Informer::add_index(std::string name, IndexKeys keys) {
  const auto [index, added] = indexes_.try_emplace(std::move(name), Index{.keys = std::move(keys)});
  if (!added) return;
  for (const auto& [key, object] : objects()) index->second.move(key, Object(), object);
}

std::vector<Object> Informer::indexed(std::string_view index, std::string_view value) const {
  const auto named = indexes_.find(index);
  FAUXLET_CHECK(named != indexes_.end(),
                fmt::format("the index {} of {} must be added first", index, resource_.plural));
  std::vector<Object> found;
  if (const auto entry = named->second.entries.find(value); entry != named->second.entries.end()) {
    for (const Key& key : entry->second) found.push_back(get(key));
  }
  return found;
}

std::vector<Object> Informer::controlled_by(std::string_view owner_uid) {
  add_index(std::string(kControllerIndex), controller_uid);
  return indexed(kControllerIndex, owner_uid);
}

Informer& Informers::of(const Resource& resource) {
  const auto found = std::ranges::find(informers_, resource, &Informer::resource);
  if (found != informers_.end()) return **found;
  return *informers_.emplace_back(std::make_unique<Informer>(executor_, client_, resource, "", Selection()));
}

Task<> Informers::synced() {
  // By index, since more may be added meanwhile.
  for (std::size_t i = 0, count = informers_.size(); i < count; ++i) co_await informers_[i]->synced();
}

}  // namespace fauxlet::kube
