#include "sim/import/setting.hpp"

#include <algorithm>
#include <array>

#include "fakes/apiserver/kinds/dra/gates.hpp"
#include "fakes/platform/releases.hpp"
#include "fauxlet/admission/claim_reservation.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"
#include "sim/import/manifests.hpp"
#include "sim/import/node_faults.hpp"

namespace fauxlet::sim::importing {
namespace {

constexpr std::array<std::string_view, 4> kFieldGates{"DRAConsumableCapacity", "DRADeviceBindingConditions",
                                                      "DRADeviceTaints", "DRAPartitionableDevices"};

/// Whether the API server would drop a field if this gate alone were off.
bool needs_gate(const Excerpt& excerpt, std::string_view gate) {
  fakes::Features others;
  for (const std::string_view each : kFieldGates) static_cast<void>(others.set(each, each != gate));
  const auto loses = [&](const auto& drop, const Json& part) {
    Json kept = part;
    drop(kept, others);
    return kept != part;
  };
  const auto claim_loses = [&](const kube::ResourceClaim& claim) {
    const Json status = Json().set("allocation", only(claim.allocation(), {"devices"}));
    return loses(fakes::apiserver::drop_gated_claim_spec, claim.spec()) ||
           loses(fakes::apiserver::drop_gated_claim_status, status);
  };
  return std::ranges::any_of(excerpt.claims, claim_loses) || std::ranges::any_of(excerpt.holders, claim_loses) ||
         std::ranges::any_of(excerpt.templates,
                             [&](const kube::Object& each) {
                               return loses(fakes::apiserver::drop_gated_claim_spec, each.spec()["spec"]);
                             }) ||
         std::ranges::any_of(excerpt.slices, [&](const kube::Object& each) {
           return loses(fakes::apiserver::drop_gated_slice_spec, each.spec());
         });
}

/// Those that came after Kubernetes 1.34, and are off by default.
Json later_gates_of(const Excerpt& excerpt) {
  Json gates;
  if (fakes::releases::kTaintRulesHaveOwnGate.in(excerpt.minor_version) && !excerpt.taint_rules.empty())
    gates.set("DRADeviceTaintRules", true);
  if (!fakes::releases::kHasNodeAllocatableClaims.in(excerpt.minor_version)) return gates;
  for (const kube::ResourceSlice& slice : excerpt.slices) {
    for (const Json& device : slice.devices()) {
      if (device.has("nodeAllocatableResourceMappings") || device.has("nodeAllocatableResources"))
        gates.set("DRANodeAllocatableResources", true);
      for (const auto& [name, attribute] : device["attributes"].members()) {
        if (!attribute.empty() && attribute.members().front().value.is_list()) gates.set("DRAListTypeAttributes", true);
      }
    }
  }
  return gates;
}

Json gates_of(const Excerpt& excerpt) {
  Json gates = later_gates_of(excerpt);
  for (const std::string_view gate : kFieldGates) {
    if (needs_gate(excerpt, gate)) gates.set(gate, true);
  }
  if (!excerpt.taint_rules.empty()) gates.set("DRADeviceTaints", true);
  const auto is_extended = [](const explain::Chain& chain) {
    return chain.way == explain::Way::Claim && chain.entry.empty();
  };
  const bool extended = std::ranges::any_of(excerpt.explanation.chains, is_extended) ||
                        std::ranges::any_of(excerpt.classes, [](const kube::Object& each) {
                          return each.spec().has("extendedResourceName");
                        });
  if (extended) gates.set("DRAExtendedResource", true);
  return gates;
}

/// Only labels that something selects by, since a node's others can tell much about its owner.
Json labels_of(const Excerpt& excerpt, const kube::Node& node) {
  std::string selectors = pod_manifest(excerpt)["spec"].dump();
  for (const kube::ResourceSlice& slice : excerpt.slices) selectors += slice.spec().dump();
  for (const kube::ResourceClaim& claim : excerpt.claims) selectors += claim.allocation()["nodeSelector"].dump();
  for (const kube::Pod& other : excerpt.neighbours) selectors += other.spec()["affinity"].dump();
  Json labels;
  for (const auto& [key, value] : node.labels().members()) {
    const bool implied = key == "kubernetes.io/hostname" && value == node.name();
    if (!implied && contains(selectors, quote(key))) labels.set(key, value);
  }
  return labels;
}

Json node_entry(const Excerpt& excerpt, const kube::Node& node) {
  Json entry = Json::map({{"name", node.name()}, {"labels", labels_of(excerpt, node)}});
  for (const Json& taint : excerpt.bound() ? std::span<const Json>() : node.taints()) {
    // The controllers own these, and set them from the node's state.
    if (!taint["key"].str().starts_with("node.kubernetes.io/"))
      entry.edit("taints").push(only(taint, {"key", "value", "effect"}));
  }
  const kube::ResourceList requests = excerpt.pod().requests();
  const Json& room = node.allocatable();
  if (room.has("cpu") && (excerpt.crowded() || requests.contains("cpu")))
    entry.set("cpus", kube::Quantity::of(room["cpu"]).value());
  if (room.has("memory") && (excerpt.crowded() || requests.contains("memory"))) entry.set("memory", room["memory"]);
  if (room.has("pods") && excerpt.crowded()) entry.set("maxPods", kube::Quantity::of(room["pods"]).value());
  return only(entry, {"name", "labels", "taints", "cpus", "memory", "maxPods"});
}

/// They publish nothing themselves, since the slices are applied as they were.
Json drivers_entry(const Excerpt& excerpt) {
  Json list;
  for (const std::string& name : excerpt.drivers()) {
    Json driver = Json::map({{"name", name}});
    add_driver_faults(excerpt, driver);
    list.push(driver);
  }
  return list;
}

Json device_plugins_entry(const Excerpt& excerpt) {
  Json plugins;
  for (const auto& [resource, amount] : excerpt.pod().requests()) {
    for (const kube::Node& node : excerpt.nodes) {
      const bool in_use =
          excerpt.bound() && std::ranges::count(excerpt.explanation.chains, resource, &explain::Chain::resource) > 0;
      if (!kube::is_extended_resource(resource) || !(in_use || node.allocatable().has(resource))) continue;
      plugins.push(Json::map({{"resource", resource},
                              {"nodes", Json::list({node.name()})},
                              {"devices", in_use ? plugin_devices(excerpt, resource)
                                                 : kube::Quantity::of(node.allocatable()[resource]).value()}}));
    }
  }
  return plugins;
}

}  // namespace

Json setting_of(const Excerpt& excerpt) {
  Json cluster;
  if (excerpt.minor_version != fakes::Features().minor_version())
    cluster.set("kubernetes", "1." + std::to_string(excerpt.minor_version));
  for (const kube::Node& node : excerpt.nodes) cluster.edit("nodes").push(node_entry(excerpt, node));
  if (const Json runtime = runtime_of(excerpt); !runtime.empty()) cluster.set("runtime", runtime);
  if (const Json gates = gates_of(excerpt); !gates.empty()) cluster.set("featureGates", gates);
  if (excerpt.pod().status()["reason"] == admission::kClaimNotReserved) cluster.set("claimAdmission", "live");
  const Json all = Json::map(
      {{"cluster", cluster}, {"drivers", drivers_entry(excerpt)}, {"devicePlugins", device_plugins_entry(excerpt)}});
  return only(all, {"cluster", "drivers", "devicePlugins"});
}

}  // namespace fauxlet::sim::importing
