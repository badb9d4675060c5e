#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "fakes/host/open_devices.hpp"
#include "fakes/platform/finding_kinds.hpp"
#include "fakes/runtime/node_runtime.hpp"
#include "fakes/runtime/probes.hpp"
#include "fakes/runtime/program_failure.hpp"
#include "fakes/runtime/start_checks.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime {

namespace {

/// As a Go program's panic.
constexpr int kPanicked = 2;

const Probe kCdiUnresolvable("runtime/cdi-device-unresolvable",
                             "A container is refused for a CDI ID without a usable spec");
const Probe kKilledAfterGrace("runtime/killed-after-grace-period", "A program outlasts its grace period and is killed");

}  // namespace

ContainerStatus* NodeRuntime::container_status(const std::string& id) {
  const auto container = containers_.find(id);
  if (container == containers_.end()) return nullptr;
  return &*std::ranges::find(pods_.at(container->second.ref.pod_uid).containers, id, &ContainerStatus::id);
}

Task<Result<std::string>> NodeRuntime::create_container(Executor& caller, std::string sandbox_id,
                                                        ContainerConfig config) {
  co_await transit(caller);
  if (const auto ready = check_sandbox_ready(sandbox_id); !ready) co_return ready.error();
  const Promise<Result<std::string>> done(caller);
  begin_creation(sandbox_id, std::move(config), done);
  auto id = co_await done.future();
  co_return id;
}

void NodeRuntime::begin_creation(const std::string& sandbox_id, ContainerConfig config,
                                 const Promise<Result<std::string>>& done) {
  const kube::Pod& pod = sandboxes_.at(sandbox_id).pod;
  auto container = std::make_shared<Container>();
  container->ref = {platform_.executor().random().hex(64), host_.name(), pod.key(), pod.uid(), config.name};
  container->sandbox_id = sandbox_id;
  container->host_pid = pod.spec()["hostPID"].boolean();
  container->config.cdi_devices = config.cdi_devices;

  auto injected = inject_cdi_devices(std::move(config), specs_, host_.disk());
  if (!injected) {
    platform_.executor().reach(kCdiUnresolvable);
    done.set(refuse(*container, injected.error()));
    return;
  }
  container->config = std::move(*injected);
  if (const Result<> present = check_host_devices(container->config, host_.disk()); !present) {
    done.set(refuse(*container, present.error()));
  } else if (nri_.in_use()) {
    container->add_service_links();
    create_through_nri(container, done);
  } else {
    done.set(finish_creation(*container));
  }
}

Error NodeRuntime::refuse(Container& container, const Error& error) {
  const std::string message = "failed to create containerd container: " + error.message;
  container.ref.id.clear();
  platform_.record(ContainerRefused{container.ref, container.config.cdi_devices, message});
  return {message};
}

Result<std::string> NodeRuntime::finish_creation(Container& container) {
  if (const auto ready = check_sandbox_ready(container.sandbox_id); !ready) return ready.error();
  if (programs_) container.program = programs_(container.config.image, sandboxes_.at(container.sandbox_id).pod);

  ContainerStatus status;
  status.id = container.ref.id;
  status.sandbox_id = container.sandbox_id;
  status.name = container.config.name;
  status.image = container.config.image;
  status.attempt = container.config.attempt;
  status.annotations = container.config.annotations;
  status.outside = container.program.outside != nullptr;
  status.inert = !container.program.builtin && !status.outside;
  if (!status.inert) container.add_service_links();
  if (status.inert && !container.config.command.empty()) {
    platform_.record(Noticed{
        &kInertCommand, fmt::format("no program stands for the image {}, so the command of container {} is not run",
                                    status.image, status.name)});
  }
  status.missed_nri_plugins = nri_.absent();
  status.created = platform_.executor().now();
  pods_.at(container.ref.pod_uid).containers.push_back(status);

  const Container& stored = containers_.emplace(status.id, std::move(container)).first->second;
  platform_.record(stored.creation_record());
  announce(stored.ref.pod_uid);
  return status.id;
}

