#include <set>
#include <utility>

#include "fakes/apiserver/kinds/checks/address_checks.hpp"
#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/core/service_addresses.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::string_view kOnlyForBalancers = "may only be used when `type` is 'LoadBalancer'";

bool is_reached_from_outside(const Json& spec) {
  return is_one_of(spec["type"].str(), {"NodePort", "LoadBalancer"}) ||
         (spec["type"] == "ClusterIP" && !spec["externalIPs"].empty());
}

void default_service_spec(Json& spec) {
  default_if_zero(spec, "type", "ClusterIP");
  default_if_zero(spec, "sessionAffinity", "None");
  if (spec["sessionAffinity"] == "None") spec.erase("sessionAffinityConfig");
  if (spec["sessionAffinity"] == "ClientIP")
    default_if_absent(spec.edit_at({"sessionAffinityConfig", "clientIP"}), "timeoutSeconds", 10800);
  edit_each(spec, "ports", [](Json& port) {
    default_if_zero(port, "protocol", "TCP");
    default_if_zero(port, "targetPort", port["port"].integer());
  });
  if (is_reached_from_outside(spec)) default_if_zero(spec, "externalTrafficPolicy", "Cluster");
  if (spec["type"] != "ExternalName") default_if_absent(spec, "internalTrafficPolicy", "Cluster");
  if (spec["type"] == "LoadBalancer") default_if_absent(spec, "allocateLoadBalancerNodePorts", true);
}

void check_service_ports(const Part& ports) {
  std::set<std::string_view> names;
  std::set<std::pair<std::string_view, std::int64_t>> numbers;
  std::set<std::pair<std::string_view, std::int64_t>> node_ports;
  for (const Part port : ports.items()) {
    const Part name = port["name"];
    if (ports.size() > 1) name.require();
    name.must_be_if_set(formats::dns_label);
    if (!name.empty() && !names.insert(name.str()).second) name.duplicate(name.str());
    port["port"].between(1, 65535);
    port["protocol"].one_of({"SCTP", "TCP", "UDP"});
    check_port_reference(port["targetPort"]);
    if (port.has("appProtocol")) port["appProtocol"].must_be(formats::qualified_name);
    if (const Part node = port["nodePort"];
        node.present() && !node_ports.emplace(port["protocol"].str(), node.integer()).second)
      node.duplicate(node.json());
    if (!numbers.emplace(port["protocol"].str(), port["port"].integer()).second) port.duplicate(port.json());
  }
}

void check_service_type(const Part& spec) {
  const Part type = spec["type"];
  const bool headless = spec["clusterIP"].str() == "None";
  if (type.str() == "ExternalName") {
    spec.forbid({"clusterIPs", "ipFamilies", "ipFamilyPolicy"}, "may not be set for ExternalName services");
    std::string_view name = spec["externalName"].str();
    if (name.ends_with('.')) name.remove_suffix(1);
    spec["externalName"].holding(Json(name)).require(formats::dns_subdomain);
    return;
  }
  if (!headless) spec["ports"].require();
  if (type.str() == "ClusterIP") {
    for (const Part port : spec["ports"].items())
      port.forbid({"nodePort"}, "may not be used when `type` is 'ClusterIP'");
  }
  if (type.one_of({"ClusterIP", "ExternalName", "LoadBalancer", "NodePort"}) && headless && type.str() != "ClusterIP") {
    spec["clusterIPs"].item(0).invalid("may not be set to 'None' for " + type.str() + " services");
  }
}

void check_traffic_policies(const Part& spec) {
  spec["sessionAffinity"].one_of({"ClientIP", "None"});
  if (const Part timeout = spec["sessionAffinityConfig"]["clientIP"]["timeoutSeconds"];
      spec["sessionAffinity"].str() == "ClientIP" && (timeout.integer() <= 0 || timeout.integer() > 86400)) {
    timeout.invalid("must be greater than 0 and less than 86400");
  }
  spec["internalTrafficPolicy"].one_of_if_present({"Cluster", "Local"});
  spec["trafficDistribution"].one_of_if_present({"PreferClose", "PreferSameZone", "PreferSameNode"});
  const Part external = spec["externalTrafficPolicy"];
  if (is_reached_from_outside(spec.json())) {
    external.one_of({"Cluster", "Local"});
  } else if (external.present()) {
    external.invalid("may only be set for externally-accessible services");
  }
}

