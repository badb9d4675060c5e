#include "fakes/apiserver/verbs/draft.hpp"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/kinds/newer_fields.hpp"
#include "fakes/apiserver/patch/patches.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/schema/decode.hpp"
#include "fakes/apiserver/verbs/forms.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

using kube::PatchType;

kube::ApiError undecodable(const Call& call, const Form& form, const std::string& why) {
  if (call.request.verb == kube::Verb::Patch && !is_apply(call.request)) {
    FieldErrors errors;
    errors.invalid(FieldPath("patch"), call.request.body.dump(), why);
    return errors.to_api_error("", "", "");
  }
  return refusal::bad_request(fmt::format("{0} in version {1} cannot be handled as a {0}: {2}", form.resource.kind,
                                          quote(form.resource.version), why));
}

kube::ApiResult<> report_unknown_fields(Call& call, const Form& form, const std::vector<std::string>& paths) {
  if (paths.empty() || call.request.field_validation == kube::FieldValidation::Ignore) return {};
  std::vector<std::string> complaints;
  for (const std::string& path : paths) complaints.push_back("unknown field " + quote(path));
  if (call.request.field_validation == kube::FieldValidation::Strict) {
    return undecodable(call, form, "strict decoding error: " + join(complaints, ", "));
  }
  call.warnings.insert(call.warnings.end(), complaints.begin(), complaints.end());
  return {};
}

kube::ApiResult<> settle_kind(Json& document, const kube::Resource& expected) {
  if (document["kind"].empty()) document.set("kind", expected.kind);
  if (document["kind"] != expected.kind) {
    return refusal::bad_request(fmt::format("{} in version {} cannot be handled as a {}", document["kind"].str(),
                                            quote(expected.version), expected.kind));
  }
  const std::string api_version = expected.api_version();
  if (document["apiVersion"].empty()) document.set("apiVersion", api_version);
  if (document["apiVersion"] == api_version) return {};
  return refusal::bad_request(
      fmt::format("the API version in the data ({}) does not match the expected API version ({})",
                  document["apiVersion"].str(), api_version));
}

kube::ApiResult<> settle_key(Json& document, const Call& call) {
  const kube::Key& key = call.request.key;
  const std::string& name = document["metadata"]["name"].str();
  const bool path_names_it = call.request.verb != kube::Verb::Create || !call.request.subresource.empty();
  if (path_names_it && name != key.name) {
    return refusal::bad_request(
        fmt::format("the name of the object ({}) does not match the name on the URL ({})", name, key.name));
  }
  const std::string& ns = document["metadata"]["namespace"].str();
  if (!call.served->resource.namespaced) {
    if (!ns.empty()) document.erase_at({"metadata", "namespace"});
  } else if (key.ns.empty()) {
    return refusal::bad_request("an empty namespace may not be set during creation");
  } else if (ns.empty()) {
    document.set_at({"metadata", "namespace"}, key.ns);
  } else if (ns != key.ns) {
    return refusal::bad_request(
        "the namespace of the provided object does not match the namespace sent on the request");
  }
  return {};
}

kube::ApiResult<Json> read_document(Call& call, const Form& form, Json document, const Json& known) {
  if (!document.is_map())
    return undecodable(call, form, fmt::format("it is a {}, not an object", document.type_name()));
  if (const auto settled = settle_kind(document, form.resource); !settled) {
    return call.request.verb == kube::Verb::Patch ? undecodable(call, form, settled.error().message) : settled.error();
  }
  Result<Decoded> decoded = decode(document, form.schema, known, call.backend.platform.features().minor_version());
  if (!decoded) return undecodable(call, form, decoded.error().message);
  if (const auto reported = report_unknown_fields(call, form, decoded->unknown_fields); !reported) {
    return reported.error();
  }
  if (const auto settled = settle_key(decoded->value, call); !settled) return settled.error();
  return std::move(decoded->value);
}

void drop_repeated_owners(Json& object, const Json& stored, std::vector<std::string>& warnings) {
  const Json given = object["metadata"]["ownerReferences"];
  if (given.size() < 2 || given.shares(stored["metadata"]["ownerReferences"])) return;
  Json kept = Json::list();
  std::vector<std::string> repeated;
  for (const Json& owner : given.items()) {
    if (kept.contains(owner)) {
      repeated.push_back(owner["uid"].str());
    } else {
      kept.push(owner);
    }
  }
  if (repeated.empty()) return;
  object.set_at({"metadata", "ownerReferences"}, kept);
  warnings.push_back(
      ".metadata.ownerReferences contains duplicate entries; API server dedups owner references in 1.20+, and may "
      "reject such requests as early as 1.24; please fix your requests; duplicate UID(s) observed: " +
      join(repeated, ", "));
}

