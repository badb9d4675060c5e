#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "fakes/apiserver/kind_rules.hpp"
#include "fakes/apiserver/store/collection.hpp"
#include "fakes/platform/platform.hpp"
#include "fauxlet/kube/resource.hpp"

namespace fauxlet::fakes::apiserver {

/// Every object, under one counter of resource versions. Each change is recorded as ObjectWritten.
class Store final : public ObjectReader {
 public:
  explicit Store(Platform& platform) : platform_(platform) {}

  kube::Object find(const kube::Resource& resource, const kube::Key& key) const override;
  std::vector<kube::Object> all(const kube::Resource& resource, std::string_view ns) const override;
  bool is_held(const kube::Resource& resource, HeldValues values_of, const std::string& value) const override;

  Collection& of(const kube::Resource& resource) { return collections_[resource]; }
  /// That of the last change.
  std::uint64_t version() const { return version_; }

  /// Whether nothing of it has ever been stored.
  bool is_unused(const kube::Resource& resource) const;
  /// The resource must outlive the store.
  void before_first_write(const kube::Resource& resource, Subscription::Token token, Callback callback);

  /// Creates or replaces, and gives back the revision with its resource version.
  Revision put(const kube::Resource& resource, Revision revision);
  /// The object must exist.
  void erase(const kube::Resource& resource, const kube::Key& key);

 private:
  struct Hash {
    std::size_t operator()(const kube::Resource& resource) const;
  };
  struct Waiter {
    const kube::Resource* resource;
    Subscription::Token token;
    Callback callback;
  };

  void announce_first_write(const kube::Resource& resource);

  void commit(const kube::Resource& resource, const kube::Key& key, const Revision& after);

  Platform& platform_;
  std::unordered_map<kube::Resource, Collection, Hash> collections_;
  std::vector<Waiter> waiters_;
  std::uint64_t version_ = 0;
};

}  // namespace fauxlet::fakes::apiserver
