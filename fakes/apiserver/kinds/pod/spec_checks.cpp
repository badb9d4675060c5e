#include <fmt/format.h>

#include <limits>
#include <set>

#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_scheduling_group(const Part& group) {
  if (!group.present()) return;
  const Part name = group["podGroupName"];
  if (!name.present()) return name.invalid("must specify one of: `podGroupName`");
  name.must_be(formats::dns_subdomain);
}

void check_host_network_ports(const Part& spec) {
  if (!spec["hostNetwork"].json().boolean()) return;
  for (const Part container : spec["containers"].items()) {
    for (const Part port : container["ports"].items()) {
      if (port.has("hostPort") && port["hostPort"].integer() != port["containerPort"].integer()) {
        port["hostPort"].invalid("must match `containerPort` when `hostNetwork` is true");
      }
    }
  }
}

void check_dns(const Part& spec) {
  spec["dnsPolicy"].one_of({"ClusterFirstWithHostNet", "ClusterFirst", "Default", "None"});
  const bool stands_alone = spec["dnsPolicy"].str() == "None";
  const Part config = spec["dnsConfig"];
  if (!config.present()) {
    if (stands_alone) config.required("must provide `dnsConfig` when `dnsPolicy` is None");
    return;
  }
  const Part servers = config["nameservers"];
  if (stands_alone && !servers.require("must provide at least one DNS nameserver when `dnsPolicy` is None")) return;
  if (servers.size() > 3) servers.invalid("must not have more than 3 nameservers");
  for (const Part server : servers.items()) server.must_be(formats::ip_address);
  const Part searches = config["searches"];
  if (searches.size() > 32) searches.invalid("must not have more than 32 search paths");
  if (join(searches.json().strings(), " ").size() > 2048)
    searches.invalid("must not have more than 2048 characters (including spaces) in the search list");
  for (const Part search : searches.items()) search.must_be(formats::search_domain);
  for (const Part option : config["options"].items()) {
    if (option["name"].empty()) option.required("must not be empty");
  }
}

void check_names_in_spec(const Part& spec) {
  for (const std::string_view field : {"serviceAccountName", "nodeName", "priorityClassName", "runtimeClassName"}) {
    spec[field].must_be_if_set(formats::dns_subdomain);
  }
  for (const std::string_view field : {"hostname", "subdomain"}) spec[field].must_be_if_set(formats::dns_label);
  for (const Part gate : spec["readinessGates"].items()) gate["conditionType"].must_be(formats::qualified_name);
  for (const Part alias : spec["hostAliases"].items()) {
    alias["ip"].must_be(formats::ip_address);
    for (const Part hostname : alias["hostnames"].items()) hostname.must_be(formats::dns_subdomain);
  }
}

void warn_of_hidden_variables(const Part& container, std::vector<std::string>& warnings) {
  const Part variables = container["env"];
  if (variables.size() < 2) return;
  std::set<std::string_view> seen;
  for (const Part variable : variables.items()) {
    const std::string& name = variable["name"].str();
    if (seen.insert(name).second) continue;
    warnings.push_back(fmt::format("{}: hides previous definition of {}, which may be dropped when using apply",
                                   variable.path(), quote(name)));
  }
}

struct DefinedPort {
  Json address;
  std::string path;
};

void warn_of_repeated_ports(const Part& container, std::vector<DefinedPort>& defined,
                            std::vector<std::string>& warnings) {
  for (const Part port : container["ports"].items()) {
    Json address = port.json();
    erase_members(address, {"name"});
    for (const DefinedPort& earlier : defined) {
      if (earlier.address == address)
        warnings.push_back(fmt::format("{}: duplicate port definition with {}", port.path(), earlier.path));
    }
    defined.push_back({address, port.path()});
  }
}

}  // namespace

void check_claim_entries(const Part& claims) {
  claims.unique("name");
  for (const Part claim : claims.items()) {
    claim["name"].require(formats::dns_label);
    int sources = 0;
    for (const std::string_view source : {"resourceClaimName", "resourceClaimTemplateName"}) {
      if (!claim.has(source)) continue;
      ++sources;
      claim[source].must_be(formats::dns_subdomain);
    }
    if (sources == 0) claim.invalid("must specify one of: `resourceClaimName`, `resourceClaimTemplateName`");
    if (sources > 1)
      claim.invalid("at most one of `resourceClaimName` or `resourceClaimTemplateName` may be specified");
  }
}

void check_pod_spec(const Part& spec) {
  const PodScope pod{spec.json(), check_volumes(spec["volumes"])};
  check_claim_entries(spec["resourceClaims"]);
  check_containers(spec, pod);
  check_pod_resources(spec);
  check_host_network_ports(spec);
  spec["restartPolicy"].one_of({"Always", "OnFailure", "Never"});
  check_dns(spec);
  check_pod_security(spec);
  check_placement(spec);
  check_scheduling_group(spec["schedulingGroup"]);
  check_names_in_spec(spec);
  spec["activeDeadlineSeconds"].between(1, std::numeric_limits<std::int32_t>::max());
  spec["preemptionPolicy"].one_of_if_present({"PreemptLowerPriority", "Never"});
  check_operating_system(spec);
  if (spec.has("overhead")) check_overhead(spec["overhead"]);
}

void check_spec_of_pod(const Part& spec, const std::string& pod_name) {
  check_each_container(spec, [](const Part& container) {
    const Part image = container["image"];
    if (trim(image.str()) != image.str()) image.invalid("must not have leading or trailing whitespace");
  });
  check_volumes_of_pod(spec, pod_name);
}

void warn_of_pod_spec(const Part& spec, std::vector<std::string>& warnings) {
  std::vector<DefinedPort> ports;
  for (const std::string_view list : kContainerLists) {
    for (const Part container : spec[list].items()) {
      warn_of_hidden_variables(container, warnings);
      warn_of_repeated_ports(container, ports, warnings);
    }
  }
}

}  // namespace fauxlet::fakes::apiserver
