#include <fmt/format.h>

#include <set>

#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

using TakenNames = std::set<std::string, std::less<>>;

void check_ports(const Part& ports) {
  std::set<std::string_view> names;
  for (const Part port : ports.items()) {
    const Part name = port["name"];
    if (!name.empty() && name.must_be(formats::port_name) && !names.insert(name.str()).second)
      name.duplicate(name.str());
    if (port["containerPort"].integer() == 0) {
      port["containerPort"].required();
    } else {
      port["containerPort"].between(1, 65535);
    }
    port["hostPort"].between(1, 65535);
    port["protocol"].one_of({"SCTP", "TCP", "UDP"});
  }
}

void claim_host_ports(const Part& container, TakenNames& taken) {
  for (const Part port : container["ports"].items()) {
    const Part number = port["hostPort"];
    if (number.integer() == 0) continue;
    const std::string address = fmt::format("{}/{}/{}", port["protocol"].str(), port["hostIP"].str(), number.integer());
    if (!taken.insert(address).second) number.duplicate(address);
  }
}

void check_resize_policy(const Part& policies, const PodScope& pod) {
  std::set<std::string_view> resources;
  for (const Part item : policies.items()) {
    const Json& policy = item.json();
    if (!resources.insert(policy["resourceName"].str()).second) item.duplicate(policy["resourceName"]);
    policies.holding(policy["resourceName"]).require_one_of({"cpu", "memory"});
    const Part restart = policies.holding(policy["restartPolicy"]);
    restart.require_one_of({"NotRequired", "RestartContainer"});
    if (pod.spec["restartPolicy"] == "Never" && restart.str() != "NotRequired") {
      restart.invalid("must be 'NotRequired' when `restartPolicy` is 'Never'");
    }
  }
}

void check_any_container(const Part& container, const PodScope& pod, TakenNames& names) {
  const Part name = container["name"];
  name.require(formats::dns_label);
  container["image"].require();
  container["terminationMessagePolicy"].one_of({"File", "FallbackToLogsOnError"});
  check_ports(container["ports"]);
  check_environment(container);
  check_mounts(container, pod);
  container["imagePullPolicy"].one_of({"Always", "IfNotPresent", "Never"});
  check_container_resources(container["resources"], pod);
  check_resize_policy(container["resizePolicy"], pod);
  check_container_security(container["securityContext"], pod);
  if (!names.insert(name.str()).second) name.duplicate(name.str());
}

void check_init_container(const Part& container, const PodScope& pod) {
  // Init containers take turns, so they may use the same ports.
  TakenNames own_ports;
  claim_host_ports(container, own_ports);
  if (kube::is_sidecar(container.json())) return check_probes_and_hooks(container, pod);
  for (const std::string_view field : {"lifecycle", "livenessProbe", "readinessProbe", "startupProbe"}) {
    if (container.has(field))
      container[field].forbidden("may not be set for init containers without restartPolicy=Always");
  }
}

}  // namespace

void check_containers(const Part& spec, const PodScope& pod) {
  TakenNames names;
  TakenNames host_ports;
  spec["containers"].require();
  for (const Part container : spec["containers"].items()) {
    check_any_container(container, pod, names);
    check_probes_and_hooks(container, pod);
    claim_host_ports(container, host_ports);
  }
  for (const Part container : spec["initContainers"].items()) {
    check_any_container(container, pod, names);
    check_init_container(container, pod);
  }
}

}  // namespace fauxlet::fakes::apiserver
