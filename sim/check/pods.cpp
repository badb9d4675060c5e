#include "sim/check/pods.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fauxlet::sim::check {

const History::Container* Pods::history_of(const kube::Pod& pod) const {
  return context_.cluster().history().container(pod.uid(), "main");
}

fakes::ContainerCreated Pods::container_of(const kube::Pod& pod) const {
  const History::Container* container = history_of(pod);
  if (container == nullptr || !container->created) give_up(fmt::format("pod {} has no container", pod.name()), {pod});
  return *container->created;
}

std::string Pods::obstacle_to(const kube::Pod& pod, std::string_view method) const {
  for (const History::Call& call : context_.cluster().history().calls()) {
    const bool for_pod = std::ranges::find(call.started.claims, pod.name()) != call.started.claims.end();
    if (for_pod && call.started.method == method && !call.error.empty())
      return fmt::format("{}: {}", method, call.error);
  }
  if (const History::Container* container = history_of(pod); container != nullptr && container->refused)
    return container->refused->error;
  const kube::Pod present = context_.peek(kube::kPods, pod.key());
  for (const char* state : {"state", "lastState"}) {
    const Json& ended = present.container_status("main")[state]["terminated"];
    if (ended["reason"] == "StartError") return ended["message"].str();
  }
  return "";
}

void Pods::await(const kube::Pod& pod, std::string_view method, std::string_view goal,
                 const std::function<bool()>& reached) {
  context_.until([&] { return reached() || !obstacle_to(pod, method).empty(); });
  if (reached()) return context_.tell(fmt::format("pod {} did {}", pod.name(), goal));
  const std::string obstacle = obstacle_to(pod, method);
  fail(fmt::format("pod {} did not {}{}", pod.name(), goal,
                   obstacle.empty() ? " " + context_.in_time() : ": " + obstacle),
       {context_.peek(kube::kPods, pod.key())});
}

fakes::ContainerCreated Pods::await_start(const kube::Pod& pod) {
  await(pod, "NodePrepareResources", "start", [&] { return kube::Pod(context_.peek(kube::kPods, pod.key())).ready(); });
  return container_of(pod);
}

fakes::ContainerCreated Pods::restart(const kube::Pod& pod) {
  const fakes::ContainerRef killed = container_of(pod).container;
  context_.cluster().machine(killed.node)->runtime().end_container(killed.id, kKilledCode);
  context_.tell("killed the container of pod " + pod.name());
  await(pod, "NodePrepareResources", "start again",
        [&] { return history_of(pod)->running && container_of(pod).container.id != killed.id; });
  return container_of(pod);
}

void Pods::remove(const kube::Pod& pod) {
  context_.send({.verb = kube::Verb::Delete, .resource = kube::kPods, .key = pod.key()});
  await(pod, "NodeUnprepareResources", "go away", [&] { return !context_.peek(kube::kPods, pod.key()); });
}

}  // namespace fauxlet::sim::check
