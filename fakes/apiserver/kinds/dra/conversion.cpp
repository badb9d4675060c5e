#include "fakes/apiserver/kinds/dra/conversion.hpp"

#include <utility>

#include "fakes/apiserver/kinds/editing.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::string_view kFlatVersion = "resource.k8s.io/v1beta1";

void nest_request(Json& request) {
  if (request.has("exactly")) return;
  Json exactly = request;
  erase_members(exactly, {"name", "firstAvailable"});
  if (exactly["deviceClassName"].empty()) exactly.erase("deviceClassName");
  Json nested = Json::map();
  copy_member(nested, request, "name");
  copy_member(nested, request, "firstAvailable");
  if (!exactly.empty()) nested.set("exactly", exactly.set("deviceClassName", request["deviceClassName"].str()));
  request = std::move(nested);
}

void lift_member(Json& owner, std::string_view key) {
  const Json inner = owner[key];
  erase_members(owner, {key});
  for (const auto& [name, value] : inner.members()) owner.set(name, value);
}

void flatten_request(Json& request) {
  lift_member(request, "exactly");
  default_if_absent(request, "deviceClassName", "");
}

void nest_device(Json& device) {
  Json basic = device;
  basic.erase("name");
  device = Json::map({{"name", device["name"]}, {"basic", std::move(basic)}});
}

void flatten_device(Json& device) { lift_member(device, "basic"); }

void reshape_spec(std::string_view kind, Json& object, void (*request)(Json&), void (*device)(Json&)) {
  const auto of_claim = [&](Json& spec) {
    edit_member(spec, "devices", [&](Json& devices) { edit_each(devices, "requests", request); });
  };
  edit_member(object, "spec", [&](Json& spec) {
    if (kind == "ResourceClaim") of_claim(spec);
    if (kind == "ResourceClaimTemplate") edit_member(spec, "spec", of_claim);
    if (kind == "ResourceSlice") edit_each(spec, "devices", device);
  });
}

}  // namespace

void reshape_dra_object(std::string_view api_version, Json& object) {
  const std::string kind = object["kind"].str();
  if (object["apiVersion"] == kFlatVersion) upgrade_dra_spec(kind, object);
  if (api_version == kFlatVersion) reshape_spec(kind, object, flatten_request, nest_device);
}

void upgrade_dra_spec(std::string_view kind, Json& object) { reshape_spec(kind, object, nest_request, flatten_device); }

}  // namespace fauxlet::fakes::apiserver