kube::ApiResult<> check_apply(const Call& call, const Form& form) {
  const Json& configuration = call.request.body;
  if (call.request.field_manager.empty()) {
    FieldErrors errors;
    errors.required(FieldPath("fieldManager"), "is required for apply patch");
    return errors.to_api_error("meta.k8s.io", "PatchOptions", "");
  }
  if (configuration["kind"] != form.resource.kind || configuration["apiVersion"] != form.resource.api_version()) {
    return refusal::bad_request(fmt::format("invalid object type: {}, Kind={}", configuration["apiVersion"].str(),
                                            configuration["kind"].str()));
  }
  if (configuration["metadata"].has("managedFields")) return refusal::bad_request("metadata.managedFields must be nil");
  return {};
}

/// The document that the request makes of `shown`. An apply also settles the owners.
kube::ApiResult<Json> requested_document(const Call& call, const Form& form, const Json& shown, const Revision& current,
                                         std::optional<Owners>& owners) {
  const kube::Request& request = call.request;
  if (request.verb != kube::Verb::Patch) return request.body;
  if (request.patch_type == PatchType::JsonPatch) return json_patch(shown, request.body);
  if (!request.body.is_map()) return refusal::bad_request("error decoding patch: it is not an object");
  if (request.patch_type == PatchType::Merge) return merge_patch(shown, request.body);
  if (request.patch_type == PatchType::Strategic) {
    if (!call.served->custom) return strategic_patch(shown, request.body, form.schema);
    return kube::ApiError{415, "UnsupportedMediaType",
                          "the body of the request was in an unknown format - accepted media types include: "
                          "application/json-patch+json, application/merge-patch+json, application/apply-patch+yaml"};
  }

  if (const auto checked = check_apply(call, form); !checked) return checked.error();
  if (request.subresource == "scale" && request.body["spec"].has("replicas")) {
    Json configuration = request.body["spec"]["replicas"];
    const std::vector<std::string>& path = call.served->scale->wanted;
    for (auto step = path.rbegin(); step != path.rend(); ++step) configuration = Json::map({{*step, configuration}});
    auto scaled = current.owners.apply(call.writer(), current.object.json(), configuration, request.force,
                                       *call.served->stored_schema);
    if (!scaled) return scaled.error();
    owners = std::move(scaled->owners);
  }
  if (!form.is_direct) return merge_patch(shown, request.body);
  const Json live = current ? in_served_version(*call.served, current.object.json()) : Json();
  auto applied = current.owners.apply(call.writer(), live, request.body, request.force, form.schema);
  if (!applied) return applied.error();
  owners = std::move(applied->owners);
  return std::move(applied->object);
}

}  // namespace

kube::ApiResult<Json> read_body(Call& call) {
  return read_document(call, form_of(*call.served, call.request), call.request.body, Json());
}

kube::ApiResult<Json> read_body_as(Call& call, const kube::Resource& kind) {
  return read_document(call, {kind, *builtin_schema(kind.api_version(), kind.kind), false}, call.request.body, Json());
}

kube::ApiResult<Revision> draft_write(Call& call, const Revision& current) {
  const Served& served = *call.served;
  const Form form = form_of(served, call.request);
  const Json& stored = current.object.json();
  const Json shown = current ? document_of(served, call.request, current) : Json();

  std::optional<Owners> owners;
  kube::ApiResult<Json> document = requested_document(call, form, shown, current, owners);
  if (document) document = read_document(call, form, *std::move(document), shown);
  if (!document) return document.error();
  Json object = object_from(served, call.request, *document, stored);

  Owners earlier = current.owners;
  if (const Json given = object["metadata"]["managedFields"]; !given.is_null()) {
    if (given != shown["metadata"]["managedFields"]) earlier = Owners::from_managed_fields(given);
    object.erase_at({"metadata", "managedFields"});
  }
  drop_repeated_owners(object, stored, call.warnings);
  if (!served.custom) screen_newer_fields(object, stored, *served.stored_schema, call.backend.platform);
  served.rules->set_defaults(object, stored, call.backend.platform.features());
  if (!owners) owners = earlier.after_update(call.writer(), stored, object, *served.stored_schema);
  return Revision{kube::Object(std::move(object)), *std::move(owners)};
}

}  // namespace fauxlet::fakes::apiserver
