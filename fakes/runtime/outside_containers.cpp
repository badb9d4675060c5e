#include <fmt/format.h>

#include <array>
#include <utility>

#include "fakes/runtime/attachment.hpp"
#include "fakes/runtime/node_runtime.hpp"
#include "fakes/runtime/outside_process.hpp"
#include "fakes/runtime/program_failure.hpp"
#include "fakes/runtime/real_probes.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime {
namespace {

constexpr std::array<std::string_view, 1> kStagesAfterStop{"poststop"};

/// Null unless an outside program runs in it.
sandbox::ContainerSandbox* sandbox_of(const Container& container) {
  auto* process = dynamic_cast<OutsideProcess*>(container.process.get());
  return process != nullptr ? &process->container_sandbox() : nullptr;
}

}  // namespace

Result<> NodeRuntime::make_real_network(Sandbox& sandbox, sandbox::SandboxManager& sandboxes) {
  if (sandbox.real_network) return {};
  if (!real_network_) {
    auto made = sandboxes.make_network(host_.address());
    if (!made) return made.error();
    real_network_ = std::move(*made);
  }
  auto made = sandbox.pod.host_network() ? real_network_ : sandboxes.make_network(sandbox.network->address());
  if (!made) return made.error();
  sandbox.real_network = std::move(*made);
  return {};
}

void NodeRuntime::launch_outside(Container& container) {
  const std::string& id = container.ref.id;
  Sandbox& sandbox = sandboxes_.at(container.sandbox_id);
  if (const Result<> made = make_real_network(sandbox, *container.program.sandboxes); !made) {
    fail_start(id, made.error());
    return;
  }
  auto process =
      OutsideProcess::start(container, sandbox, host_,
                            {.on_started = [starting = *container.starting] { starting.set({}); },
                             .on_start_error = [this, id](const Error& error) { fail_start(id, error); },
                             .on_exit = [this, id](int code) { exit_by_itself(id, code); },
                             .on_out_of_memory = [this, id](std::int64_t used) { kill_for_memory(id, used); }});
  if (process) {
    container.process = std::move(*process);
  } else {
    fail_start(id, process.error());
  }
}

Error NodeRuntime::fail_start(const std::string& id, const Error& error) {
  Error worded{"failed to create containerd task: unable to start container process: " + error.message};
  const Container& container = containers_.at(id);
  if (container.starting) container.starting->set(worded);
  ProgramFailed failure = failure_of(container, "could not start", kCouldNotStart);
  failure.last_words = {error.message};
  if (!container_status(id)->inert) platform_.record(std::move(failure));
  exit(id, kCouldNotStart);
  ContainerStatus& status = *container_status(id);
  status.reason = "StartError";
  status.message = worded.message;
  return worded;
}

void NodeRuntime::kill_for_memory(const std::string& id, std::int64_t used_bytes) {
  const Container& container = containers_.at(id);
  const std::string how = fmt::format("used {} MiB of memory with a limit of {} MiB, and was OOMKilled",
                                      used_bytes >> 20U, container.config.memory_limit >> 20U);
  platform_.record(failure_of(container, how, kKilled));
  exit(id, kKilled);
  container_status(id)->reason = "OOMKilled";
}

void NodeRuntime::run_stop_hooks(const Container& container) {
  if (!host_.powered() || !HookRun::has_any(container, kStagesAfterStop)) return;
  const auto on_done = [this, id = container.ref.id](const Result<>& outcome) {
    if (!outcome) platform_.executor().log(outcome.error().message);
    stop_hooks_.erase(id);
  };
  stop_hooks_[container.ref.id] = std::make_shared<HookRun>(container, kStagesAfterStop, std::vector<sandbox::Bind>(),
                                                            host_, real_network_, on_done);
}

bool NodeRuntime::under_debugger(const std::string& container_id) const {
  const auto found = containers_.find(container_id);
  const sandbox::ContainerSandbox* container_sandbox = found != containers_.end() ? sandbox_of(found->second) : nullptr;
  return container_sandbox != nullptr && container_sandbox->under_debugger();
}

void NodeRuntime::show_cpuset(const Container& container) {
  const sandbox::ContainerSandbox* container_sandbox = sandbox_of(container);
  if (container_sandbox == nullptr) return;
  if (const Result<> shown = container_sandbox->set_cpuset(container.cpuset); !shown)
    platform_.executor().log(shown.error().message);
}

void NodeRuntime::fetch_stray_specs(Container& container) {
  if (auto* process = dynamic_cast<OutsideProcess*>(container.process.get())) {
    for (const char* folder : {"/etc/cdi", "/run/cdi"}) process->fetch_private_files(folder);
  }
}

Result<std::unique_ptr<ExecSession>> NodeRuntime::attach(const std::string& container_id, ExecRequest request) {
  const ContainerStatus* status = container_status(container_id);
  if (status == nullptr || status->state != ContainerState::Running) return Error{"the container is not running"};
  Container& container = containers_.at(container_id);
  if (container.log.ended()) return Error{"the container is not running"};
  const sandbox::ContainerSandbox* container_sandbox = sandbox_of(container);
  return attach_to(container, container_sandbox != nullptr ? container_sandbox->console() : nullptr,
                   std::move(request));
}

Result<std::unique_ptr<ExecSession>> NodeRuntime::exec(const std::string& container_id, ExecRequest request) {
  const auto found = containers_.find(container_id);
  if (found == containers_.end()) return Error{fmt::format("container {}: not found", quote(container_id))};
  if (found->second.program.outside == nullptr)
    return Error{"exec is not modelled for a container that runs no outside program"};
  sandbox::ContainerSandbox* container_sandbox = sandbox_of(found->second);
  if (container_sandbox == nullptr) return Error{"the container is not running"};
  return container_sandbox->exec(std::move(request));
}

const Sandbox* NodeRuntime::ready_sandbox(std::string_view pod_uid) const {
  const PodState* state = pod(pod_uid);
  return state != nullptr && state->sandboxes.back().ready ? &sandboxes_.at(state->sandboxes.back().id) : nullptr;
}

bool NodeRuntime::has_real_port(std::string_view pod_uid, int port) const {
  const Sandbox* sandbox = ready_sandbox(pod_uid);
  if (sandbox == nullptr || !sandbox->real_network) return false;
  const host::PortBinding* holder = sandbox->network->holder(port);
  return holder == nullptr || holder->real;
}

Result<wire::Descriptor> NodeRuntime::connect(std::string_view pod_uid, int port) {
  if (!has_real_port(pod_uid, port)) return Error{"connect: no route to host"};
  return real_network_->connect(ready_sandbox(pod_uid)->network->address(), port);
}

Result<wire::Descriptor> NodeRuntime::connect_inside(std::string_view pod_uid, int port) {
  if (!has_real_port(pod_uid, port)) return Error{"connect: connection refused"};
  return ready_sandbox(pod_uid)->real_network->connect("127.0.0.1", port);
}

std::shared_ptr<host::Network> NodeRuntime::network_at(std::string_view address) const {
  if (address == host_.address()) return host_.powered() ? host_.network() : nullptr;
  for (const auto& [uid, pod] : pods_) {
    if (const SandboxStatus& latest = pod.sandboxes.back(); latest.ready && latest.ip == address)
      return sandboxes_.at(latest.id).network;
  }
  return nullptr;
}

RealCall NodeRuntime::real_call(Executor& caller, const Sandbox& sandbox, int port, Duration timeout) const {
  return {&platform_, &caller, real_network_, sandbox.network->address(), port, timeout};
}

}  // namespace fauxlet::fakes::runtime
