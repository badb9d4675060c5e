#include "fakes/apiserver/kinds/core/service_addresses.hpp"

#include <fmt/format.h>

#include <set>

#include "fakes/apiserver/kinds/editing.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::string_view kServiceNetwork = "10.96.";
constexpr std::int64_t kFirstNodePort = 30000;
constexpr std::int64_t kLastNodePort = 32767;

struct AddressesInUse {
  std::set<std::string> ips;
  std::set<std::int64_t> node_ports;

  void add(const Json& spec) {
    ips.insert(spec["clusterIP"].str());
    for (const Json& port : spec["ports"].items()) node_ports.insert(port["nodePort"].integer());
  }
};

AddressesInUse addresses_in_use(const WriteContext& context, std::string_view except_uid) {
  AddressesInUse used;
  for (const kube::Object& service : context.objects.all(kube::kServices, "")) {
    if (service.uid() != except_uid) used.add(service.spec());
  }
  return used;
}

// The first free one of `count` numbers, going round from a random one; -1 if all are taken.
template <class IsFree>
std::int64_t pick_free(std::int64_t first, std::int64_t count, Random& random, const IsFree& is_free) {
  const auto start = static_cast<std::int64_t>(random.below(static_cast<std::size_t>(count)));
  for (std::int64_t step = 0; step < count; ++step) {
    if (const std::int64_t number = first + (start + step) % count; is_free(number)) return number;
  }
  return -1;
}

std::string service_ip(std::int64_t host) { return fmt::format("{}{}.{}", kServiceNetwork, host / 256, host % 256); }

void assign_cluster_ip(Json& spec, const Json& old_spec, const AddressesInUse& used, Random& random) {
  if (spec["clusterIP"].empty() && !old_spec["clusterIP"].empty()) spec.set("clusterIP", old_spec["clusterIP"]);
  if (spec["clusterIP"].empty() && !spec["clusterIPs"].empty()) spec.set("clusterIP", Json(spec["clusterIPs"].item(0)));
  if (spec["clusterIP"].empty()) {
    // The first 256 addresses are left to those who ask for them.
    spec.set("clusterIP", service_ip(pick_free(257, 65'278, random, [&](std::int64_t host) {
               return !used.ips.contains(service_ip(host));
             })));
  }
  spec.set("clusterIPs", Json::list({spec["clusterIP"]}));
  const bool any_family = spec["clusterIP"] == "None" && spec["selector"].empty();
  default_if_absent(spec, "ipFamilyPolicy", any_family ? "RequireDualStack" : "SingleStack");
  default_if_zero(
      spec, "ipFamilies",
      any_family && spec["ipFamilyPolicy"] != "SingleStack" ? Json::list({"IPv4", "IPv6"}) : Json::list({"IPv4"}));
}

bool has_node_ports(const Json& spec) {
  return spec["type"] == "NodePort" ||
         (spec["type"] == "LoadBalancer" && spec["allocateLoadBalancerNodePorts"].boolean());
}

void assign_node_port(Json& port, const Json& old_spec, AddressesInUse& used, Random& random) {
  if (port.has("nodePort")) return;
  for (const Json& before : old_spec["ports"].items()) {
    if (before["name"] == port["name"] && before.has("nodePort")) return copy_member(port, before, "nodePort");
  }
  const auto is_free = [&](std::int64_t number) { return used.node_ports.insert(number).second; };
  port.set("nodePort", pick_free(kFirstNodePort, kLastNodePort - kFirstNodePort + 1, random, is_free));
}

// A change of type takes away what only the old type had, unless the client changed that too.
void drop_leftovers(Json& spec, const Json& old_spec) {
  const auto drop_if_kept = [&](Choices fields) {
    for (const std::string_view field : fields) {
      if (spec[field] == old_spec[field]) spec.erase(field);
    }
  };
  if (spec["type"] != "LoadBalancer") drop_if_kept({"allocateLoadBalancerNodePorts"});
  if (spec["type"] == "ExternalName")
    drop_if_kept({"clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "internalTrafficPolicy"});
  if (is_one_of(spec["type"].str(), {"NodePort", "LoadBalancer"})) return;
  if (spec["externalIPs"].empty()) drop_if_kept({"externalTrafficPolicy"});
  edit_each(spec, "ports", [](Json& port) { port.erase("nodePort"); });
}

}  // namespace

void assign_service_addresses(Json& spec, const Json& old_spec, const WriteContext& context) {
  if (!old_spec.is_null() && spec["type"] != old_spec["type"]) drop_leftovers(spec, old_spec);
  if (spec["type"] == "ExternalName") return;
  AddressesInUse used = addresses_in_use(context, "");
  used.add(spec);
  Random& random = context.executor().random();
  assign_cluster_ip(spec, old_spec, used, random);
  if (has_node_ports(spec))
    edit_each(spec, "ports", [&](Json& port) { assign_node_port(port, old_spec, used, random); });
}

void check_service_addresses(const Part& service, const Json& old_spec, const WriteContext& context) {
  const AddressesInUse used = addresses_in_use(context, service["metadata"]["uid"].str());
  const Part spec = service["spec"];
  const Part ips = spec["clusterIPs"];
  const std::string& ip = spec["clusterIP"].str();
  if (!ip.empty() && !old_spec["clusterIP"].empty() && old_spec["clusterIP"] != ip) {
    ips.item(0).invalid(ips.json(), "may not change once set");
  } else if (!ip.empty() && ip != "None" && ips.item(0).must_be(formats::ip_address, ip)) {
    if (!ip.starts_with(kServiceNetwork)) {
      ips.invalid(fmt::format("failed to allocate IP {}: the provided network does not match the current range", ip));
    } else if (used.ips.contains(ip)) {
      ips.invalid(fmt::format("failed to allocate IP {}: provided IP is already allocated", ip));
    }
  }

  for (const Part port : spec["ports"].items()) {
    const Part number = port["nodePort"];
    if (!number.present()) continue;
    if (spec["type"].str() == "ClusterIP") {
      number.forbidden("may not be used when `type` is 'ClusterIP'");
    } else if (number.integer() < kFirstNodePort || number.integer() > kLastNodePort) {
      number.invalid(fmt::format("provided port is not in the valid range. The range of valid ports is {}-{}",
                                 kFirstNodePort, kLastNodePort));
    } else if (used.node_ports.contains(number.integer())) {
      number.invalid("provided port is already allocated");
    }
  }
}

}  // namespace fauxlet::fakes::apiserver
