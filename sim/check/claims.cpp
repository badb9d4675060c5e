#include "sim/check/claims.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "fauxlet/kube/client.hpp"

namespace fauxlet::sim::check {
namespace {

/// A scheduler that has yet to see a slice or a freed device tries again within this time.
constexpr Duration kSchedulersSecondThoughts = 3s;
constexpr int kMostSuccessors = 16;

Json selecting(std::string_view driver) {
  return Json::list({Json::map({{"cel", Json::map({{"expression", fmt::format("device.driver == '{}'", driver)}})}})});
}

Json class_for(const std::string& name, std::string_view driver) {
  kube::Object device_class(kube::kDeviceClasses, {"", name});
  device_class.edit().set_at({"spec", "selectors"}, selecting(driver));
  return device_class.json();
}

/// A share that names no amount takes all of each capacity that has no default.
Json small_share_of(const Json& device) {
  Json amounts;
  for (const auto& [name, capacity] : device["capacity"].members()) {
    const bool plenty = kube::Quantity::parse(capacity["value"].str()).value_or({}) > kube::Quantity(1);
    if (plenty && !capacity["requestPolicy"].has("default")) amounts.set(name, "1");
  }
  return amounts;
}

std::string allocation_text(const Claim& claim) {
  std::vector<std::string> names;
  for (const kube::AllocatedDevice& device : claim.devices()) names.push_back(device.pool() + "/" + device.device());
  return join(names, ", ");
}

}  // namespace

void Claims::furnish() {
  if (!device_class_.empty()) return;
  const std::string& wanted = context_.target().device_class;
  device_class_ = wanted.empty() ? driver_.name() : wanted;
  if (!context_.peek(kube::kDeviceClasses, {"", device_class_})) {
    if (!wanted.empty()) give_up(fmt::format("the scenario makes no DeviceClass {}", quote(wanted)));
    device_class_ = kNamespace;
    context_.apply(class_for(device_class_, driver_.name()));
  }
  kube::Object ns(kube::kNamespaces, {"", kNamespace});
  ns.set_label("resource.kubernetes.io/admin-access", "true");
  context_.apply(ns.json());
  if (!context_.until(
          [this] { return static_cast<bool>(context_.peek(kube::kServiceAccounts, {kNamespace, "default"})); }))
    give_up("the controller manager does not run");
}

Json Claims::one_device() {
  furnish();
  Json fields = Json::map({{"deviceClassName", device_class_}, {"selectors", selecting(driver_.name())}});
  const std::vector<Json> devices = driver_.installation().devices_for(driver_.node());
  const auto is_shared = [](const Json& device) { return device["allowMultipleAllocations"].boolean(); };
  if (!devices.empty() && std::ranges::all_of(devices, is_shared)) {
    if (const Json amounts = small_share_of(devices.front()); !amounts.empty())
      fields.set_at({"capacity", "requests"}, amounts);
  }
  return fields;
}

Json Claims::one_device_of_other_driver() {
  kube::Object slice(kube::kResourceSlices, {"", kOtherDriver});
  slice.edit().set("spec", *parse_yaml(fmt::format(R"(
    driver: {}
    allNodes: true
    pool: {{name: others, generation: 1, resourceSliceCount: 1}}
    devices: [{{name: other}}])",
                                                   kOtherDriver)));
  context_.apply(slice.json());
  context_.apply(class_for(kOtherDriver, kOtherDriver));
  return Json::map({{"deviceClassName", kOtherDriver}});
}

Json Claims::request(std::string_view name, Json exactly) {
  return Json::map({{"name", name}, {"exactly", std::move(exactly)}});
}

Json Claims::with_one_subrequest() {
  return Json::map({{"name", "main"}, {"firstAvailable", Json::list({one_device().set("name", "preferred")})}});
}

Json Claims::config(std::string_view driver, Json parameters) {
  return Json::map({{"opaque", Json::map({{"driver", driver}, {"parameters", std::move(parameters)}})}});
}

Json Claims::strange_parameters() {
  return *parse_yaml("{apiVersion: check.fauxlet.dev/v1, kind: Unheard, of: [1, null, {}]}");
}

Json Claims::plain() { return Json::map({{"requests", Json::list({request("main", one_device())})}}); }

