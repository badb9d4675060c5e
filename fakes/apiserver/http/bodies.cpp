#include "fakes/apiserver/http/bodies.hpp"

#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "fakes/apiserver/field_errors.hpp"
#include "fakes/apiserver/http/protobuf.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

using Paths = std::vector<std::string>;

constexpr std::pair<std::string_view, kube::PatchType> kPatchMedia[] = {
    {"application/json-patch+json", kube::PatchType::JsonPatch},
    {"application/merge-patch+json", kube::PatchType::Merge},
    {"application/strategic-merge-patch+json", kube::PatchType::Strategic},
    {"application/apply-patch+yaml", kube::PatchType::Apply},
};

bool takes_patch(const Served& served, kube::PatchType type) {
  return type != kube::PatchType::Strategic || !served.custom;
}

/// Most YAML that clients send is JSON, which reads much faster.
Result<Json> parse_json_or_yaml(const std::string& text, Paths& duplicates) {
  if (text.starts_with('{')) {
    if (Result<Json> value = parse_json(text, &duplicates)) return value;
    duplicates.clear();
  }
  return parse_yaml(text);
}

kube::ApiResult<Json> read_patch(const Visit& visit, const Served& served, kube::Request& request, Paths& duplicates) {
  const std::string type = Media::parse(visit.header("Content-Type")).type;
  for (const auto& [media, patch_type] : kPatchMedia) {
    if (media != type || !takes_patch(served, patch_type)) continue;
    request.patch_type = patch_type;
    const std::string& text = visit.http().body;
    Result<Json> patch =
        patch_type == kube::PatchType::Apply ? parse_json_or_yaml(text, duplicates) : parse_json(text, &duplicates);
    if (!patch) return refusal::bad_request("error decoding patch: " + patch.error().message);
    return *std::move(patch);
  }
  return unsupported_media_type(join(patch_types_of(served), ", "));
}

kube::ApiResult<Json> read_object(const Visit& visit, bool takes_protobuf, Paths& duplicates) {
  const std::string type = Media::parse(visit.header("Content-Type")).type;
  const std::string& text = visit.http().body;
  Result<Json> object = Json();
  if (type.empty() || type == kJsonType) {
    object = parse_json(text, &duplicates);
  } else if (type == kYamlType) {
    object = parse_json_or_yaml(text, duplicates);
  } else if (type == kProtobufType && takes_protobuf) {
    object = decode_protobuf(text, visit.front.minor_version());
  } else {
    return unsupported_media_type(fmt::format("{}, {}{}{}", kJsonType, kYamlType, takes_protobuf ? ", " : "",
                                              takes_protobuf ? kProtobufType : ""));
  }
  if (!object) return refusal::bad_request("the body of the request cannot be read: " + object.error().message);
  return object->is_null() ? Json::map() : *std::move(object);
}

/// A built-in object may leave its type to the path.
kube::ApiResult<> check_custom_type(const Json& object, const kube::Resource& resource) {
  for (const char* member : {"kind", "apiVersion"}) {
    if (object[member].empty()) return refusal::bad_request(fmt::format("Object '{}' is missing", member));
  }
  if (object["kind"] == resource.kind || object["apiVersion"] != resource.api_version()) return {};
  FieldErrors errors;
  errors.invalid(FieldPath("kind"), object["kind"], "must be " + resource.kind);
  return errors.to_api_error(resource.group, object["kind"].str(), object["metadata"]["name"].str());
}

}  // namespace

kube::ApiResult<Paths> read_request_body(const Visit& visit, const Served& served, kube::Request& request) {
  using kube::Verb;
  const Verb verb = request.verb;
  const bool deletes = verb == Verb::Delete || verb == Verb::DeleteCollection;
  const bool reads = verb == Verb::Get || verb == Verb::List || verb == Verb::Watch;
  if (reads || (deletes && visit.http().body.empty())) return Paths();

  Paths duplicates;
  const bool is_builtin = !served.custom || deletes || request.subresource == "scale";
  kube::ApiResult<Json> body =
      verb == Verb::Patch ? read_patch(visit, served, request, duplicates) : read_object(visit, is_builtin, duplicates);
  if (!body) return body.error();
  request.body = *std::move(body);
  if (!is_builtin && verb != Verb::Patch) {
    if (const auto typed = check_custom_type(request.body, served.resource); !typed) return typed.error();
  }
  if (!deletes) return duplicates;
  if (const Json& kind = request.body["kind"]; !kind.empty() && kind != "DeleteOptions") {
    return refusal::bad_request("the body of a deletion must be DeleteOptions, not " + kind.str());
  }
  return Paths();
}

kube::ApiResult<> report_duplicates(Visit& visit, const kube::Request& request, const Paths& paths) {
  if (paths.empty() || request.field_validation == kube::FieldValidation::Ignore) return {};
  Paths complaints;
  for (const std::string& path : paths) complaints.push_back("duplicate field " + quote(path));
  if (request.field_validation == kube::FieldValidation::Warn) {
    visit.warnings = std::move(complaints);
    return {};
  }
  std::string message = "strict decoding error: " + join(complaints, ", ");
  if (request.verb != kube::Verb::Patch || request.patch_type == kube::PatchType::Apply) {
    return refusal::bad_request(std::move(message));
  }
  FieldErrors errors;
  errors.invalid(FieldPath("patch"), visit.http().body, std::move(message));
  return errors.to_api_error("", "", "");
}

Paths patch_types_of(const Served& served) {
  Paths types;
  for (const auto& [media, patch_type] : kPatchMedia) {
    if (takes_patch(served, patch_type)) types.emplace_back(media);
  }
  return types;
}

}  // namespace fauxlet::fakes::apiserver::http
