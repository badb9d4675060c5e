#include "fakes/apiserver/kinds/core/service_addresses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fakes/apiserver/kinds/editing.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

/// Its cluster IP, and its node ports as numbers.
std::vector<std::string> addresses_in(const Json& spec) {
  std::vector<std::string> addresses;
  if (!spec["clusterIP"].empty()) addresses.push_back(spec["clusterIP"].str());
  for (const Json& port : spec["ports"].items()) {
    if (port.has("nodePort")) addresses.push_back(std::to_string(port["nodePort"].integer()));
  }
  return addresses;
}

std::vector<std::string> addresses_of_service(const kube::Object& service) { return addresses_in(service.spec()); }

bool is_in_use(const std::string& address, const WriteContext& context) {
  return context.objects.is_held(kube::kServices, addresses_of_service, address);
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

/// The first addresses of the range are left to those who ask for them.
std::string free_service_ip(const WriteContext& context) {
  const IpRange& range = context.settings.service_range;
  Random& random = context.executor().random();
  const std::int64_t size = std::int64_t{1} << static_cast<unsigned>(range.address.bits() - range.prefix);
  const std::int64_t kept = size > 32 ? std::clamp<std::int64_t>(size / 16, 16, 256) : 1;
  const auto spelled = [&](std::int64_t host) { return range.at(static_cast<std::uint32_t>(host)).str(); };
  const auto is_free = [&](std::int64_t host) { return !is_in_use(spelled(host), context); };
  std::int64_t host = pick_free(kept + 1, size - kept - 2, random, is_free);
  if (host < 0) host = pick_free(1, kept, random, is_free);
  // When all are taken, the address of the API server's own Service makes the check refuse the write.
  return spelled(std::max<std::int64_t>(host, 1));
}

void assign_cluster_ip(Json& spec, const Json& old_spec, const WriteContext& context) {
  if (spec["clusterIP"].empty() && !old_spec["clusterIP"].empty()) spec.set("clusterIP", old_spec["clusterIP"]);
  if (spec["clusterIP"].empty() && !spec["clusterIPs"].empty()) spec.set("clusterIP", Json(spec["clusterIPs"].item(0)));
  if (spec["clusterIP"].empty()) spec.set("clusterIP", free_service_ip(context));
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

void assign_node_port(Json& port, const Json& old_spec, std::set<std::int64_t>& own, const WriteContext& context) {
  if (port.has("nodePort")) return;
  for (const Json& before : old_spec["ports"].items()) {
    if (before["name"] == port["name"] && before.has("nodePort")) return copy_member(port, before, "nodePort");
  }
  const auto is_free = [&](std::int64_t number) {
    return !is_in_use(std::to_string(number), context) && own.insert(number).second;
  };
  const std::int64_t first = context.settings.first_node_port;
  port.set("nodePort",
           pick_free(first, context.settings.last_node_port - first + 1, context.executor().random(), is_free));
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
  assign_cluster_ip(spec, old_spec, context);
  std::set<std::int64_t> own;
  for (const Json& port : spec["ports"].items()) own.insert(port["nodePort"].integer());
  if (has_node_ports(spec))
    edit_each(spec, "ports", [&](Json& port) { assign_node_port(port, old_spec, own, context); });
}

void check_service_addresses(const Part& service, const Json& old_spec, const WriteContext& context) {
  const std::vector<std::string> own = addresses_in(old_spec);
  const auto is_taken = [&](const std::string& address) {
    return is_in_use(address, context) && std::ranges::find(own, address) == own.end();
  };
  const Part spec = service["spec"];
  const Settings& settings = context.settings;
  const Part ips = spec["clusterIPs"];
  const std::string& ip = spec["clusterIP"].str();
  if (!ip.empty() && !old_spec["clusterIP"].empty() && old_spec["clusterIP"] != ip) {
    ips.item(0).invalid(ips.json(), "may not change once set");
  } else if (!ip.empty() && ip != "None" && ips.item(0).must_be(formats::ip_address, ip)) {
    if (!settings.service_range.contains(IpAddress::parse(ip).value_or(IpAddress()))) {
      ips.invalid(fmt::format("failed to allocate IP {}: the provided network does not match the current range", ip));
    } else if (is_taken(ip)) {
      ips.invalid(fmt::format("failed to allocate IP {}: provided IP is already allocated", ip));
    }
  }

  for (const Part port : spec["ports"].items()) {
    const Part number = port["nodePort"];
    if (!number.present()) continue;
    if (spec["type"].str() == "ClusterIP") {
      number.forbidden("may not be used when `type` is 'ClusterIP'");
    } else if (number.integer() < settings.first_node_port || number.integer() > settings.last_node_port) {
      number.invalid(fmt::format("provided port is not in the valid range. The range of valid ports is {}-{}",
                                 settings.first_node_port, settings.last_node_port));
    } else if (is_taken(std::to_string(number.integer()))) {
      number.invalid("provided port is already allocated");
    }
  }
}

}  // namespace fauxlet::fakes::apiserver
