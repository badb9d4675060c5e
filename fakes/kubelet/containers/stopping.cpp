#include "fakes/kubelet/containers/stopping.hpp"

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

#include "fakes/kubelet/containers/container_events.hpp"
#include "fakes/kubelet/containers/pod_files.hpp"
#include "fakes/kubelet/containers/prober.hpp"
#include "fakes/kubelet/delays.hpp"
#include "fauxlet/core/waiting.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

/// Kubernetes sets a postStart hook no limit.
constexpr Duration kLongestHook = 24h;

using Latches = std::vector<std::shared_ptr<Latch>>;

/// Holds back the signal until `others` have opened, or the grace period is over.
Task<> stop_in_turn(Context& context, Instance instance, std::string message, Duration grace, Latches others) {
  const Time deadline = context.executor.now() + grace;
  const auto time_left = [&] { return std::max(deadline - context.executor.now(), Duration::zero()); };
  const ContainerEvents events(context.events, instance.pod, instance.container);
  events.normal("Killing", std::move(message));

  const Json hook = instance.container["lifecycle"]["preStop"];
  if (!hook.is_null() && grace > 0s) {
    const Result<> ran = co_await run_hook(context, instance, hook, grace);
    if (!ran) events.warning("FailedPreStopHook", "PreStopHook failed");
  }
  for (const auto& other : others) co_await other->wait_for(time_left(), Wait::Deadline);
  const Duration last_grace = std::max(time_left(), kShortestGrace);
  co_await context.runtime.stop_container(context.executor, instance.id, last_grace);
}

Task<> then_open(Task<> work, std::shared_ptr<Latch> done) {
  co_await work;
  done->open();
}

Task<> stop_sandboxes(Context& context, std::vector<runtime::SandboxStatus> sandboxes) {
  for (const runtime::SandboxStatus& sandbox : sandboxes) {
    if (sandbox.ready) co_await context.runtime.stop_sandbox(context.executor, sandbox.id);
  }
}

}  // namespace

Task<Result<>> run_hook(Context& context, Instance instance, Json handler, Duration limit) {
  if (handler.has("sleep")) {
    const Duration length = std::min(from_seconds(handler["sleep"]["seconds"].integer()), limit);
    co_await sleep(context.executor, length, Wait::Deadline);
    co_return Result<>();
  }
  if (handler.has("tcpSocket")) co_return Error{"Cannot run handler: invalid handler"};
  auto request = request_for(handler, instance.container);
  if (!request) co_return request.error();
  request->hook = true;
  request->timeout = std::min(limit, kLongestHook);
  co_return co_await context.runtime.probe(context.executor, instance.id, *request);
}

Task<> stop_instance(Context& context, Instance instance, std::string message, Duration grace) {
  return stop_in_turn(context, std::move(instance), std::move(message), grace, {});
}

Task<> stop_pod(Context& context, kube::Pod pod, Observation seen, Duration grace) {
  std::vector<Json> containers = pod.all_containers();
  std::ranges::copy(pod.spec()["ephemeralContainers"].items(), std::back_inserter(containers));
  std::ranges::reverse(containers);

  std::vector<Task<>> stops;
  Latches earlier;
  for (const Json& container : containers) {
    if (!seen.is_running(container)) continue;
    Task<> stop = stop_in_turn(context, {pod, container, seen.instance(container)->id},
                               "Stopping container " + container["name"].str(), grace,
                               kube::is_sidecar(container) ? earlier : Latches());
    stops.push_back(then_open(std::move(stop), earlier.emplace_back(std::make_shared<Latch>(context.executor))));
  }
  co_await run_all(context.executor, std::move(stops));
  co_await stop_sandboxes(context, seen.state.sandboxes);
}

Task<> stop_leftovers(Context& context, std::string pod_uid) {
  if (context.runtime.pod(pod_uid) == nullptr) co_return;
  const runtime::PodState state = *context.runtime.pod(pod_uid);
  std::vector<Task<>> stops;
  for (const runtime::ContainerStatus& container : state.containers) {
    if (container.state != runtime::ContainerState::Running) continue;
    stops.push_back(context.runtime.stop_container(context.executor, container.id, kShortestGrace));
  }
  co_await run_all(context.executor, std::move(stops));
  co_await stop_sandboxes(context, state.sandboxes);
}

void erase_pod(Context& context, const std::string& pod_uid) {
  if (const runtime::PodState* state = context.runtime.pod(pod_uid)) {
    const std::vector<runtime::SandboxStatus> sandboxes = state->sandboxes;
    for (const runtime::SandboxStatus& sandbox : sandboxes) context.runtime.remove_sandbox(sandbox.id);
  }
  const Result<> removed = context.host.files().remove(join_path(kPodsDirectory, pod_uid));
  if (!removed) context.executor.log("cannot remove a pod's directory: " + removed.error().message);
}

}  // namespace fauxlet::fakes::kubelet