Task<Result<>> NodeRuntime::start_container(Executor& caller, std::string id) {
  co_await transit(caller);
  const Result<> agreed = co_await start_through_nri(caller, id);
  if (!agreed) co_return agreed;
  ContainerStatus* status = container_status(id);
  if (status == nullptr) co_return Error{fmt::format("container {}: not found", quote(id))};
  if (status->state != ContainerState::Created)
    co_return Error{fmt::format("container {} was started before", quote(id))};

  Container& container = containers_.at(id);
  status->started = platform_.executor().now();
  if (const Result<> ready = check_cdi_edits(container.config, host_.disk()); !ready)
    co_return fail_start(id, ready.error());
  status->state = ContainerState::Running;
  platform_.record(ContainerStarted{container.ref, status->attempt});
  container.open_devices =
      host_.state<host::OpenDevices>().hold(container.config.mounts, container.config.device_nodes);
  announce(container.ref.pod_uid);
  tell_nri(plugin::NriEvent::PostStartContainer, id);
  if (status->outside) {
    const Promise<Result<>> started = container.starting.emplace(caller);
    launch_outside(container);
    auto outcome = co_await started.future();
    co_return outcome;
  }
  if (container.program.builtin) {
    launch(container);
  } else if (const auto& ending = container.program.inert_exit; ending && (ending->of_all || !container.config.init)) {
    container.inert_exit = platform_.executor().after(ending->after, ending->of_all ? Wait::Deadline : Wait::Work,
                                                      [this, id, code = ending->code] { exit(id, code); });
  } else if (container.config.plain_init) {
    exit(id, 0);
  }
  co_return Result<>();
}

void NodeRuntime::launch(Container& container) {
  const std::string& id = container.ref.id;
  const auto append_to_log = [this, id](const std::string& line) {
    if (const auto found = containers_.find(id); found != containers_.end())
      found->second.log.write(platform_.executor().now(), line + "\n");
  };
  host::ProcessSpec process = process_of(container, sandboxes_.at(container.sandbox_id), host_);
  process.component.on_log = append_to_log;
  process.component.on_exception = [this, id, append_to_log](const std::string& what) {
    append_to_log("panic: " + what);
    exit_by_itself(id, kPanicked);
  };
  process.on_exit = [this, id](int code) { exit_by_itself(id, code); };
  container.process = host::start_process(host_, std::move(process));
}

void NodeRuntime::exit_by_itself(const std::string& id, int code) {
  const ContainerStatus* status = container_status(id);
  if (status == nullptr || status->state == ContainerState::Exited) return;
  if (auto failure = failure_of_exit(containers_.at(id), code)) platform_.record(*std::move(failure));
  exit(id, code);
}

void NodeRuntime::exit(const std::string& id, int code) {
  ContainerStatus* status = container_status(id);
  if (status == nullptr || status->state == ContainerState::Exited) return;
  status->state = ContainerState::Exited;
  status->finished = platform_.executor().now();
  status->exit_code = code;
  status->reason = code == 0 ? "Completed" : "Error";

  Container& container = containers_.at(id);
  if (container.process && status->outside) run_stop_hooks(container);
  container.process.reset();
  if (container.starting) container.starting->set({});
  container.log.end(status->finished);
  container.inert_exit.cancel();
  container.kill_timer.cancel();
  container.open_devices.cancel();
  platform_.record(ContainerExited{container.ref, code, status->attempt});
  if (nri_.in_use()) nri_.stopped(describe_for_nri(container, *status));
  announce(container.ref.pod_uid);
  for (const Promise<bool>& waiter : std::exchange(container.awaiting_exit, {})) waiter.set(true);
}

Task<> NodeRuntime::stop_container(Executor& caller, std::string id, Duration grace) {
  co_await transit(caller);
  const auto found = containers_.find(id);
  if (found == containers_.end()) co_return;
  Container& container = found->second;
  if (!container.process) {
    exit(id, 0);
    co_return;
  }

  Executor& executor = platform_.executor();
  if (!container.kill_timer.active() || executor.now() + grace < container.kill_time) {
    container.kill_time = executor.now() + grace;
    container.kill_timer = executor.after(grace, Wait::Deadline, [this, id] {
      platform_.executor().reach(kKilledAfterGrace);
      exit(id, kKilled);
    });
  }
  if (grace > Duration::zero()) container.process->terminate();
  const Promise<bool> exited = container.awaiting_exit.emplace_back(caller);
  co_await exited.future();
}

