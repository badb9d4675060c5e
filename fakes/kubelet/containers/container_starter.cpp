#include "fakes/kubelet/containers/container_starter.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "fakes/kubelet/containers/container_events.hpp"
#include "fakes/kubelet/containers/environment.hpp"
#include "fakes/kubelet/containers/security_context.hpp"
#include "fakes/kubelet/containers/stopping.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

const Probe kCrashLoop("kubelet/crash-loop-back-off", "A container that keeps exiting has to wait for its restart");

std::vector<std::string> expand_all(const Json& words, const Variables& variables) {
  std::vector<std::string> expanded;
  for (const Json& word : words.items()) expanded.push_back(expand(word.str(), variables));
  return expanded;
}

}  // namespace

Task<ContainerStarter::Outcome> ContainerStarter::start(Json container, const PodInputs& around,
                                                        const Observation& seen) {
  const ContainerEvents events(context_.events, around.pod, container);
  const auto fail = [&events](const char* reason, const Error& error) {
    events.warning("Failed", "Error: " + error.message);
    return StartFailure{reason, error.message};
  };
  if (Outcome allowed = check_back_off(around.pod, container, seen); !allowed) co_return allowed;

  const Outcome pulled = co_await images_.ensure(container, events);
  if (!pulled) {
    events.warning("Failed", "Error: " + pulled.error().reason);
    co_return pulled;
  }
  const Result<> announced = co_await devices_.pre_start(around.pod.uid(), container["name"].str());
  if (!announced) co_return fail("CreateContainerConfigError", announced.error());
  auto config = configure(container, around, seen);
  if (!config) co_return fail("CreateContainerConfigError", config.error());

  const auto id = co_await context_.runtime.create_container(context_.executor, seen.sandbox()->id, std::move(*config));
  if (!id) co_return fail("CreateContainerError", id.error());
  // The instance before this one stays, for `lastState` and its log.
  if (const auto* outdated = seen.instance(container, 1)) context_.runtime.remove_container(outdated->id);
  events.normal("Created", "Created container: " + container["name"].str());

  const Result<> started = co_await context_.runtime.start_container(context_.executor, *id);
  if (!started) co_return fail("RunContainerError", started.error());
  events.normal("Started", "Started container " + container["name"].str());
  co_return co_await run_post_start(around.pod, container, *id);
}

ContainerStarter::Outcome ContainerStarter::check_back_off(const kube::Pod& pod, const Json& container,
                                                           const Observation& seen) {
  const runtime::ContainerStatus* exited = seen.instance(container, seen.is_running(container) ? 1 : 0);
  if (exited == nullptr) return {};
  const std::string& name = container["name"].str();
  const std::string key = name + "/" + container["image"].str();
  const auto wait = crashes_.pending(key, exited->finished, context_.executor.now());
  if (!wait) {
    crashes_.lengthen(key, exited->finished, context_.executor.now());
    return {};
  }
  context_.executor.reach(kCrashLoop);
  ContainerEvents(context_.events, pod, container)
      .warning("BackOff", fmt::format("Back-off restarting failed container {} in pod {}", name, describe_pod(pod)));
  return StartFailure{"CrashLoopBackOff", fmt::format("back-off {} restarting failed container={} pod={}",
                                                      format_duration(*wait), name, describe_pod(pod))};
}

Result<runtime::ContainerConfig> ContainerStarter::configure(const Json& container, const PodInputs& around,
                                                             const Observation& seen) {
  runtime::ContainerConfig config;
  config.name = container["name"].str();
  config.image = container["image"].str();
  if (const auto* newest = seen.instance(container)) config.attempt = newest->attempt + 1;
  config.init = !around.pod.spec()["initContainers"].item_with("name", config.name).is_null();
  config.plain_init = config.init && !kube::is_sidecar(container);

  auto cdi_devices = claims_.cdi_devices(around.pod, container);
  if (!cdi_devices) return cdi_devices.error();
  config.cdi_devices = std::move(*cdi_devices);
  auto variables = environment_of(container, around);
  if (!variables) return variables.error();
  config.env = std::move(*variables);
  config.service_links = service_links_of(around);
  devices_.equip(around.pod.uid(), config);

  if (const Result<> mounted = files_.add_mounts(container, around, config); !mounted) return mounted.error();
  if (const Result<> allowed = apply_security_context(context_, around.pod, container, config); !allowed)
    return allowed.error();
  config.working_directory = container["workingDir"].str();
  config.keeps_input = container["stdin"].boolean();
  config.input_once = container["stdinOnce"].boolean();
  config.terminal = container["tty"].boolean();
  for (const Json* holder : {&around.pod.spec(), &container}) {
    if (const Json& limit = (*holder)["resources"]["limits"]["memory"]; !limit.is_null())
      config.memory_limit = kube::Quantity::from_json(limit).value_or({}).value();
  }
  config.command = expand_all(container["command"], config.env);
  config.args = expand_all(container["args"], config.env);
  return config;
}

Task<ContainerStarter::Outcome> ContainerStarter::run_post_start(kube::Pod pod, Json container, std::string id) {
  const Json hook = container["lifecycle"]["postStart"];
  if (hook.is_null()) co_return Outcome();
  const Instance instance{pod, container, std::move(id)};
  const Result<> ran = co_await run_hook(context_, instance, hook, Duration::max());
  if (ran) co_return Outcome();

  ContainerEvents(context_.events, pod, container).warning("FailedPostStartHook", "PostStartHook failed");
  const Duration grace = from_seconds(pod.spec()["terminationGracePeriodSeconds"].integer());
  co_await stop_instance(context_, instance, "FailedPostStartHook", grace);
  co_return StartFailure{"PostStartHookError", ran.error().message};
}

}  // namespace fauxlet::fakes::kubelet
