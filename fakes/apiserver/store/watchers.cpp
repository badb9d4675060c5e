#include "fakes/apiserver/store/watchers.hpp"

#include <optional>
#include <utility>

namespace fauxlet::fakes::apiserver {

namespace {

bool has_ended(const Watcher& watcher) { return !watcher.token.active(); }

}  // namespace

void Watcher::tell(const Change& change) const {
  using Type = kube::WatchEvent::Type;
  const bool matched = filter.matches(change.before.object);
  if (filter.matches(change.after.object)) {
    deliver(matched ? Type::Modified : Type::Added, change.after);
  } else if (matched) {
    deliver(Type::Deleted, at_version(change.before, change.version));
  }
}

void Watchers::add(Watcher watcher) {
  if (additions_until_sweep_ == 0) forget_ended();
  --additions_until_sweep_;
  rules_ = &watcher.filter.rules();
  const kube::FieldTerm* term = watcher.filter.narrowest_term();
  (term != nullptr ? indexed_[term->field][term->value] : unindexed_).push_back(std::move(watcher));
}

void Watchers::tell(const Change& change) {
  tell(unindexed_, change);
  for (auto& [field, groups] : indexed_) {
    std::optional<std::string> told;
    for (const Revision* side : {&change.before, &change.after}) {
      if (!*side) continue;
      std::string value = selectable_value(side->object, field, *rules_);
      if (value == told) continue;
      if (const auto found = groups.find(value); found != groups.end()) tell(found->second, change);
      told = std::move(value);
    }
  }
}

void Watchers::tell(Group& group, const Change& change) {
  std::erase_if(group, has_ended);
  for (const Watcher& watcher : group) watcher.tell(change);
}

void Watchers::fail(const kube::ApiError& error) {
  forget_ended();
  const Revision status{kube::Object(error.to_status()), {}};
  const auto fail_all = [&](const Group& group) {
    for (const Watcher& watcher : group) watcher.deliver(kube::WatchEvent::Type::Error, status);
  };
  fail_all(unindexed_);
  for (const auto& [field, groups] : indexed_) {
    for (const auto& [value, group] : groups) fail_all(group);
  }
  *this = Watchers();
}

void Watchers::forget_ended() {
  std::erase_if(unindexed_, has_ended);
  std::size_t left = unindexed_.size();
  for (auto& [field, groups] : indexed_) {
    for (auto& [value, group] : groups) {
      std::erase_if(group, has_ended);
      left += group.size();
    }
    std::erase_if(groups, [](const auto& entry) { return entry.second.empty(); });
  }
  additions_until_sweep_ = left + 64;
}

}  // namespace fauxlet::fakes::apiserver