Claim Claims::create(const std::string& name, const Json& devices) {
  furnish();
  kube::Object claim(kube::kResourceClaims, {kNamespace, name});
  claim.edit().set_at({"spec", "devices"}, devices);
  context_.apply(claim.json());
  return Claim(context_.peek(kube::kResourceClaims, claim.key()));
}

Json Claims::pod_for(const std::string& name, const std::string& node) const {
  kube::Object pod(kube::kPods, {kNamespace, name});
  pod.edit().set("spec", *parse_yaml(fmt::format(R"(
    resourceClaims: [{{name: device, resourceClaimName: {}}}]
    containers: [{{name: main, image: fauxlet.dev/check-workload, resources: {{claims: [{{name: device}}]}}}}]
    tolerations: [{{operator: Exists}}]
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{{matchFields: [{{key: metadata.name, operator: In, values: [{}]}}]}}])",
                                                 quote(name), quote(node))));
  return pod.json();
}

std::optional<Claim> Claims::try_hold(const std::string& name, const Json& devices) {
  const Claim created = create(name, devices);
  Json pod = pod_for(name, driver_.node());
  Json& spec = pod.edit("spec");
  spec.set("volumes", *parse_yaml("[{name: hold, configMap: {name: never-made}}]"));
  spec.edit("containers").edit_items().front().set("volumeMounts", *parse_yaml("[{name: hold, mountPath: /hold}]"));
  context_.apply(pod);

  const auto scheduling = [&] { return context_.peek(kube::kPods, created.key()).condition("PodScheduled"); };
  const auto bound = [&] { return scheduling()["status"] == "True"; };
  if (!context_.until([&] { return !scheduling().is_null(); }))
    give_up(fmt::format("pod {} was not scheduled {}", name, context_.in_time()),
            {context_.peek(kube::kPods, created.key())});
  if (!context_.until(bound, kSchedulersSecondThoughts)) {
    if (held_ == 0 && devices == plain()) {
      give_up(fmt::format("no device of the class {} can be allocated on {}", device_class_, driver_.node()),
              {context_.peek(kube::kPods, created.key())});
    }
    release(created);
    return std::nullopt;
  }
  ++held_;
  const Claim claim(context_.peek(kube::kResourceClaims, created.key()));
  context_.tell(fmt::format("claim {} is allocated {}", name, allocation_text(claim)));
  return claim;
}

Claim Claims::hold(const std::string& name, const Json& devices) {
  const std::optional<Claim> claim = try_hold(name, devices);
  if (!claim) skip(fmt::format("it needs more devices than {} has", driver_.node()));
  return *claim;
}

Claim Claims::hold_successor(const Claim& released, const Json& devices) {
  for (int attempt = 1; attempt <= kMostSuccessors; ++attempt) {
    Claim next = hold(attempt == 1 ? "next" : fmt::format("next-{}", attempt), devices);
    if (next.devices().front().id() == released.devices().front().id()) return next;
  }
  skip("the scheduler did not allocate the same device again");
}

void Claims::release(const Claim& claim) {
  const kube::DeleteOptions at_once{.grace_period_seconds = 0};
  context_.send({.verb = kube::Verb::Delete, .resource = kube::kPods, .key = claim.key(), .body = at_once.to_json()});
  context_.send({.verb = kube::Verb::Delete, .resource = kube::kResourceClaims, .key = claim.key()});
  if (!context_.until([&] { return !context_.peek(kube::kResourceClaims, claim.key()); }))
    give_up(fmt::format("claim {} was not deleted {}", claim.name(), context_.in_time()));
  if (claim.allocated()) context_.tell(fmt::format("claim {} and its pod are gone from the API server", claim.name()));
}

kube::Pod Claims::launch(const std::string& name, const std::string& node) {
  const Claim claim = create(name, plain());
  context_.apply(pod_for(name, node));
  context_.tell(fmt::format("created pod {} with a claim, for {}", name, node));
  return context_.peek(kube::kPods, claim.key());
}

kube::Pod Claims::launch_bystander(const std::string& name, const std::string& node) {
  furnish();
  Json pod = pod_for(name, node);
  pod.edit("spec").erase("resourceClaims");
  pod.edit("spec").edit("containers").edit_items().front().erase("resources");
  context_.apply(pod);
  context_.tell(fmt::format("created pod {} without a claim, for {}", name, node));
  return context_.peek(kube::kPods, {kNamespace, name});
}

}  // namespace fauxlet::sim::check
