#include <fmt/format.h>

#include <algorithm>

#include "fakes/apiserver/kinds/checks/selectors.hpp"
#include "fakes/apiserver/kinds/dra/checks.hpp"
#include "fakes/platform/releases.hpp"
#include "fauxlet/cel/device_selector.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

// Checks the ways in which a slice or a device names its nodes, and returns those that it uses.
std::vector<std::string> check_node_choices(const Part& holder) {
  std::vector<std::string> used;
  if (const Part name = holder["nodeName"]; !name.empty()) {
    name.must_be(formats::dns_subdomain);
    used.emplace_back("`nodeName`");
  } else if (name.present()) {
    name.invalid("must be either unset or set to a non-empty string");
  }
  if (holder.has("nodeSelector")) {
    check_node_selector(holder["nodeSelector"]);
    used.emplace_back("`nodeSelector`");
  }
  for (const std::string_view flag : {"allNodes", "perDeviceNodeSelection"}) {
    if (holder.json()[flag].boolean()) used.push_back(fmt::format("`{}`", flag));
    if (!holder.json()[flag].boolean(true)) holder[flag].invalid("must be either unset or set to true");
  }
  return used;
}

void check_one_node_choice(const Part& holder, std::string_view rule, std::string_view if_several) {
  const std::vector<std::string> used = check_node_choices(holder);
  if (used.empty()) holder.required(std::string(rule));
  if (used.size() > 1) holder.invalid("{" + join(used, ", ") + "}", fmt::format("{}{}", rule, if_several));
}

void check_nodes_of_device(const Part& device, const Json& slice_spec) {
  if (slice_spec["perDeviceNodeSelection"].boolean()) {
    check_one_node_choice(
        device,
        "exactly one of `nodeName`, `nodeSelector`, or `allNodes` is required when `perDeviceNodeSelection` is set to "
        "true in the ResourceSlice spec",
        "");
  } else if (device.has("nodeName") || device.has("nodeSelector") || device.has("allNodes")) {
    device.invalid(
        nullptr,
        "`nodeName`, `nodeSelector` and `allNodes` can only be set if `perDeviceNodeSelection` is set to true in the "
        "ResourceSlice spec");
  }
}

void check_version_value(const Part& version) {
  if (!cel::is_semver(version.str())) version.invalid("must be a string compatible with semver.org spec 2.0.0");
  version.at_most_bytes(64);
}

void check_attribute(const Part& attribute, const Features& features) {
  constexpr std::string_view kRule = "exactly one value must be specified";
  if (attribute.empty() && releases::kEmptyAttributeIsInvalid.in(features))
    return attribute.invalid("", std::string(kRule));
  if (attribute.require(kRule) && attribute.size() > 1) attribute.invalid(std::string(kRule));
  if (attribute.has("string")) attribute["string"].at_most_bytes(64);
  if (attribute.has("version")) check_version_value(attribute["version"]);
  if (!releases::kHasListAttributes.in(features)) return;
  for (const Part text : attribute["strings"].items()) text.at_most_bytes(64);
  for (const Part version : attribute["versions"].items()) check_version_value(version);
}

/// The values of its attribute, if that is a list.
const Json& listed_values(const Json::Member& attribute) {
  static const Json none;
  return attribute.value.empty() ? none : attribute.value.members().front().value;
}

bool has_costly_features(const Json& device) {
  return device.has("taints") || device.has("consumesCounters") ||
         std::ranges::any_of(device["attributes"].members(),
                             [](const Json::Member& attribute) { return listed_values(attribute).is_list(); });
}

void check_value_count(const Part& device) {
  std::size_t count = 0;
  for (const Json::Member& attribute : device.json()["attributes"].members())
    count += std::max<std::size_t>(listed_values(attribute).size(), 1);
  if (count > 48) device.invalid(count, "the total number of attribute values must not exceed 48");
}

void check_attributes_and_capacity(const Part& device, const Features& features) {
  const Part attributes = device["attributes"];
  const Part capacities = device["capacity"];
  if (const std::size_t count = attributes.size() + capacities.size(); count > 32) {
    device.invalid(count, "the total number of attributes and capacities must not exceed 32");
  }
  for (const auto& member : attributes.json().members()) {
    const Part attribute = attributes.entry(member.key);
    check_device_field_name(attribute, member.key);
    check_attribute(attribute, features);
  }
  for (const auto& [name, value] : capacities.json().members()) {
    const Part capacity = capacities.entry(name);
    check_device_field_name(capacity, name);
    if (!capacity.has("requestPolicy")) continue;
    if (device.json()["allowMultipleAllocations"].boolean()) {
      check_request_policy(capacity["requestPolicy"], value["value"]);
    } else {
      capacity["requestPolicy"].forbidden("allowMultipleAllocations must be true");
    }
  }
}

void check_device(const Part& device, const Json& slice_spec, const Features& features) {
  device["name"].must_be(formats::dns_label);
  check_attributes_and_capacity(device, features);
  for (const Part taint : device["taints"].items()) check_device_taint(taint, features);
  device["taints"].at_most_items(releases::kDevicesHaveSixteenTaints.in(features) ? 16 : 4);
  check_consumed_counters(device, slice_spec, features);
  check_nodes_of_device(device, slice_spec);
  check_binding_conditions(device);
  if (releases::kHasListAttributes.in(features)) check_value_count(device);
  if (releases::kHasNodeAllocatableClaims.in(features)) check_node_allocatable(device);
}

}  // namespace

void check_slice_spec(const Part& spec, const Json& old_spec, const Features& features) {
  const Part pool = spec["pool"];
  check_driver_name(spec["driver"]);
  check_pool_name(pool["name"]);
  pool["resourceSliceCount"].positive();
  if (pool["generation"].integer() < 0) pool["generation"].invalid("must be greater than or equal to zero");
  if (!old_spec.is_null()) {
    pool["name"].unchanged_from(old_spec["pool"]["name"]);
    spec["driver"].unchanged_from(old_spec["driver"]);
    spec["nodeName"].unchanged_from(old_spec["nodeName"]);
  }

  check_one_node_choice(spec,
                        "exactly one of `nodeName`, `nodeSelector`, `allNodes`, `perDeviceNodeSelection` is required",
                        ", but multiple fields are set");
  if (const Part terms = spec["nodeSelector"]["nodeSelectorTerms"]; spec.has("nodeSelector") && terms.size() != 1) {
    terms.invalid("must have exactly one node selector term");
  }

  const Part devices = spec["devices"];
  for (const Part device : devices.items()) check_device(device, spec.json(), features);
  const bool costly = releases::kCostlySlicesAreSmaller.in(features) &&
                      std::ranges::any_of(devices.json().items(), has_costly_features);
  devices.at_most_items(costly ? 64 : 128);
  devices.unique("name");
  check_shared_counters(spec, features);
}

}  // namespace fauxlet::fakes::apiserver
