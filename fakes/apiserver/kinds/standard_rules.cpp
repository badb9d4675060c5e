#include "fakes/apiserver/kinds/standard_rules.hpp"

#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/editing.hpp"

namespace fauxlet::fakes::apiserver {

void StandardRules::prepare_create(Json& object, WriteContext& context) const {
  prepare(object, Json(), context);
  if (traits_.has_generation) object.set_at({"metadata", "generation"}, 1);
}

void StandardRules::prepare_update(Json& object, const Json& old, WriteContext& context) const {
  prepare(object, old, context);
  if (traits_.has_generation && is_new_generation(object, old)) {
    object.set_at({"metadata", "generation"}, old["metadata"]["generation"].integer() + 1);
  }
}

void StandardRules::prepare_status_update(Json& object, const Json& old, WriteContext& /*context*/) const {
  if (traits_.status_spares_metadata) object.set("metadata", old["metadata"]);
}

void StandardRules::validate_create(const Json& object, WriteContext& context, FieldErrors& errors) const {
  validate_update(object, Json(), context, errors);
}

void StandardRules::validate_update(const Json& object, const Json& old, WriteContext& context,
                                    FieldErrors& errors) const {
  const Part root(object, errors);
  check_own_metadata(root, old);
  check(root, old, context);
}

void StandardRules::validate_status_update(const Json& object, const Json& old, WriteContext& context,
                                           FieldErrors& errors) const {
  const Part root(object, errors);
  check_own_metadata(root, old);
  check_status(root, old, context);
}

void StandardRules::check_own_metadata(const Part& object, const Json& old) const {
  const Part metadata = object["metadata"];
  check_metadata(metadata, old["metadata"], traits_.name_format);
  if (!traits_.strict_finalizers) return;
  for (const Part finalizer : metadata["finalizers"].items()) check_finalizer_name(finalizer, finalizer.str());
}

void restore_metadata(Json& object, const Json& old, Choices members) {
  edit_member(object, "metadata", [&](Json& metadata) {
    for (const std::string_view member : members) {
      if (metadata[member] != old["metadata"][member]) copy_member(metadata, old["metadata"], member);
    }
  });
}

void validate_generic_metadata(const Json& object, const Json& old, bool namespaced, FieldErrors& errors) {
  const Part metadata = Part(object, errors)["metadata"];
  check_metadata(metadata, old["metadata"], formats::dns_subdomain);
  if (namespaced) metadata["namespace"].require(formats::dns_label);
}

}  // namespace fauxlet::fakes::apiserver
