#include "fauxlet/kube/client.hpp"

namespace fauxlet::kube {
namespace {

Request write_request(Verb verb, const Resource& resource, const Object& object, std::string subresource) {
  return {.verb = verb,
          .resource = resource,
          .key = object.key(),
          .subresource = std::move(subresource),
          .body = object.json()};
}

Request patch_request(const Resource& resource, Key key, std::string subresource, PatchType type, Json patch) {
  return {.verb = Verb::Patch,
          .resource = resource,
          .key = std::move(key),
          .subresource = std::move(subresource),
          .body = std::move(patch),
          .patch_type = type,
          .force = type == PatchType::Apply};
}

Task<ApiResult<Object>> as_object(Task<ApiResult<Response>> sending) {
  ApiResult<Response> response = co_await std::move(sending);
  if (!response) co_return response.error();
  co_return Object(std::move(response->body));
}

Task<ApiResult<ObjectList>> as_list(Task<ApiResult<Response>> sending) {
  const ApiResult<Response> response = co_await std::move(sending);
  if (!response) co_return response.error();
  ObjectList listed;
  listed.resource_version = response->body["metadata"]["resourceVersion"].str();
  for (const Json& item : response->body["items"].items()) listed.items.emplace_back(item);
  co_return listed;
}

Task<ApiResult<>> as_success(Task<ApiResult<Response>> sending) {
  const ApiResult<Response> response = co_await std::move(sending);
  if (!response) co_return response.error();
  co_return ApiResult<>();
}

}  // namespace

Json DeleteOptions::to_json() const {
  Json options = Json::map();
  if (grace_period_seconds) options.set("gracePeriodSeconds", *grace_period_seconds);
  if (!propagation.empty()) options.set("propagationPolicy", propagation);
  if (!uid.empty()) options.set_at({"preconditions", "uid"}, uid);
  if (!resource_version.empty()) options.set_at({"preconditions", "resourceVersion"}, resource_version);
  return options;
}

Task<ApiResult<Object>> Client::get(const Resource& resource, Key key) {
  return as_object(send({.verb = Verb::Get, .resource = resource, .key = std::move(key)}));
}

Task<ApiResult<ObjectList>> Client::list(const Resource& resource, std::string ns, Selection selection) {
  return as_list(
      send({.verb = Verb::List, .resource = resource, .key = {std::move(ns), ""}, .selection = std::move(selection)}));
}

Task<ApiResult<Object>> Client::create(const Resource& resource, const Object& object) {
  return as_object(send(write_request(Verb::Create, resource, object, "")));
}

Task<ApiResult<Object>> Client::update(const Resource& resource, const Object& object) {
  return as_object(send(write_request(Verb::Update, resource, object, "")));
}

Task<ApiResult<Object>> Client::update_status(const Resource& resource, const Object& object) {
  return as_object(send(write_request(Verb::Update, resource, object, "status")));
}

Task<ApiResult<Object>> Client::patch(const Resource& resource, Key key, PatchType type, Json patch) {
  return as_object(send(patch_request(resource, std::move(key), "", type, std::move(patch))));
}

Task<ApiResult<Object>> Client::patch_status(const Resource& resource, Key key, PatchType type, Json patch) {
  return as_object(send(patch_request(resource, std::move(key), "status", type, std::move(patch))));
}

Task<ApiResult<Object>> Client::apply(const Resource& resource, const Object& object) {
  return patch(resource, object.key(), PatchType::Apply, object.json());
}

Task<ApiResult<>> Client::remove(const Resource& resource, Key key, const DeleteOptions& options) {
  return as_success(
      send({.verb = Verb::Delete, .resource = resource, .key = std::move(key), .body = options.to_json()}));
}

Task<ApiResult<>> Client::remove(const Resource& resource, const Object& object) {
  return remove(resource, object.key(), {.propagation = "Background", .uid = object.uid()});
}

}  // namespace fauxlet::kube
