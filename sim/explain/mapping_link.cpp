#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "sim/explain/links.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::explain {
namespace {

using kube::MappingEffect;

/// A request that a container names, and the field that does so.
struct Naming {
  kube::DeviceRequest request;
  std::string field;
};

std::span<const Json> mappings_of(const kube::Pod& pod) {
  return pod.extended_resource_claim()["requestMappings"].items();
}

std::string mapping_field(std::size_t index, std::string_view field) {
  return fmt::format("requestMappings[{}].{}", index, field);
}

std::vector<Naming> namings_of(const kube::Pod& pod, const Use& use) {
  std::vector<Naming> namings;
  if (!use.extended()) {
    for (const Json& named : use.container["resources"]["claims"].items()) {
      if (named["name"] != use.source.entry) continue;
      namings.push_back({{use.source.claim_name, named["request"].str()},
                         fmt::format("resources.claims[{}].request", use.source.entry)});
    }
    return namings;
  }
  const std::span<const Json> mappings = mappings_of(pod);
  for (std::size_t index = 0; index < mappings.size(); ++index) {
    if (mappings[index]["containerName"] != use.container_name()) continue;
    namings.push_back(
        {{use.source.claim_name, mappings[index]["requestName"].str()}, mapping_field(index, "requestName")});
  }
  return namings;
}

/// What the drivers returned; none unless all of them are known to have answered.
std::optional<std::vector<fakes::PreparedDevice>> returned_devices(const Subject& subject,
                                                                   const kube::ResourceClaim& claim) {
  const std::optional<HeldClaim> held = subject.evidence.node_facts().held(subject.pod, claim);
  if (!held || held->prepared.empty() || held->prepared.size() < drivers_of(claim).size()) return std::nullopt;
  std::vector<fakes::PreparedDevice> devices;
  for (const auto& [driver, own] : held->prepared) devices.insert(devices.end(), own.begin(), own.end());
  return devices;
}

LinkStatus claim_not_named(const Subject& subject, const Use& use) {
  std::vector<Fact> facts = {{use.extended() ? "extendedResourceClaimStatus" : "the pod's spec.resourceClaims",
                              use.extended() ? to_flow_yaml(subject.pod.extended_resource_claim()) : use.source.entry}};
  for (const Json& container : subject.pod.all_containers()) {
    std::vector<std::string> names;
    for (const Json& named : container["resources"]["claims"].items()) names.push_back(named["name"].str());
    if (facts.size() <= kShown)
      facts.push_back({fmt::format("container {}, resources.claims", container["name"].str()), listed(names)});
  }
  return LinkStatus::broken(
      Code::ClaimNotNamed, "The pod has the claim, but no container names it, so none gets its devices.", facts,
      use.extended() ? "Map the claim to a container of the pod."
                     : fmt::format("Add resources: {{claims: [{{name: {}}}]}} to the container that needs them.",
                                   use.source.entry));
}

LinkStatus native_resource_mapping(std::size_t index, const std::string& resource) {
  return LinkStatus::broken(
      Code::NativeResourceMapping,
      fmt::format("The pod's status.extendedResourceClaimStatus maps {}, a native resource. That path serves extended "
                  "resources only: the kubelet prepares the claim, but skips the mapping without a word.",
                  resource),
      {{mapping_field(index, "resourceName"), resource},
       {"the kubelet follows", "names with a domain of their own, such as example.com/gpu"}},
      fmt::format("Name the claim in the pod's spec.resourceClaims and in the container's resources.claims. To count "
                  "its devices against the node's {}, use node-allocatable DRA (KEP-5517): the gate "
                  "DRANodeAllocatableResources, from Kubernetes 1.36 on.",
                  resource));
}

LinkStatus zero_request(const Use& use, std::size_t index, const std::string& resource) {
  return LinkStatus::broken(
      Code::ZeroRequest,
      fmt::format("The pod's status.extendedResourceClaimStatus maps {}, but the container requests none of it, so the "
                  "kubelet skips the mapping without a word.",
                  resource),
      {{mapping_field(index, "resourceName"), resource},
       {fmt::format("container {} requests", use.container_name()), "0"}},
      fmt::format(
          "Give the container resources: {{limits: {{{}: 1}}}}, or map the claim to the container that asks for it.",
          resource));
}

LinkStatus request_not_mapped(const kube::Pod& pod, const Use& use, const std::string& resource) {
  std::vector<std::string> mapped;
  for (const Json& mapping : mappings_of(pod)) {
    mapped.push_back(fmt::format("{} for container {}", mapping["resourceName"].str(), mapping["containerName"].str()));
  }
  const bool any = !pod.extended_resource_claim().is_null();
  return LinkStatus::broken(
      Code::RequestNotMapped,
      fmt::format("The container requests {}, which DRA serves here, but no mapping in the pod's "
                  "status.extendedResourceClaimStatus gives it a device.",
                  resource),
      {{fmt::format("container {} requests", use.container_name()),
        fmt::format("{}: {}", resource, kube::Quantity::of(use.container["resources"]["requests"][resource]).str())},
       {"requestMappings has", any ? listed(mapped) : "nothing; the status is not set"}},
      any ? fmt::format(
                "Add {{containerName: {}, resourceName: {}, requestName}} to requestMappings before the pod is bound.",
                use.container_name(), resource)
          : "Let the default scheduler bind the pod, with the gate DRAExtendedResource on. A scheduler of your own "
            "must make the claim and write that status before it binds.");
}

/// The kubelet's rules for which mappings count.
std::optional<LinkStatus> ignored_mapping(const kube::Pod& pod, const Use& use) {
  std::optional<LinkStatus> zero;

  std::vector<std::string> unmapped = use.resources;
  const std::span<const Json> mappings = mappings_of(pod);
  for (std::size_t index = 0; index < mappings.size(); ++index) {
    if (mappings[index]["containerName"] != use.container_name()) continue;
    const std::string& resource = mappings[index]["resourceName"].str();
    std::erase(unmapped, resource);
    const MappingEffect effect = kube::mapping_effect(use.container, resource);
    if (effect == MappingEffect::NativeResource) return native_resource_mapping(index, resource);
    if (effect == MappingEffect::ZeroRequest && !zero) zero = zero_request(use, index, resource);
  }
  return zero || unmapped.empty() ? zero : request_not_mapped(pod, use, unmapped.front());
}

/// The request names of each device: as its driver returned them, or else as allocated, or else as asked for.
std::vector<std::vector<std::string>> requests_by_device(const Subject& subject, const kube::ResourceClaim& claim) {
  std::vector<std::vector<std::string>> names;
  for (const auto& device : returned_devices(subject, claim).value_or(std::vector<fakes::PreparedDevice>()))
    names.push_back(device.requests);
  if (!names.empty()) return names;
  for (const kube::AllocatedDevice& device : claim.devices()) names.push_back({device.request()});
  if (!names.empty()) return names;
  for (const Json& request : claim.requests()) names.push_back({request["name"].str()});
  return names;
}

std::optional<LinkStatus> name_mismatch(const Subject& subject, const Use& use, const Naming& naming) {
  const std::string& request = naming.request.request;
  if (!use.claim || request.empty()) return std::nullopt;
  std::vector<std::string> served;
  for (const std::vector<std::string>& names : requests_by_device(subject, use.claim)) {
    if (naming.request.selects(names)) return std::nullopt;
    for (const std::string& name : names) served.push_back(name.substr(0, name.find('/')));
  }
  const bool asked_for = !use.claim.spec()["devices"]["requests"].item_with("name", request).is_null();
  return LinkStatus::broken(
      Code::RequestNameMismatch,
      fmt::format("{} names a request for which the claim has no device, so the kubelet passes none on.",
                  use.extended() ? "The pod's status.extendedResourceClaimStatus" : "The container"),
      {{naming.field, request}, {fmt::format("claim {} has devices for", use.claim.name()), listed(served)}},
      asked_for
          ? fmt::format("The claim has a request {}: make the allocation and the driver's answer carry that name.",
                        request)
      : served.empty() ? fmt::format("Add a request {} to the claim.", request)
                       : fmt::format("Replace {} with {}{}.", request, nearest(request, served),
                                     use.extended() ? " in the mapping"
                                                    : ", or leave request out to get all of the claim's devices"));
}

LinkStatus no_cdi_ids(const Use& use) {
  std::vector<std::string> devices;
  for (const kube::AllocatedDevice& device : use.claim.devices()) devices.push_back(device.id().str());
  return LinkStatus::broken(Code::NoCdiIds,
                            "The driver prepared the claim but returned no CDI ID, so there is nothing to inject.",
                            {{"allocated", listed(devices)}, {"cdi_device_ids returned", "none"}},
                            fmt::format("Make {} write a CDI spec and return its IDs from NodePrepareResources. Only a "
                                        "driver that works through NRI alone needs none.",
                                        listed(drivers_of(use.claim))));
}

}  // namespace

