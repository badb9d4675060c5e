#include "fauxlet/kube/pod.hpp"

#include <algorithm>

namespace fauxlet::kube {
namespace {

void add_amounts(ResourceList& total, const Json& amounts) {
  for (const auto& [name, amount] : amounts.members()) total[name] += Quantity::of(amount);
}

void raise_to(ResourceList& total, const ResourceList& floor) {
  for (const auto& [name, amount] : floor) total[name] = std::max(total[name], amount);
}

const Json& requests_of(const Json& container) { return container["resources"]["requests"]; }

void add_host_ports(std::vector<HostPort>& ports, const Json& container) {
  for (const Json& port : container["ports"].items()) {
    if (port["hostPort"].integer() <= 0) continue;
    ports.push_back({port["hostIP"].empty() ? "0.0.0.0" : port["hostIP"].str(),
                     port["protocol"].empty() ? "TCP" : port["protocol"].str(), port["hostPort"].integer()});
  }
}

}  // namespace

ResourceList to_resource_list(const Json& amounts) {
  ResourceList list;
  add_amounts(list, amounts);
  return list;
}

bool HostPort::conflicts_with(const HostPort& other) const {
  return port == other.port && protocol == other.protocol &&
         (ip == other.ip || ip == "0.0.0.0" || other.ip == "0.0.0.0");
}

bool is_sidecar(const Json& init_container) { return init_container["restartPolicy"] == "Always"; }

bool Pod::finished() const {
  const std::string& current = phase();
  return current == "Succeeded" || current == "Failed";
}

std::vector<Json> Pod::all_containers() const {
  std::vector<Json> all(init_containers().begin(), init_containers().end());
  all.insert(all.end(), containers().begin(), containers().end());
  return all;
}

const Json& Pod::container_status(std::string_view container) const {
  const Json& found = status()["containerStatuses"].item_with("name", container);
  return found.is_null() ? status()["initContainerStatuses"].item_with("name", container) : found;
}

ResourceList Pod::requests() const {
  ResourceList running;
  ResourceList init_peak;
  for (const Json& container : init_containers()) {
    ResourceList step = running;
    add_amounts(step, requests_of(container));
    raise_to(init_peak, step);
    if (is_sidecar(container)) running = std::move(step);
  }
  for (const Json& container : containers()) add_amounts(running, requests_of(container));
  raise_to(running, init_peak);
  for (const auto& [name, amount] : requests_of(spec()).members()) running[name] = Quantity::of(amount);
  add_amounts(running, spec()["overhead"]);
  return running;
}

std::vector<HostPort> Pod::host_ports() const {
  std::vector<HostPort> ports;
  for (const Json& container : init_containers()) {
    if (is_sidecar(container)) add_host_ports(ports, container);
  }
  for (const Json& container : containers()) add_host_ports(ports, container);
  return ports;
}

std::vector<PodClaim> Pod::claims() const {
  std::vector<PodClaim> found;
  for (const Json& entry : spec()["resourceClaims"].items()) {
    PodClaim claim{.entry = entry["name"].str(),
                   .claim_name = entry["resourceClaimName"].str(),
                   .template_name = entry["resourceClaimTemplateName"].str()};
    if (!claim.template_name.empty()) {
      const Json& generated = status()["resourceClaimStatuses"].item_with("name", claim.entry);
      claim.claim_name = generated["resourceClaimName"].str();
      if (claim.claim_name.empty()) {
        claim.state = generated.is_null() ? PodClaim::State::NotGenerated : PodClaim::State::NotNeeded;
      }
    }
    found.push_back(std::move(claim));
  }
  return found;
}

std::vector<std::string> Pod::claim_names() const {
  std::vector<std::string> names;
  const auto add = [&names](const std::string& name) {
    if (!name.empty() && std::ranges::find(names, name) == names.end()) names.push_back(name);
  };
  for (const PodClaim& claim : claims()) add(claim.claim_name);
  add(extended_resource_claim()["resourceClaimName"].str());
  return names;
}

}  // namespace fauxlet::kube