void check_source_ranges(const Part& service) {
  const Part spec = service["spec"];
  const Part listed = spec["LoadBalancerSourceRanges"].holding(spec.json()["loadBalancerSourceRanges"]);
  const Part annotated =
      service["metadata"]["annotations"].entry("service.beta.kubernetes.io/load-balancer-source-ranges");
  const Part& ranges = listed.present() ? listed : annotated;
  if (ranges.present() && spec["type"].str() != "LoadBalancer") ranges.forbidden(std::string(kOnlyForBalancers));
  for (const Part range : listed.items()) range.must_be(formats::cidr, trim(range.str()));
  if (listed.present()) return;
  for (const std::string& range : split(trim(annotated.str()), ',')) annotated.must_be(formats::cidr, trim(range));
}

void check_balancer_fields(const Part& spec, const Json& old) {
  const Part balancer_class = spec["loadBalancerClass"];
  if (spec["type"].str() != "LoadBalancer") {
    spec.forbid({"allocateLoadBalancerNodePorts", "loadBalancerClass"}, kOnlyForBalancers);
  } else {
    if (balancer_class.present()) balancer_class.must_be(formats::qualified_name);
    if (old["type"] == "LoadBalancer" && balancer_class.json() != old["loadBalancerClass"])
      balancer_class.invalid("may not change once set");
  }
  const Part health = spec["healthCheckNodePort"];
  if (!needs_health_check_port(spec.json())) {
    if (health.present())
      health.invalid("may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'");
  } else if (needs_health_check_port(old) && health.json() != old["healthCheckNodePort"]) {
    health.forbidden("field is immutable");
  }
}

void check_topology_annotations(const Part& annotations) {
  const Part mode = annotations.entry("service.kubernetes.io/topology-mode");
  const Json& older = annotations.json()["service.kubernetes.io/topology-aware-hints"];
  if (mode.present() && !older.is_null() && mode.json() != older)
    mode.invalid("must match annotations[service.kubernetes.io/topology-aware-hints] when both are specified");
}

void check_balancer_status(const Part& entries, const Json& spec) {
  if (!entries.empty() && spec["type"] != "LoadBalancer")
    return entries.forbidden("may only be used when `spec.type` is 'LoadBalancer'");
  for (const Part entry : entries.items()) {
    check_balancer_address(entry);
    if (entry.has("ip")) {
      entry["ipMode"].one_of({"Proxy", "VIP"});
    } else {
      entry.forbid({"ipMode"}, "may not be specified when `ip` is not set");
    }
  }
}

class ServiceRules final : public StandardRules {
 public:
  ServiceRules()
      : StandardRules({.name_format = formats::dns_1035_label,
                       .returns_deleted_object = true,
                       .creates_on_update = true,
                       .selectable_fields = {"spec.clusterIP", "spec.type"}}) {}

  void set_defaults(Json& service, const Json& old, const Features& /*features*/) const override {
    if (!keeps_spec(service, old)) default_service_spec(service.edit("spec"));
    if (service["status"]["loadBalancer"]["ingress"].empty()) return;
    edit_each(service.edit_at({"status", "loadBalancer"}), "ingress", [](Json& entry) {
      if (entry.has("ip")) default_if_absent(entry, "ipMode", "VIP");
    });
  }

 private:
  void prepare(Json& service, const Json& old, WriteContext& context) const override {
    if (!keeps_spec(service, old)) assign_service_addresses(service.edit("spec"), old["spec"], context);
    if (service["spec"]["type"] != "LoadBalancer") service.erase_at({"status", "loadBalancer", "ingress"});
  }

  void check(const Part& service, const Json& old, WriteContext& context) const override {
    const Part spec = service["spec"];
    const bool same_spec = keeps_spec(service.json(), old);
    // Kubernetes hands out addresses before it looks at the rest.
    if (!same_spec && !(check_ip_families(spec, old["spec"]) && check_service_addresses(service, old["spec"], context)))
      return;
    check_topology_annotations(service["metadata"]["annotations"]);
    check_source_ranges(service);
    if (same_spec) return;
    check_service_type(spec);
    check_service_ports(spec["ports"]);
    check_labels(spec["selector"]);
    check_traffic_policies(spec);
    check_balancer_fields(spec, old["spec"]);
    check_address_changes(spec, old["spec"]);
    for (const Part address : spec["externalIPs"].items()) check_endpoint_ip(address);
  }

  void check_status(const Part& service, const Json& /*old*/, WriteContext& /*context*/) const override {
    check_balancer_status(service["status"]["loadBalancer"]["ingress"], service.json()["spec"]);
  }
};

}  // namespace

const KindRules& service_rules() {
  static const ServiceRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
