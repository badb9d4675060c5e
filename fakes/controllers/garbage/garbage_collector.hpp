#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

/// Deletes objects whose owners are all gone, and carries out foreground and orphaning deletions. A key's name
/// reads "RESOURCE/NAME".
class GarbageCollector : public Controller {
 public:
  explicit GarbageCollector(Context& context);

 private:
  enum class OwnerState : std::uint8_t {
    Present,
    Gone,
    /// Being deleted in the foreground.
    Waiting,
    /// Of a kind that is not served, or that cannot own this object.
    Unknown,
  };

  struct Item {
    kube::Resource resource;
    Object object;
  };

  void on_object(const kube::Resource& resource, const Object& before, const Object& after);
  void unlink(const Key& item, const Object& object);
  void link(const Key& item, const Object& object);
  void warn_of_foreign_owner(const Object& dependent, const Json& reference);
  void wake_dependents(const std::string& owner_uid);
  Item cached_item(const Key& item) const;
  Object cached_owner(const Object& dependent, const Json& reference) const;
  template <class Predicate>
  bool any_dependent(const Object& owner, Predicate holds) const;

  Task<Outcome> reconcile(Key key) override;
  Task<ApiResult<OwnerState>> owner_state(Object dependent, Json reference);
  Task<Outcome> collect(Item item, bool an_owner_waits);
  Task<Outcome> finish_foreground(Item owner);
  Task<Outcome> orphan_dependents(Item owner);
  Task<ApiResult<>> orphan_all(kube::Resource resource, Object owner);

  std::map<std::string, std::set<Key>, std::less<>> dependents_by_owner_uid_;
  /// Items with an owner of a kind that is not served yet.
  std::set<Key> unresolved_;
};

}  // namespace fauxlet::fakes::controllers