void NodeRuntime::blame(const std::string& id, std::string how, const Error& last_probe) {
  const ContainerStatus* status = container_status(id);
  if (status == nullptr || status->state != ContainerState::Running || status->inert) return;
  const Container& container = containers_.at(id);
  ProgramFailed failure = failure_of(container, std::move(how), std::nullopt);
  failure.reasons.push_back("the last probe failed with: " + last_probe.message);
  // A sidecar often answers for its neighbour, as the livenessprobe of CSI drivers does.
  for (const ContainerStatus& other : pods_.at(container.ref.pod_uid).containers) {
    if (!other.inert || other.state != ContainerState::Running) continue;
    failure.reasons.push_back(fmt::format("container {} is inert and answers no port; if it should, add {} to programs",
                                          other.name, containers_.at(other.id).config.image));
  }
  platform_.record(std::move(failure));
}

bool NodeRuntime::end_container(const std::string& id, int code) {
  const ContainerStatus* status = container_status(id);
  if (status == nullptr || status->state != ContainerState::Running) return false;
  exit(id, code);
  return true;
}

void NodeRuntime::remove_container(const std::string& id) {
  exit(id, kKilled);
  const ContainerStatus* exited = container_status(id);
  if (exited == nullptr) return;
  if (nri_.in_use()) nri_.removed(describe_for_nri(containers_.at(id), *exited));
  // `id` may be a part of what is erased.
  const auto removed = containers_.extract(id);
  std::erase_if(pods_.at(removed.mapped().ref.pod_uid).containers,
                [&](const ContainerStatus& status) { return status.id == removed.key(); });
}

Task<Result<>> NodeRuntime::probe(Executor& caller, std::string container_id, ProbeRequest request) {
  const ContainerStatus* status = container_status(container_id);
  if (status == nullptr || status->state != ContainerState::Running) co_return Error{"the container is not running"};
  const bool pretends = request.kind == ProbeRequest::Kind::Exec && containers_.at(container_id).program.stand_in;
  if (status->inert || pretends) co_return Result<>();
  Task<Result<>> probing = begin_probe(caller, *status, std::move(request));
  auto result = co_await probing;
  // A program that stands at a breakpoint cannot answer, and must not be killed for that.
  if (!result && under_debugger(container_id)) co_return Result<>();
  co_return result;
}

Task<Result<>> NodeRuntime::begin_probe(Executor& caller, const ContainerStatus& container, ProbeRequest request) {
  const Sandbox& sandbox = sandboxes_.at(container.sandbox_id);
  if (request.kind == ProbeRequest::Kind::Exec) {
    if (container.outside) return probe_by_command(*this, caller, container.id, std::move(request));
  } else if (has_real_port(sandbox.pod.uid(), request.port)) {
    const RealCall call = real_call(caller, sandbox, request.port, request.timeout);
    return probe_real_port(call, std::move(request));
  }
  const host::PortCall call{&platform_, &caller, sandbox.network, request.port, request.timeout};
  return probe_program(call, std::move(request));
}

std::string NodeRuntime::log(const std::string& container_id) const {
  const auto found = containers_.find(container_id);
  return found == containers_.end() ? "" : found->second.log.text();
}

Result<Subscription> NodeRuntime::read_log(const std::string& container_id, bool follow, LogReader reader) {
  const auto found = containers_.find(container_id);
  if (found == containers_.end()) return Error{fmt::format("container {}: not found", quote(container_id))};
  return found->second.log.read(follow, std::move(reader));
}

const host::FileView* NodeRuntime::files(const std::string& container_id) {
  const auto found = containers_.find(container_id);
  if (found == containers_.end()) return nullptr;
  fetch_stray_specs(found->second);
  return &found->second.view(host_);
}

}  // namespace fauxlet::fakes::runtime
