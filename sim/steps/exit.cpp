#include <fmt/format.h>

#include <map>
#include <set>

#include "sim/setup/cluster_reader.hpp"
#include "sim/steps/verbs.hpp"
#include "sim/steps/writes.hpp"

namespace fauxlet::sim {
namespace {

/// The running containers that the step's value picks, by pod. The pod itself may be gone from the API.
std::map<std::string, std::vector<fakes::ContainerRef>> containers_to_end(Runner& runner, const Json& wanted) {
  std::set<std::string> labelled;
  if (wanted.has("labels")) {
    for (const kube::Object& pod : objects_labelled(runner, kube::kPods, "", wanted["labels"]))
      labelled.insert(pod.uid());
  }
  const auto admits = [&wanted](std::string_view key, const std::string& actual) {
    return !wanted.has(key) || wanted[key] == actual;
  };

  std::map<std::string, std::vector<fakes::ContainerRef>> picked;
  for (const fakes::ContainerRef& each : runner.cluster().history().running_containers()) {
    if (wanted.has("labels") && !labelled.contains(each.pod_uid)) continue;
    if (admits("pod", each.pod.name) && admits("namespace", each.pod.ns) && admits("node", each.node) &&
        admits("container", each.name)) {
      picked[each.pod.str()].push_back(each);
    }
  }
  return picked;
}

}  // namespace

Action read_exit(const Field& value, const Field& /*step*/, StepContext& context) {
  value.allow({"pod", "labels", "namespace", "node", "container", "code"});
  if (value["pod"].given() == value["labels"].given()) value.fail("exit picks its pod by either pod or labels");
  for (const std::string_view key : {"pod", "namespace", "container"}) value[key].text_or("");
  value["labels"].text_map();
  if (value["node"].given()) read_node_name(value["node"], context.cluster);
  const auto code = static_cast<int>(value["code"].integer_or(0, 0, 255));

  return [unresolved = value.json(), code](Runner& runner) {
    const Json wanted = runner.resolved(unresolved);
    const auto picked = containers_to_end(runner, wanted);
    if (picked.empty()) fail_step("no running container fits " + to_flow_yaml(wanted));
    if (picked.size() > 1 && wanted.has("pod")) fail_step("pods of that name run in several namespaces; add namespace");
    runner.note_disruption();
    for (const auto& [pod, containers] : picked) {
      if (containers.size() > 1)
        fail_step(fmt::format("pod {} has {} running containers; name one with container", pod, containers.size()));
      runner.cluster().machine(containers.front().node)->runtime().end_container(containers.front().id, code);
    }
  };
}

}  // namespace fauxlet::sim
