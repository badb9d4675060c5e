#include "fakes/apiserver/store/collection.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace fauxlet::fakes::apiserver {

Revision at_version(Revision revision, std::uint64_t version) {
  revision.object.edit().set_at({"metadata", "resourceVersion"}, std::to_string(version));
  return revision;
}

bool Collection::is_held(HeldValues values_of, const std::string& value) const {
  const auto [held, is_new] = held_.try_emplace(values_of);
  if (is_new) {
    for (const auto& [key, revision] : objects()) {
      for (std::string& each : values_of(revision.object)) held->second.insert(std::move(each));
    }
  }
  return held->second.contains(value);
}

std::vector<Revision> Collection::select(const Filter& filter) {
  std::vector<Revision> selected;
  const auto offer = [&](const Revision& revision) {
    if (filter.matches(revision.object)) selected.push_back(revision);
  };
  if (const kube::FieldTerm* term = filter.narrowest_term()) {
    for (const kube::Key& key : indexed(*term, filter.rules())) offer(find(key));
    return selected;
  }
  for (auto next = objects().lower_bound({filter.ns(), ""}); next != objects().end(); ++next) {
    if (!filter.ns().empty() && next->first.ns != filter.ns()) break;
    offer(next->second);
  }
  return selected;
}

std::vector<Revision> Collection::select_as_of(std::uint64_t version, const Filter& filter) {
  std::map<kube::Key, Revision> then;
  for (auto change = first_after(version); change != history_.end(); ++change) {
    then.emplace((change->after ? change->after : change->before).object.key(), change->before);
  }
  for (const Revision& unchanged : select(filter)) then.emplace(unchanged.object.key(), unchanged);

  std::vector<Revision> selected;
  for (auto& [key, revision] : then) {
    if (filter.matches(revision.object)) selected.push_back(std::move(revision));
  }
  return selected;
}

void Collection::watch_from(std::uint64_t version, Watcher watcher) {
  for (auto change = first_after(version); change != history_.end(); ++change) watcher.tell(*change);
  watchers_.add(std::move(watcher));
}

std::uint64_t Collection::version_before(std::size_t changes) const {
  // Version 0 would stand for the latest.
  if (history_.empty()) return std::max<std::uint64_t>(oldest_version_, 1);
  return std::max<std::uint64_t>(history_[history_.size() - std::min(changes, history_.size())].version - 1, 1);
}

void Collection::commit(const kube::Key& key, Change change) {
  if (change.after) {
    objects_[key] = change.after;
  } else {
    objects_.erase(key);
  }
  reindex(key, change);
  if (history_.size() == kHistoryLength) {
    oldest_version_ = history_.front().version;
    history_.pop_front();
  }
  history_.push_back(std::move(change));
  watchers_.tell(history_.back());
}

void Collection::forget_rules(const kube::ApiError& why) {
  watchers_.fail(why);
  indexes_.clear();
}

const std::set<kube::Key>& Collection::indexed(const kube::FieldTerm& term, const KindRules& rules) {
  static const std::set<kube::Key> kNone;
  Index& index = indexes_[term.field];
  if (index.rules == nullptr) {
    index.rules = &rules;
    for (const auto& [key, revision] : objects())
      index.keys[selectable_value(revision.object, term.field, rules)].insert(key);
  }
  const auto found = index.keys.find(term.value);
  return found != index.keys.end() ? found->second : kNone;
}

void Collection::reindex(const kube::Key& key, const Change& change) {
  for (auto& [values_of, held] : held_) {
    for (const std::string& value : values_of(change.before.object)) held.erase(held.find(value));
    for (std::string& value : values_of(change.after.object)) held.insert(std::move(value));
  }
  for (auto& [field, index] : indexes_) {
    std::optional<std::string> before;
    std::optional<std::string> after;
    if (change.before) before = selectable_value(change.before.object, field, *index.rules);
    if (change.after) after = selectable_value(change.after.object, field, *index.rules);
    if (before == after) continue;
    if (after) index.keys[*after].insert(key);
    if (!before) continue;
    const auto entry = index.keys.find(*before);
    entry->second.erase(key);
    if (entry->second.empty()) index.keys.erase(entry);
  }
}

std::deque<Change>::const_iterator Collection::first_after(std::uint64_t version) const {
  return std::ranges::upper_bound(history_, version, {}, &Change::version);
}

}  // namespace fauxlet::fakes::apiserver