std::optional<std::vector<std::string>> cdi_ids_of(const Subject& subject, const Use& use) {
  const auto devices = returned_devices(subject, use.claim);
  if (!devices) return std::nullopt;
  std::vector<std::string> ids;
  for (const Naming& naming : namings_of(subject.pod, use)) {
    for (const fakes::PreparedDevice& device : *devices) {
      if (naming.request.selects(device.requests)) ids.insert(ids.end(), device.cdi_ids.begin(), device.cdi_ids.end());
    }
  }
  return ids;
}

LinkStatus check_mapping(const Subject& subject, const Use& use) {
  if (use.container.is_null()) {
    return use.claim && use.claim.requests().empty() ? LinkStatus::ok("nothing to pass on")
                                                     : claim_not_named(subject, use);
  }
  if (use.container["resources"]["claims"].item_with("name", use.source.entry).has(kAssumed)) {
    return LinkStatus::unknown("kubectl describe does not show which containers name the claim",
                               fmt::format("kubectl get pod {} -n {} -o yaml", subject.pod.name(), subject.pod.ns()));
  }
  if (use.extended() && use.source.claim_name.empty() && !subject.bound()) return {};
  if (std::optional<LinkStatus> ignored = use.extended() ? ignored_mapping(subject.pod, use) : std::nullopt)
    return *std::move(ignored);

  std::vector<std::string> requests;
  for (const Naming& naming : namings_of(subject.pod, use)) {
    if (std::optional<LinkStatus> mismatch = name_mismatch(subject, use, naming)) return *std::move(mismatch);
    requests.push_back(naming.request.request.empty() ? "all requests" : "request " + naming.request.request);
  }
  if (const auto ids = cdi_ids_of(subject, use); ids && ids->empty()) return no_cdi_ids(use);
  return LinkStatus::ok(fmt::format(
      "{} passes on {}", use.extended() ? "extendedResourceClaimStatus" : "resources.claims", listed(requests)));
}

}  // namespace fauxlet::sim::explain
