#include <set>
#include <utility>

#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/core/service_addresses.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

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
  for (const Part port : ports.items()) {
    const Part name = port["name"];
    if (ports.size() > 1) name.require();
    if (!name.empty() && name.must_be(formats::dns_label) && !names.insert(name.str()).second)
      name.duplicate(name.str());
    port["port"].between(1, 65535);
    port["protocol"].one_of({"SCTP", "TCP", "UDP"});
    check_port_reference(port["targetPort"]);
    if (!numbers.emplace(port["protocol"].str(), port["port"].integer()).second) port.duplicate(port.json());
  }
}

void check_service_type(const Part& spec) {
  const Part type = spec["type"];
  const bool headless = spec["clusterIP"].str() == "None";
  if (type.str() == "ExternalName") {
    if (spec.has("clusterIP")) spec["clusterIPs"].forbidden("may not be set for ExternalName services");
    std::string_view name = spec["externalName"].str();
    if (name.ends_with('.')) name.remove_suffix(1);
    if (spec["externalName"].require()) spec["externalName"].must_be(formats::dns_subdomain, name);
    return;
  }
  if (!headless) spec["ports"].require();
  if (type.one_of({"ClusterIP", "ExternalName", "LoadBalancer", "NodePort"}) && headless && type.str() != "ClusterIP") {
    spec["clusterIPs"].item(0).invalid("may not be set to 'None' for " + type.str() + " services");
  }
}

void check_traffic_policies(const Part& spec) {
  spec["sessionAffinity"].one_of({"ClientIP", "None"});
  spec["internalTrafficPolicy"].one_of_if_present({"Cluster", "Local"});
  spec["trafficDistribution"].one_of_if_present({"PreferClose", "PreferSameZone", "PreferSameNode"});
  const Part external = spec["externalTrafficPolicy"];
  if (is_reached_from_outside(spec.json())) {
    external.one_of({"Cluster", "Local"});
  } else if (external.present()) {
    external.invalid("may only be set for externally-accessible services");
  }
}

void check_ip_families(const Part& spec) {
  const Part families = spec["ipFamilies"];
  const Part policy = spec["ipFamilyPolicy"];
  families.unique();
  for (const Part family : families.items()) family.one_of({"IPv4", "IPv6"});
  policy.one_of_if_present({"PreferDualStack", "RequireDualStack", "SingleStack"});
  // Only a headless Service without a selector may name a family that the cluster lacks.
  if (spec["type"].str() == "ExternalName" || (spec["clusterIP"].str() == "None" && spec["selector"].empty())) return;
  if (policy.str() == "RequireDualStack") policy.invalid("this cluster is not configured for dual-stack services");
  for (const Part family : families.items()) {
    if (family.str() == "IPv6") family.invalid("not configured on this cluster");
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
  }

 private:
  void prepare(Json& service, const Json& old, WriteContext& context) const override {
    if (!keeps_spec(service, old)) assign_service_addresses(service.edit("spec"), old["spec"], context);
  }

  void check(const Part& service, const Json& old, WriteContext& context) const override {
    if (keeps_spec(service.json(), old)) return;
    const Part spec = service["spec"];
    check_service_type(spec);
    check_service_ports(spec["ports"]);
    check_labels(spec["selector"]);
    check_traffic_policies(spec);
    check_ip_families(spec);
    for (const Part address : spec["externalIPs"].items()) address.must_be(formats::ip_address);
    check_service_addresses(service, old["spec"], context);
  }
};

}  // namespace

const KindRules& service_rules() {
  static const ServiceRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
