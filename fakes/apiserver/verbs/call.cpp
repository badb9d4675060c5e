#include "fakes/apiserver/verbs/call.hpp"

#include <fmt/format.h>

#include <utility>

#include "fakes/apiserver/custom/life_cycle.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/schema/decode.hpp"
#include "fakes/apiserver/verbs/forms.hpp"

namespace fauxlet::fakes::apiserver {

Writer Call::writer() const {
  return {request.field_manager.empty() ? "unknown" : request.field_manager, request.subresource, served->has_status,
          now()};
}

admission::Attributes Call::attributes(admission::Operation operation, Json object, kube::Object old_object) const {
  kube::Object written(std::move(object));
  kube::Key key = (written ? written : old_object).key();
  // Webhooks and policies match the version that was asked for. The objects are in the stored one.
  return {operation,
          served->resource.group == served->stored_as.group ? served->resource : served->stored_as,
          std::move(key),
          request.subresource,
          std::move(written),
          std::move(old_object),
          user,
          request.dry_run,
          {}};
}

bool Call::is_current(const kube::Key& key, const Revision& read) const {
  return collection().find(key).object.json().shares(read.object.json());
}

Revision Call::put(Revision revision) const {
  if (request.dry_run) return revision;
  Revision stored = backend.store.put(served->stored_as, std::move(revision));
  if (served->stored_as == kube::kCustomResourceDefinitions) follow_definition(backend, stored.object.name());
  return stored;
}

void Call::erase(const kube::Key& key) const {
  if (request.dry_run) return;
  backend.store.erase(served->stored_as, key);
  if (served->stored_as == kube::kCustomResourceDefinitions) withdraw_definition(backend, key.name);
  if (served->custom) finish_definition_if_empty(backend, served->stored_as);
}

kube::ApiResult<Json> Call::tidy(const Json& object, const Json& known) const {
  Result<Decoded> decoded = decode(object, *served->stored_schema, known, backend.platform.features().minor_version());
  if (!decoded) return refusal::internal(decoded.error().message);
  return std::move(decoded->value);
}

kube::ApiError Call::invalid(const FieldErrors& errors, const std::string& name) const {
  return errors.to_api_error(served->resource.group, served->resource.kind, name);
}

kube::Response Call::respond(int code, Json body) { return {code, std::move(body), std::move(warnings)}; }

kube::Response Call::respond(int code, const Revision& revision) {
  if (served->conversion) return respond(code, object_of(*served, revision, request.managed_fields));
  return respond(code, document_of(*served, request, revision));
}

Json success_status() {
  return Json::map({{"apiVersion", "v1"}, {"kind", "Status"}, {"metadata", Json::map()}, {"status", "Success"}});
}

kube::ApiError modified_meanwhile(const kube::Resource& resource, const std::string& name) {
  return refusal::conflict(
      resource, name, "the object has been modified; please apply your changes to the latest version and try again");
}

kube::ApiResult<> check_preconditions(const kube::Resource& resource, const kube::Object& object, const Json& wanted) {
  for (const auto& [member, label] : {std::pair("uid", "UID"), std::pair("resourceVersion", "ResourceVersion")}) {
    const Json& actual = object.metadata()[member];
    if (wanted[member].empty() || wanted[member] == actual) continue;
    return refusal::conflict(resource, object.name(),
                             fmt::format("Precondition failed: {0} in precondition: {1}, {0} in object meta: {2}",
                                         label, wanted[member].str(), actual.str()));
  }
  return {};
}

}  // namespace fauxlet::fakes::apiserver
