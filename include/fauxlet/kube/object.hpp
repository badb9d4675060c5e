#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "fauxlet/core/json.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/resource.hpp"

namespace fauxlet::kube {

/// Names an object among those of its kind. `ns` is empty for a cluster-scoped one.
struct Key {
  std::string ns;
  std::string name;

  /// "namespace/name", or "name".
  std::string str() const { return ns.empty() ? name : ns + "/" + name; }
  auto operator<=>(const Key&) const = default;
};

/// An API object, or none. Copying is cheap, and changing a copy leaves the others alone.
class Object {
 public:
  Object() = default;
  explicit Object(Json json) : json_(std::move(json)) {}
  /// A new object with nothing but its kind and name; either part of the key may be empty.
  Object(const Resource& resource, const Key& key);

  explicit operator bool() const { return !json_.is_null(); }
  bool operator==(const Object&) const = default;

  const Json& json() const { return json_; }
  Json& edit() { return json_; }
  const Json& metadata() const { return json_["metadata"]; }
  const Json& spec() const { return json_["spec"]; }
  const Json& status() const { return json_["status"]; }

  const std::string& api_version() const { return json_["apiVersion"].str(); }
  const std::string& kind() const { return json_["kind"].str(); }
  const std::string& name() const { return metadata()["name"].str(); }
  const std::string& ns() const { return metadata()["namespace"].str(); }
  const std::string& uid() const { return metadata()["uid"].str(); }
  const std::string& resource_version() const { return metadata()["resourceVersion"].str(); }
  std::int64_t generation() const { return metadata()["generation"].integer(); }
  Key key() const { return {ns(), name()}; }
  Time created() const;

  const Json& labels() const { return metadata()["labels"]; }
  const Json& annotations() const { return metadata()["annotations"]; }
  void set_label(std::string_view key, std::string_view value);
  void set_annotation(std::string_view key, std::string_view value);

  bool deleting() const { return metadata().has("deletionTimestamp"); }
  bool has_finalizer(std::string_view finalizer) const;
  /// Both return whether they changed anything.
  bool add_finalizer(std::string_view finalizer);
  bool remove_finalizer(std::string_view finalizer);

  std::span<const Json> owners() const { return metadata()["ownerReferences"].items(); }
  /// The owner reference marked as the controller, or null.
  const Json& controller() const;
  bool controlled_by(const Object& owner) const;
  /// Adds a reference that makes `owner` the controller and blocks its foreground deletion.
  void set_controller(const Object& owner);

  /// The entry of `status.conditions` with this type, or null.
  const Json& condition(std::string_view type) const { return status()["conditions"].item_with("type", type); }
  bool condition_is_true(std::string_view type) const { return condition(type)["status"] == "True"; }

 private:
  Json json_;
};

/// Puts `condition` into `status.conditions`, in place of the one of its type. `lastTransitionTime` becomes `now`
/// only if its status is new. Returns whether anything changed.
bool set_condition(Json& status, Json condition, Time now);
bool remove_condition(Json& status, std::string_view type);

}  // namespace fauxlet::kube
