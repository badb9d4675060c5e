#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "fauxlet/core/text.hpp"
#include "sim/check/trial.hpp"

namespace fauxlet::sim::check {
namespace {

void registers(Trial& trial) {
  demand(trial.driver.await_registration());
  for (const std::string& node : trial.driver.installation().nodes_like(trial.driver.node())) {
    if (trial.context.until([&] { return trial.driver.registered_on(node); })) continue;
    fail(fmt::format("the driver runs on {}, but did not register there {}", node, trial.context.in_time()));
  }
}

void publishes_devices(Trial& trial) { demand(trial.driver.await_devices()); }

void serves_its_versions(Trial& trial) {
  for (const plugin::DraVersion version : {plugin::DraVersion::V1, plugin::DraVersion::V1Beta1}) {
    if (!trial.driver.offers(service_name(version))) continue;
    const auto reply = trial.context.runner().await(trial.driver.dial().dra(version).node_unprepare_resources({}));
    // Any other error comes from a handler that dislikes an empty call.
    const bool served = reply || (reply.error().code != plugin::RpcCode::Unimplemented &&
                                  reply.error().code != plugin::RpcCode::Unavailable);
    if (!served)
      fail(fmt::format("GetInfo lists {}, but a call to it fails: {}", service_name(version), reply.error().str()));
  }
}

/// A node may lack the hardware, and devices that belong to no node may suffice for one pod only.
std::set<std::string> nodes_for_pods(Trial& trial) {
  const Installation& installation = trial.driver.installation();
  if (installation.slices_of(trial.driver.node()).empty()) return {trial.driver.node()};
  std::set<std::string> nodes = installation.nodes_like(trial.driver.node());
  const auto is_up = [&](const std::string& node) {
    return trial.driver.registered_on(node) && !installation.slices_of(node).empty();
  };
  trial.context.until([&] { return std::ranges::all_of(nodes, is_up); });
  std::erase_if(nodes, [&](const std::string& node) { return !is_up(node) || installation.devices_for(node).empty(); });
  return nodes;
}

void runs_a_pod(Trial& trial) {
  std::vector<kube::Pod> pods;
  for (const std::string& node : nodes_for_pods(trial))
    pods.push_back(trial.claims.launch(fmt::format("user-{}", pods.size() + 1), node));
  if (pods.empty()) give_up("the driver has left every node");
  for (const kube::Pod& pod : pods) trial.pods.await_start(pod);
  for (const kube::Pod& pod : pods) trial.pods.remove(pod);
}

// The findings of the run tell what was forbidden. Other checks report a call that fails.
void has_its_permissions(Trial& trial) {
  if (trial.driver.installation().pods_on(trial.driver.node()).empty()) skip("the driver does not run in a pod");
  const Claim claim = trial.claims.hold("first");
  std::ignore = trial.calls.prepare(claim);
  std::ignore = trial.calls.unprepare(claim);
}

constexpr std::array kStartChecks = {
    Check{"registers", "The driver registers with the kubelet of each node that it runs on.",
          "A kubelet calls no other driver, and pods wait for ever.",
          "Serve GetInfo, with the type DRAPlugin and the name in your slices, on a socket in the node's "
          "/var/lib/kubelet/plugins_registry.",
          registers, Needs::Nothing},
    Check{"publishes-devices", "It publishes at least one device.",
          "The scheduler knows only what ResourceSlices hold.",
          "Publish your devices once the plugin has started, and log why the API server refuses a slice. If discovery "
          "finds no hardware, give the scenario's nodes the files that it reads.",
          publishes_devices, Needs::Registration},
    Check{"serves-its-versions", "Each DRA version that it lists answers on its endpoint.",
          "A kubelet picks one from the list, and never tries another.",
          "List only the services that you serve, and give the endpoint's path as the node has it.",
          serves_its_versions},
    Check{"runs-a-pod", "On each node, a pod with a claim starts, and goes away when it is deleted.",
          "This is the whole way from slice to container, with the kubelet's own calls.",
          "Mend the step that the message names; the checks that follow try each by itself.", runs_a_pod},
    Check{"has-its-permissions", "The API server forbids none of its requests.",
          "A forbidden request is often only logged, and the feature behind it silently lost.",
          "Add the rule to the driver's role, or stop making the request.", has_its_permissions, Needs::Devices,
          &fakes::kForbiddenRequest},
};

}  // namespace

std::span<const Check> start_checks() { return kStartChecks; }

}  // namespace fauxlet::sim::check
