#include "src/wire/kube/rest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "src/wire/http/url.hpp"

namespace fauxlet::wire {

namespace {

using kube::Verb;

constexpr std::size_t kLongestExcerpt = 200;
constexpr std::int64_t kLongestRetrySeconds = 60;

std::string excerpt_of(std::string_view body) { return quote(trim(body.substr(0, kLongestExcerpt))); }

const char* method_of(Verb verb) {
  if (verb == Verb::Create) return "POST";
  if (verb == Verb::Update) return "PUT";
  if (verb == Verb::Patch) return "PATCH";
  return verb == Verb::Delete || verb == Verb::DeleteCollection ? "DELETE" : "GET";
}

const char* content_type_of(const kube::Request& request) {
  if (request.verb != Verb::Patch) return "application/json";
  if (request.patch_type == kube::PatchType::Strategic) return "application/strategic-merge-patch+json";
  if (request.patch_type == kube::PatchType::JsonPatch) return "application/json-patch+json";
  return request.patch_type == kube::PatchType::Apply ? "application/apply-patch+yaml" : "application/merge-patch+json";
}

bool spans_collection(Verb verb) { return verb == Verb::List || verb == Verb::Watch || verb == Verb::DeleteCollection; }

kube::ApiResult<std::string> path_of(const kube::Request& request) {
  const kube::Resource& resource = request.resource;
  const bool named = !spans_collection(request.verb) && (request.verb != Verb::Create || !request.subresource.empty());
  const bool in_namespace = resource.namespaced && (named || !request.key.ns.empty());
  std::vector<std::string> segments;
  if (in_namespace) segments = {"namespaces", request.key.ns};
  segments.push_back(resource.plural);
  if (named) segments.push_back(request.key.name);
  if (!request.subresource.empty()) segments.push_back(request.subresource);

  std::string path = (resource.group.empty() ? "/api/" : "/apis/") + resource.api_version();
  for (const std::string& segment : segments) {
    if (segment.empty() || segment == "." || segment == ".." || contains(segment, "/")) {
      return kube::ApiError{400, "BadRequest",
                            fmt::format("cannot {} {} {}: {} is no name", to_string(request.verb),
                                        resource.qualified_name(), quote(request.key.str()), quote(segment))};
    }
    path += "/" + http::escape(segment);
  }
  return path;
}

http::Query query_of(const kube::Request& request) {
  http::Query query;
  const auto add_if_given = [&query](const char* name, const std::string& value) {
    if (!value.empty()) query.add(name, value);
  };
  add_if_given("labelSelector", request.selection.labels);
  add_if_given("fieldSelector", request.selection.fields);
  add_if_given("resourceVersion", request.resource_version);
  add_if_given("continue", request.continue_token);
  if (request.limit > 0) query.add("limit", std::to_string(request.limit));
  if (request.dry_run) query.add("dryRun", "All");
  if (request.verb == Verb::Create || request.verb == Verb::Update || request.verb == Verb::Patch) {
    add_if_given("fieldManager", request.field_manager);
    if (request.force && request.patch_type == kube::PatchType::Apply) query.add("force", "true");
    if (request.field_validation == kube::FieldValidation::Strict) query.add("fieldValidation", "Strict");
    if (request.field_validation == kube::FieldValidation::Ignore) query.add("fieldValidation", "Ignore");
  }
  return query;
}

kube::ApiResult<http::Request> encode_with(const kube::Request& request, const http::Query& query) {
  const auto path = path_of(request);
  if (!path) return path.error();
  http::Request encoded{.method = method_of(request.verb),
                        .target = query.empty() ? *path : *path + "?" + query.text()};
  if (request.body.is_null()) return encoded;
  Json body = request.body;
  // Given DeleteOptions, the server reads no options from the query.
  if (request.dry_run && encoded.method == "DELETE") body.set("dryRun", Json::list({"All"}));
  encoded.body = body.dump();
  encoded.headers.add("Content-Type", content_type_of(request));
  return encoded;
}

/// `299 - "text"`.
std::string warning_text(std::string_view header) {
  std::string text;
  for (std::size_t at = std::min(header.find('"'), header.size()) + 1; at < header.size() && header[at] != '"'; ++at) {
    if (header[at] == '\\' && at + 1 < header.size()) ++at;
    text += header[at];
  }
  return text;
}

void drop_managed_fields(Json& object) { object.erase_at({"metadata", "managedFields"}); }

}  // namespace

kube::ApiResult<http::Request> encode_request(const kube::Request& request) {
  return encode_with(request, query_of(request));
}

kube::ApiResult<http::Request> encode_watch(const kube::Request& request, Duration length) {
  http::Query query = query_of(request);
  query.add("watch", "true");
  query.add("allowWatchBookmarks", "true");
  query.add("timeoutSeconds", std::to_string(length / 1s));
  return encode_with(request, query);
}

kube::ApiResult<kube::Response> decode_response(const http::Response& response, bool managed_fields) {
  if (response.status / 100 != 2) return decode_refusal(response);
  Result<Json> body = parse_json(response.body);
  if (!body || !body->is_map()) {
    return kube::ApiError{.message = "the server's answer is no JSON object: " + excerpt_of(response.body)};
  }
  kube::Response decoded{.code = response.status, .body = std::move(*body)};
  for (const std::string& header : response.headers.all("Warning")) decoded.warnings.push_back(warning_text(header));
  if (!managed_fields) drop_managed_fields(decoded.body);

  const std::string list_kind = decoded.body["kind"].str();
  if (!list_kind.ends_with("List") || !decoded.body["items"].is_list()) return decoded;
  const Json kind = list_kind.substr(0, list_kind.rfind("List"));
  const Json api_version = decoded.body["apiVersion"];
  for (Json& item : decoded.body.edit("items").edit_items()) {
    if (!item.has("kind")) item.set("kind", kind).set("apiVersion", api_version);
    if (!managed_fields) drop_managed_fields(item);
  }
  return decoded;
}

kube::ApiError decode_refusal(const http::Response& response) {
  const Json status = parse_json(response.body).value_or(Json());
  kube::ApiError error = kube::ApiError::from_status(status["kind"] == "Status" ? status : Json());
  error.code = response.status;
  if (error.message.empty()) {
    error.message = fmt::format("the server answered with {}: {}", response.status, excerpt_of(response.body));
  }
  return error;
}

kube::WatchEvent decode_event(std::string_view line, bool managed_fields) {
  using Type = kube::WatchEvent::Type;
  static constexpr std::array<std::pair<std::string_view, Type>, 5> kTypes{{{"ADDED", Type::Added},
                                                                            {"MODIFIED", Type::Modified},
                                                                            {"DELETED", Type::Deleted},
                                                                            {"BOOKMARK", Type::Bookmark},
                                                                            {"ERROR", Type::Error}}};
  const Json event = parse_json(line).value_or(Json());
  Json object = event["object"];
  if (!managed_fields) drop_managed_fields(object);
  for (const auto& [name, type] : kTypes) {
    if (event["type"] == name && object.is_map()) return {type, kube::Object(std::move(object))};
  }
  return error_event({.message = "the server sent what is no watch event: " + excerpt_of(line)});
}

kube::WatchEvent error_event(const kube::ApiError& error) {
  return {kube::WatchEvent::Type::Error, kube::Object(error.to_status())};
}

std::optional<Duration> retry_delay(const http::Response& response) {
  const auto seconds = parse_integer(response.headers.get("Retry-After"));
  if (!seconds || (response.status != 429 && response.status < 500)) return std::nullopt;
  return from_seconds(std::clamp<std::int64_t>(*seconds, 0, kLongestRetrySeconds));
}

}  // namespace fauxlet::wire
