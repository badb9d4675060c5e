#pragma once

#include <cstdint>
#include <map>
#include <string_view>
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

  Collection& of(const kube::Resource& resource) { return collections_[resource]; }
  /// That of the last change.
  std::uint64_t version() const { return version_; }

  /// Creates or replaces, and gives back the revision with its resource version.
  Revision put(const kube::Resource& resource, Revision revision);
  /// The object must exist.
  void erase(const kube::Resource& resource, const kube::Key& key);

 private:
  struct ByName {
    bool operator()(const kube::Resource& left, const kube::Resource& right) const;
  };

  void commit(const kube::Resource& resource, const kube::Key& key, const Revision& after);

  Platform& platform_;
  std::map<kube::Resource, Collection, ByName> collections_;
  std::uint64_t version_ = 0;
};

}  // namespace fauxlet::fakes::apiserver
