#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/apiserver/field_errors.hpp"
#include "fakes/apiserver/settings.hpp"
#include "fakes/platform/platform.hpp"
#include "fauxlet/admission/plugin.hpp"
#include "fauxlet/kube/api_error.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/resource.hpp"

namespace fauxlet::fakes::apiserver {

/// Gives what an object holds that no other may have, such as its addresses. None holds nothing.
using HeldValues = std::vector<std::string> (*)(const kube::Object&);

/// What is stored at this instant.
class ObjectReader {
 public:
  virtual ~ObjectReader() = default;

  /// None if there is no such object.
  virtual kube::Object find(const kube::Resource& resource, const kube::Key& key) const = 0;
  /// Sorted by key. An empty `ns` spans all namespaces.
  virtual std::vector<kube::Object> all(const kube::Resource& resource, std::string_view ns) const = 0;
  /// Whether some object holds this value. The cost does not grow with their number.
  virtual bool is_held(const kube::Resource& resource, HeldValues values_of, const std::string& value) const = 0;
};

/// What rules and admission may use during one write.
struct WriteContext {
  Platform& platform;
  const ObjectReader& objects;
  /// For the client.
  std::vector<std::string>& warnings;
  const Settings& settings;

  const Features& features() const { return platform.features(); }
  Executor& executor() const { return platform.executor(); }
};

/// What is particular to one kind. Rules hold no state, since all worlds and threads share them.
///
/// A write is decoded by schema, defaulted, mutated by admission (and defaulted again if a webhook changed it),
/// prepared, decoded once more (so rules may leave zeros and empty parts behind), validated, and checked by admission.
/// Rules therefore see the right types, canonical quantities, and no zero where Go would omit one.
/// `object` shares its unchanged parts with `old`; keep it so, and skip those parts.
class KindRules {
 public:
  virtual ~KindRules() = default;

  /// `old` is null for a creation.
  virtual void set_defaults(Json& /*object*/, const Json& /*old*/, const Features& /*features*/) const {}

  /// The server has set the name, namespace, UID and creation time, and removed the status of a kind that has that
  /// subresource unless it `keeps_status_on_create`. The generation is the rules' to set.
  virtual void prepare_create(Json& /*object*/, WriteContext& /*context*/) const {}
  /// The server has restored the generation, its own metadata, and the status of a kind that has that subresource.
  virtual void prepare_update(Json& /*object*/, const Json& /*old*/, WriteContext& /*context*/) const {}
  /// The server has restored its own metadata, and all members but `metadata` and `status`.
  virtual void prepare_status_update(Json& /*object*/, const Json& /*old*/, WriteContext& /*context*/) const {}

  /// These three check the metadata too, and add the kind's warnings.
  virtual void validate_create(const Json& object, WriteContext& context, FieldErrors& errors) const = 0;
  virtual void validate_update(const Json& object, const Json& old, WriteContext& context,
                               FieldErrors& errors) const = 0;
  virtual void validate_status_update(const Json& object, const Json& old, WriteContext& context,
                                      FieldErrors& errors) const = 0;

  virtual bool keeps_status_on_create() const { return false; }
  /// Whether a PUT may omit the resourceVersion.
  virtual bool allows_unconditional_update() const { return true; }
  /// Whether a PUT of a missing object creates it.
  virtual bool allows_create_on_update() const { return false; }
  /// Whether a deletion that removes the object at once answers with it, not with a Status.
  virtual bool returns_deleted_object() const { return false; }
  /// Whether a deletion that names no propagation policy orphans the dependents.
  virtual bool orphans_by_default() const { return false; }
  /// The seconds that a first deletion grants; none for a kind that is not deleted gracefully.
  virtual std::optional<std::int64_t> grace_period(const Json& /*object*/,
                                                   std::optional<std::int64_t> /*requested*/) const {
    return std::nullopt;
  }

  /// What a field selector may name, besides `metadata.name` and `metadata.namespace`.
  virtual std::vector<std::string_view> selectable_fields() const { return {}; }
  /// By default, the scalar at that dotted path as text, or empty.
  virtual std::string field_value(const Json& object, std::string_view field) const;
};

// Defined in kinds/.

/// A kind without rules of its own gets ones that check its metadata.
const KindRules& rules_for(const kube::Resource& resource);
/// The metadata of an object whose name is a DNS subdomain, such as a custom resource. `old` is null for a creation.
void validate_generic_metadata(const Json& object, const Json& old, bool namespaced, FieldErrors& errors);

// Defined in admission/. Both see every creation, update and deletion, those of subresources included.

/// The built-in plugins that come before added plugins and mutating webhooks.
kube::ApiResult<> run_mutating_admission(admission::Attributes& write, WriteContext& context);
/// The built-in plugins that come after validation and before validating webhooks.
kube::ApiResult<> run_validating_admission(const admission::Attributes& write, WriteContext& context);

}  // namespace fauxlet::fakes::apiserver
