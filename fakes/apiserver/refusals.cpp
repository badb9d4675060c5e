#include "fakes/apiserver/refusals.hpp"

#include <fmt/format.h>

#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver::refusal {

namespace {

Json details_about(const kube::Resource& resource, std::string_view name) {
  Json details = Json::map({{"kind", resource.plural}});
  if (!name.empty()) details.set("name", name);
  if (!resource.group.empty()) details.set("group", resource.group);
  return details;
}

std::string subject(const kube::Resource& resource, std::string_view name) {
  return name.empty() ? resource.qualified_name() : resource.qualified_name() + " " + quote(name);
}

}  // namespace

kube::ApiError bad_request(std::string message) { return {400, "BadRequest", std::move(message), {}}; }

kube::ApiError forbidden(const kube::Resource& resource, std::string_view name, std::string_view why) {
  return {403, "Forbidden", fmt::format("{} is forbidden: {}", subject(resource, name), why),
          details_about(resource, name)};
}

kube::ApiError not_found(const kube::Resource& resource, std::string_view name) {
  return {404, "NotFound", subject(resource, name) + " not found", details_about(resource, name)};
}

kube::ApiError no_such_path() { return {404, "NotFound", "the server could not find the requested resource", {}}; }

kube::ApiError method_not_allowed(std::string message) { return {405, "MethodNotAllowed", std::move(message), {}}; }

kube::ApiError wrong_method() {
  return method_not_allowed("the server does not allow this method on the requested resource");
}

kube::ApiError already_exists(const kube::Resource& resource, std::string_view name) {
  return {409, "AlreadyExists", subject(resource, name) + " already exists", details_about(resource, name)};
}

kube::ApiError conflict(const kube::Resource& resource, std::string_view name, std::string_view why) {
  return {409, "Conflict", fmt::format("Operation cannot be fulfilled on {}: {}", subject(resource, name), why),
          details_about(resource, name)};
}

kube::ApiError expired(std::string message) { return {410, "Expired", std::move(message), {}}; }

kube::ApiError internal(std::string_view why) {
  return {500, "InternalError", fmt::format("Internal error occurred: {}", why),
          Json::map({{"causes", Json::list({Json::map({{"message", why}})})}})};
}

kube::ApiError not_modelled(Platform& platform, std::string_view what) {
  std::string message = fmt::format("{} is not modelled by fauxlet, so the request is refused", what);
  platform.record(NotModelled{message});
  return {501, "NotModelled", std::move(message), {}};
}

}  // namespace fauxlet::fakes::apiserver::refusal
