#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "fakes/apiserver/kind_rules.hpp"
#include "fakes/apiserver/kinds/checks/part.hpp"

namespace fauxlet::fakes::apiserver {

/// Where a kind departs from the usual.
struct KindTraits {
  Format name_format = formats::dns_subdomain;
  /// Whether `metadata.generation` counts the changes of the spec.
  bool has_generation = false;
  /// Whether its finalizers must have a domain, unless they are Kubernetes's own.
  bool strict_finalizers = true;
  bool returns_deleted_object = false;
  bool creates_on_update = false;
  bool needs_resource_version = false;
  /// Whether a write to the status leaves all of the metadata as it was.
  bool status_spares_metadata = false;
  std::vector<std::string_view> selectable_fields = {};
};

/// Checks the metadata and counts the generations. A kind adds the rest through four hooks, in which `old` is null
/// for a creation.
class StandardRules : public KindRules {
 public:
  explicit StandardRules(KindTraits traits) : traits_(std::move(traits)) {}

  void prepare_create(Json& object, WriteContext& context) const final;
  void prepare_update(Json& object, const Json& old, WriteContext& context) const final;
  void prepare_status_update(Json& object, const Json& old, WriteContext& context) const override;
  void validate_create(const Json& object, WriteContext& context, FieldErrors& errors) const final;
  void validate_update(const Json& object, const Json& old, WriteContext& context, FieldErrors& errors) const final;
  void validate_status_update(const Json& object, const Json& old, WriteContext& context,
                              FieldErrors& errors) const final;

  bool allows_unconditional_update() const final { return !traits_.needs_resource_version; }
  bool allows_create_on_update() const final { return traits_.creates_on_update; }
  bool returns_deleted_object() const final { return traits_.returns_deleted_object; }
  std::vector<std::string_view> selectable_fields() const final { return traits_.selectable_fields; }

 private:
  virtual void prepare(Json& /*object*/, const Json& /*old*/, WriteContext& /*context*/) const {}
  virtual bool is_new_generation(const Json& object, const Json& old) const { return object["spec"] != old["spec"]; }
  virtual void check(const Part& /*object*/, const Json& /*old*/, WriteContext& /*context*/) const {}
  virtual void check_status(const Part& /*object*/, const Json& /*old*/, WriteContext& /*context*/) const {}

  void check_own_metadata(const Part& object, const Json& old) const;

  KindTraits traits_;
};

/// True if a write leaves the spec of a stored object alone, so that it needs neither defaults nor checks.
inline bool keeps_spec(const Json& object, const Json& old) {
  return !old.is_null() && object["spec"].shares(old["spec"]);
}

/// Undoes what a write to the status did to these members of the metadata.
void restore_metadata(Json& object, const Json& old, Choices members);

}  // namespace fauxlet::fakes::apiserver
