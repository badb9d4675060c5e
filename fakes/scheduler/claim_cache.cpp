#include "fakes/scheduler/claim_cache.hpp"

#include <algorithm>
#include <utility>

#include "fakes/scheduler/filters/extended_resources.hpp"
#include "fauxlet/core/text.hpp"
#include "src/kube/pod_group.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

std::uint64_t version_of(const kube::Object& claim) {
  return static_cast<std::uint64_t>(parse_integer(claim.resource_version()).value_or(0));
}

bool same_devices(const Json& left, const Json& right) { return left["devices"] == right["devices"]; }

bool holds_the_same(const std::vector<Json>& allocations, const Json& allocation) {
  return std::ranges::any_of(allocations, [&](const Json& each) { return same_devices(each, allocation); });
}

}  // namespace

std::vector<Json> ClaimCache::Entry::held() const {
  std::vector<Json> allocations;
  if (newest().allocated()) allocations.push_back(newest().allocation());
  if (!pending.is_null() && !holds_the_same(allocations, pending)) allocations.push_back(pending);
  return allocations;
}

ClaimCache::ClaimCache(Inventory& inventory, std::function<void(const Change&)> on_change)
    : inventory_(inventory), on_change_(std::move(on_change)) {}

void ClaimCache::observe(const kube::Key& key, const kube::Object& after) {
  watched_version_ = std::max(watched_version_, version_of(after));
  change(key, [&](Entry& entry) {
    const bool assumed_is_gone = !after && entry.assumed.uid() == entry.watched.uid();
    if (assumed_is_gone || version_of(entry.assumed) <= watched_version_) entry.assumed = {};
    entry.watched = after;
  });

  // A watch that was replaced by a list may never show a version that was assumed.
  while (!assumptions_.empty() && assumptions_.begin()->first <= watched_version_) {
    const kube::Key overtaken = std::move(assumptions_.extract(assumptions_.begin()).mapped());
    if (overtaken == key) continue;
    change(overtaken, [&](Entry& entry) {
      if (version_of(entry.assumed) <= watched_version_) entry.assumed = {};
    });
  }
}

void ClaimCache::assume(const kube::Object& claim) {
  const std::uint64_t version = version_of(claim);
  if (version <= watched_version_ || version <= version_of(get(claim.key()))) return;
  assumptions_.emplace(version, claim.key());
  change(claim.key(), [&](Entry& entry) { entry.assumed = claim; });
}

void ClaimCache::set_pending(const kube::Key& key, const Json& allocation) {
  change(key, [&](Entry& entry) {
    entry.pending_holders += allocation.is_null() ? -1 : 1;
    if (!allocation.is_null() || entry.pending_holders == 0) entry.pending = allocation;
  });
}

void ClaimCache::change(const kube::Key& key, const std::function<void(Entry&)>& edit) {
  const auto place = entries_.try_emplace(key).first;
  Entry& entry = place->second;
  Change change{.key = key, .before = entry.newest()};
  const std::vector<Json> held_before = entry.held();
  const bool was_pending = !entry.pending.is_null();
  edit(entry);
  change.after = entry.newest();
  const bool pending_ended = was_pending && entry.pending.is_null();

  const std::vector<Json> held_after = entry.held();
  for (const Json& allocation : held_after) {
    if (!holds_the_same(held_before, allocation)) inventory_.hold(allocation);
  }
  for (const Json& allocation : held_before) {
    if (holds_the_same(held_after, allocation)) continue;
    inventory_.release(allocation);
    change.devices_freed = true;
  }
  index_owner(key, change.before, change.after);
  if (!entry.watched && !entry.assumed && entry.pending.is_null()) entries_.erase(place);

  if (pending_ended || change.before.uid() != change.after.uid() || change.before.status() != change.after.status() ||
      change.before.owners().size() != change.after.owners().size()) {
    on_change_(change);
  }
}

void ClaimCache::index_owner(const kube::Key& key, const kube::Object& before, const kube::Object& after) {
  const std::string& old_owner = extended_claim_owner(before);
  const std::string& new_owner = extended_claim_owner(after);
  if (old_owner == new_owner) return;
  if (const auto owned = extended_by_pod_.find(old_owner); owned != extended_by_pod_.end()) {
    owned->second.erase(key);
    if (owned->second.empty()) extended_by_pod_.erase(owned);
  }
  if (!new_owner.empty()) extended_by_pod_[new_owner].insert(key);
}

kube::ResourceClaim ClaimCache::get(const kube::Key& key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? kube::ResourceClaim() : found->second.newest();
}

bool ClaimCache::is_pending(const kube::Key& key) const {
  const auto found = entries_.find(key);
  return found != entries_.end() && !found->second.pending.is_null();
}

std::optional<std::vector<kube::ResourceClaim>> ClaimCache::claims_of(const kube::Pod& pod) const {
  std::vector<kube::ResourceClaim> claims;
  for (const kube::PodClaim& entry : pod.claims()) {
    if (entry.state == kube::PodClaim::State::NotNeeded) continue;
    if (entry.state == kube::PodClaim::State::NotGenerated) return std::nullopt;
    kube::ResourceClaim claim = get({pod.ns(), entry.claim_name});
    if (!claim || claim.deleting() || (!entry.template_name.empty() && !kube::was_generated_for(claim, pod)))
      return std::nullopt;
    if (std::ranges::count(claims, claim.uid(), &kube::Object::uid) == 0) claims.push_back(std::move(claim));
  }
  return claims;
}

kube::ResourceClaim ClaimCache::extended_claim_of(const kube::Pod& pod) const {
  const auto owned = extended_by_pod_.find(pod.uid());
  return owned == extended_by_pod_.end() ? kube::ResourceClaim() : get(*owned->second.begin());
}

}  // namespace fauxlet::fakes::scheduler
