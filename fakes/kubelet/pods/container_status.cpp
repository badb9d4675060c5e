#include "fakes/kubelet/pods/container_status.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "fakes/kubelet/containers/image_name.hpp"
#include "fakes/kubelet/pods/pod_plan.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

std::string full_id(const runtime::ContainerStatus& instance) { return "fauxlet://" + instance.id; }

Json state_of(const runtime::ContainerStatus& instance, const Observation& seen) {
  if (instance.state == runtime::ContainerState::Running) {
    return Json::map({{"running", Json::map({{"startedAt", format_time(instance.started)}})}});
  }
  Json ended = Json::map({{"containerID", full_id(instance)},
                          {"exitCode", instance.exit_code},
                          {"reason", instance.reason},
                          {"startedAt", format_time(instance.started)},
                          {"finishedAt", format_time(instance.finished)}});
  const auto message = seen.termination_messages.find(instance.id);
  if (message != seen.termination_messages.end()) ended.set("message", message->second);
  if (!instance.message.empty()) ended.set("message", instance.message);
  return Json::map({{"terminated", std::move(ended)}});
}

Json waiting_state(const std::string& reason, const std::string& message) {
  Json waiting = Json::map({{"reason", reason}});
  if (!message.empty()) waiting.set("message", message);
  return Json::map({{"waiting", std::move(waiting)}});
}

Json mount_statuses(const Json& container) {
  Json statuses;
  for (const Json& mount : container["volumeMounts"].items()) {
    Json status = Json::map({{"name", mount["name"]}, {"mountPath", mount["mountPath"]}});
    if (mount["readOnly"].boolean()) status.set("readOnly", true).set("recursiveReadOnly", "Disabled");
    statuses.push(std::move(status));
  }
  return statuses;
}

void describe_instance(const Json& container, const Observation& seen, Json& status) {
  const runtime::ContainerStatus& newest = *seen.instance(container);
  const Json image = with_default_tag(newest.image);
  status.set("containerID", full_id(newest)).set("image", image).set("imageID", image);
  status.set("restartCount", newest.attempt).set("state", state_of(newest, seen));
  if (const auto* before = seen.instance(container, 1)) status.set("lastState", state_of(*before, seen));
  const Json& resources = container["resources"];
  status.set("resources", resources.is_null() ? Json::map() : resources);
  if (!resources["requests"].empty()) status.set("allocatedResources", resources["requests"]);
}

Json status_of(const kube::Pod& pod, const Json& container, bool is_init, const Observation& seen) {
  const char* first_reason = pod.init_containers().empty() ? "ContainerCreating" : "PodInitializing";
  Json status = Json::map({{"name", container["name"]},
                           {"image", container["image"]},
                           {"imageID", ""},
                           {"lastState", Json::map()},
                           {"ready", seen.is_ready(container)},
                           {"restartCount", 0},
                           {"started", seen.is_started(container)},
                           {"state", waiting_state(first_reason, "")}});
  if (!container["volumeMounts"].empty()) status.set("volumeMounts", mount_statuses(container));

  const runtime::ContainerStatus* newest = seen.instance(container);
  if (newest != nullptr) describe_instance(container, seen, status);
  const bool completed = is_init && newest != nullptr && !seen.is_running(container) && newest->exit_code == 0;
  if (is_init && !kube::is_sidecar(container)) status.set("ready", completed);

  const auto failure = seen.failures.find(container["name"].str());
  if (failure != seen.failures.end() && !completed && !pod.deleting() && is_due_to_start(pod, newest)) {
    if (newest != nullptr) status.set("lastState", Json(status["state"]));
    status.set("state", waiting_state(failure->second.reason, failure->second.message));
  }
  return status;
}

std::vector<Json> statuses_by_name(const kube::Pod& pod, std::span<const Json> containers, const Observation& seen) {
  std::vector<Json> statuses;
  for (const Json& container : containers) statuses.push_back(status_of(pod, container, false, seen));
  std::ranges::sort(statuses, {}, [](const Json& status) -> const std::string& { return status["name"].str(); });
  return statuses;
}

bool has_had_instance(const Json& status) { return status.has("containerID"); }

void close_status(Json& status) {
  if (status["state"].has("terminated")) return;
  const Json lost = Json::map({{"exitCode", 137},
                               {"reason", "ContainerStatusUnknown"},
                               {"message", "The container could not be located when the pod was terminated"}});
  status.set("state", Json::map({{"terminated", lost}}));
}

}  // namespace

void set_container_statuses(const kube::Pod& pod, const Observation& seen, Json& status) {
  status.set("containerStatuses", statuses_by_name(pod, pod.containers(), seen));
  for (const Json& container : pod.init_containers()) {
    status.edit("initContainerStatuses").push(status_of(pod, container, true, seen));
  }
  std::vector<Json> ephemeral = statuses_by_name(pod, pod.spec()["ephemeralContainers"].items(), seen);
  for (Json& each : ephemeral) each.set("ready", false).erase("started");
  if (!ephemeral.empty()) status.set("ephemeralContainerStatuses", std::move(ephemeral));
}

void close_container_statuses(const kube::Pod& pod, Json& status) {
  bool initialised =
      pod.init_containers().empty() || std::ranges::any_of(status["containerStatuses"].items(), has_had_instance);
  if (!pod.init_containers().empty()) {
    std::vector<Json>& steps = status.edit("initContainerStatuses").edit_items();
    initialised = initialised || steps.back()["ready"].boolean();
    const auto unreached = std::find_if(steps.rbegin(), steps.rend() - 1, has_had_instance).base();
    std::for_each(steps.begin(), unreached, close_status);
  }
  if (initialised) std::ranges::for_each(status.edit("containerStatuses").edit_items(), close_status);
}

}  // namespace fauxlet::fakes::kubelet
