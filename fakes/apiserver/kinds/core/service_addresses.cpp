#include "fakes/apiserver/kinds/core/service_addresses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fakes/apiserver/kinds/editing.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

/// Its cluster IP, and its node ports as numbers.
std::vector<std::string> addresses_in(const Json& spec) {
  std::vector<std::string> addresses;
  if (!spec["clusterIP"].empty()) addresses.push_back(spec["clusterIP"].str());
  for (const Json& port : spec["ports"].items()) {
    if (port.has("nodePort")) addresses.push_back(std::to_string(port["nodePort"].integer()));
  }
  if (spec.has("healthCheckNodePort")) addresses.push_back(std::to_string(spec["healthCheckNodePort"].integer()));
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

// A client that knows only `clusterIP` need not mind `clusterIPs`, and one that knows neither keeps what it had.
void align_cluster_ips(Json& spec, const Json& old_spec) {
  const bool list_is_stale = spec["clusterIP"] != old_spec["clusterIP"] && spec["clusterIPs"] == old_spec["clusterIPs"];
  if (spec["type"] != "ExternalName") {
    if (spec["clusterIP"].empty()) copy_member(spec, old_spec, "clusterIP");
  } else if (list_is_stale) {
    spec.erase("clusterIPs");
  }
  if (spec.has("clusterIP") && (list_is_stale || spec["clusterIPs"].empty()))
    spec.set("clusterIPs", Json::list({spec["clusterIP"]}));
}

void assign_ip_families(Json& spec, const Json& old_spec) {
  const bool any_family = spec["clusterIP"] == "None" && spec["selector"].empty();
  if (!spec.has("ipFamilyPolicy")) copy_member(spec, old_spec, "ipFamilyPolicy");
  default_if_absent(spec, "ipFamilyPolicy", any_family ? "RequireDualStack" : "SingleStack");
  default_if_zero(spec, "ipFamilies", Json::list({contains(spec["clusterIP"].str(), ":") ? "IPv6" : "IPv4"}));
  const Json families = spec["ipFamilies"];
  if (spec["ipFamilyPolicy"] == "SingleStack") {
    if (families == old_spec["ipFamilies"]) spec.set("ipFamilies", Json::list({families.item(0)}));
  } else if (any_family && families.size() == 1) {
    spec.edit("ipFamilies").push(families.item(0) == "IPv4" ? "IPv6" : "IPv4");
  }
}

bool has_node_ports(const Json& spec) {
  return spec["type"] == "NodePort" ||
         (spec["type"] == "LoadBalancer" && spec["allocateLoadBalancerNodePorts"].boolean());
}

std::int64_t take_node_port(std::set<std::string>& own, const WriteContext& context) {
  const auto is_free = [&](std::int64_t number) {
    return !is_in_use(std::to_string(number), context) && own.insert(std::to_string(number)).second;
  };
  const std::int64_t first = context.settings.first_node_port;
  return pick_free(first, context.settings.last_node_port - first + 1, context.executor().random(), is_free);
}

// In a new Service, the protocols of one port share a node port. In a changed one, a port keeps that of its name.
void assign_node_ports(Json& spec, const Json& old_spec, std::set<std::string>& own, const WriteContext& context) {
  const Json given = spec["ports"];
  const auto is_asked_for = [&](const Json& number) {
    return std::ranges::any_of(given.items(), [&](const Json& port) { return port["nodePort"] == number; });
  };
  edit_each(spec, "ports", [&](Json& port) {
    for (const Json& other : (old_spec.is_null() ? spec : old_spec)["ports"].items()) {
      const bool lends = old_spec.is_null() ? has_node_ports(spec) && other["port"] == port["port"]
                                            : other["name"] == port["name"] && !is_asked_for(other["nodePort"]);
      if (lends && !port.has("nodePort")) copy_member(port, other, "nodePort");
    }
    if (!port.has("nodePort") && has_node_ports(spec)) port.set("nodePort", take_node_port(own, context));
  });
}

bool is_taken_by_another(const std::string& address, const Json& old_spec, const WriteContext& context) {
  return is_in_use(address, context) && std::ranges::count(addresses_in(old_spec), address) == 0;
}

void check_node_port(const Part& number, const Json& old_spec, const WriteContext& context) {
  if (!number.present()) return;
  const Settings& settings = context.settings;
  if (number.integer() < settings.first_node_port || number.integer() > settings.last_node_port) {
    number.invalid(fmt::format("provided port is not in the valid range. The range of valid ports is {}-{}",
                               settings.first_node_port, settings.last_node_port));
  } else if (is_taken_by_another(std::to_string(number.integer()), old_spec, context)) {
    number.invalid("provided port is already allocated");
  }
}

bool may_have_node_ports(const Json& spec) { return is_one_of(spec["type"].str(), {"NodePort", "LoadBalancer"}); }

// A change takes away what only the old type or policy had, unless the client changed that too.
void drop_leftovers(Json& spec, const Json& old_spec) {
  const auto drop_if_kept = [&](Choices fields) {
    for (const std::string_view field : fields) {
      if (spec[field] == old_spec[field]) spec.erase(field);
    }
  };
  if (spec["type"] != "LoadBalancer") drop_if_kept({"allocateLoadBalancerNodePorts", "loadBalancerClass"});
  if (!needs_health_check_port(spec)) drop_if_kept({"healthCheckNodePort"});
  if (spec["type"] == "ExternalName")
    drop_if_kept({"clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "internalTrafficPolicy"});
  if (may_have_node_ports(spec)) return;
  if (spec["externalIPs"].empty() || spec["type"] == "ExternalName") drop_if_kept({"externalTrafficPolicy"});
  if (may_have_node_ports(old_spec)) edit_each(spec, "ports", [](Json& port) { port.erase("nodePort"); });
}

}  // namespace

bool needs_health_check_port(const Json& spec) {
  return spec["type"] == "LoadBalancer" && spec["externalTrafficPolicy"] == "Local";
}

void assign_service_addresses(Json& spec, const Json& old_spec, const WriteContext& context) {
  if (!old_spec.is_null()) drop_leftovers(spec, old_spec);
  align_cluster_ips(spec, old_spec);
  if (spec["type"] == "ExternalName") return;
  const std::vector<std::string> asked_for = addresses_in(spec);
  std::set<std::string> own(asked_for.begin(), asked_for.end());
  if (spec["clusterIP"].empty() && spec["clusterIPs"].empty()) {
    const std::string ip = free_service_ip(context);
    spec.set("clusterIP", ip).set("clusterIPs", Json::list({ip}));
  }
  assign_ip_families(spec, old_spec);
  if (may_have_node_ports(spec)) assign_node_ports(spec, old_spec, own, context);
  if (!needs_health_check_port(spec) || spec.has("healthCheckNodePort")) return;
  copy_member(spec, old_spec, "healthCheckNodePort");
  if (!spec.has("healthCheckNodePort")) spec.set("healthCheckNodePort", take_node_port(own, context));
}

bool check_service_addresses(const Part& service, const Json& old_spec, const WriteContext& context) {
  const std::size_t before = service.fault_count();
  const Part spec = service["spec"];
  const Part ips = spec["clusterIPs"];
  const std::string& ip = spec["clusterIP"].str();
  if (const auto address = IpAddress::parse(ip);
      address && !old_spec.has("clusterIP") && spec["type"].str() != "ExternalName") {
    if (!context.settings.service_range.contains(*address)) {
      ips.invalid(fmt::format("failed to allocate IP {}: the provided network does not match the current range", ip));
    } else if (is_taken_by_another(ip, old_spec, context)) {
      ips.invalid(fmt::format("failed to allocate IP {}: provided IP is already allocated", ip));
    }
  }
  if (may_have_node_ports(spec.json())) {
    for (const Part port : spec["ports"].items()) check_node_port(port["nodePort"], old_spec, context);
  }
  if (needs_health_check_port(spec.json())) check_node_port(spec["healthCheckNodePort"], old_spec, context);
  return service.fault_count() == before;
}

}  // namespace fauxlet::fakes::apiserver
