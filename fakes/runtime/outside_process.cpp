#include "fakes/runtime/outside_process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "fakes/platform/finding_kinds.hpp"
#include "fakes/runtime/own_token.hpp"
#include "fakes/runtime/sandbox/command.hpp"

namespace fauxlet::fakes::runtime {
namespace {

constexpr std::array<std::string_view, 4> kStagesBeforeStart{"prestart", "createRuntime", "createContainer",
                                                             "startContainer"};
constexpr std::array<std::string_view, 1> kStagesAfterStart{"poststart"};

void note_what_is_not_modelled(const kube::Pod& pod, const ContainerConfig& config, Platform& platform) {
  for (const std::string& edit : config.cdi_passed_over)
    platform.record(NotModelled{"CDI's " + edit + " edit is not modelled: it has no effect on an outside program."});
  if (!pod.host_network() && !pod.host_ports().empty())
    platform.record(Noticed{&kNoEffect, "A hostPort outside the host network is not modelled for other pods."});
  for (const std::string setting : {"hostPID", "hostIPC", "shareProcessNamespace"}) {
    if (!pod.spec()[setting].boolean()) continue;
    platform.record(Noticed{&kNoEffect, setting + " is not modelled: an outside program sees only its own container."});
  }
}

void note_foreign_command(const Container& container, const std::string& command, Platform& platform) {
  const OutsideProgram& program = *container.program.outside;
  if (!sandbox::is_foreign_command(program, container.config.image, command)) return;
  platform.record(Noticed{
      &kCommandNotInImage,
      fmt::format(
          "container {} runs {}, but the image {} has only {}; if they are the same, give the program `name: {}`",
          container.ref.name, base_name(command), container.config.image, program.executables.begin()->first,
          base_name(command))});
}

}  // namespace

OutsideProcess::OutsideProcess(Container& container, const Sandbox& sandbox, host::Host& host, Handlers handlers)
    : container_(container),
      host_(host),
      network_(sandbox.real_network),
      handlers_(std::move(handlers)),
      spec_(process_of(container, sandbox, host)),
      component_(host.platform().launch(spec_.component)) {
  Executor& executor = component_->executor();
  traced_log_ = container.log.follow(
      {.on_line = [&executor](Time /*written*/, std::string_view line) { executor.log(std::string(line)); }});
}

Result<std::unique_ptr<OutsideProcess>> OutsideProcess::start(Container& container, const Sandbox& sandbox,
                                                              host::Host& host, Handlers handlers) {
  std::unique_ptr<OutsideProcess> process(new OutsideProcess(container, sandbox, host, std::move(handlers)));
  auto blueprint =
      sandbox::make_blueprint(*container.program.outside, container.config, sandbox.pod, process->spec_.hostname, host);
  if (!blueprint) return blueprint.error();
  if (auto added = add_own_token(container, sandbox.pod, *host.platform().outside(), blueprint->layout); !added)
    return added.error();
  blueprint->cpuset = container.cpuset;
  note_what_is_not_modelled(sandbox.pod, container.config, host.platform());
  note_foreign_command(container, blueprint->command.front(), host.platform());

  sandbox::ContainerSandbox::Handlers passed = process->sandbox_handlers(*blueprint);
  auto made = sandbox::ContainerSandbox::make(*container.program.sandboxes, container.ref.id, std::move(*blueprint),
                                              sandbox.real_network, std::move(passed));
  if (!made) return made.error();
  process->container_sandbox_ = std::move(*made);
  process->follow_node_mounts();
  process->run_hooks(kStagesBeforeStart, std::bind_front(&OutsideProcess::launch, process.get()));
  return process;
}

sandbox::ContainerSandbox::Handlers OutsideProcess::sandbox_handlers(const sandbox::Blueprint& blueprint) {
  return {.on_entered = [this] { on_entered(); },
          .on_output = [this](std::string_view bytes) { container_.log.write(component_->executor().now(), bytes); },
          .on_exit = [this](int code) { on_exit(code); },
          .on_start_error = [this](const std::string& why) { fail_start({why}); },
          .calls = system_calls(blueprint)};
}

void OutsideProcess::run_hooks(std::span<const std::string_view> stages, std::function<void()> next) {
  if (!HookRun::has_any(container_, stages)) return next();
  hooks_ = std::make_unique<HookRun>(container_, stages, container_sandbox_->mounts(), host_, network_,
                                     [this, next = std::move(next)](const Result<>& outcome) {
                                       hooks_.reset();
                                       outcome ? next() : fail_start(outcome.error());
                                     });
}

void OutsideProcess::launch() {
  if (const Result<> launched = container_sandbox_->launch(); !launched) return fail_start(launched.error());
  if (container_sandbox_->intercepts_calls()) return;
  const std::string lack = "This machine gives fauxlet no seccomp listener, so ";
  host_.platform().record(
      Noticed{&kNoEffect, lack + "outside programs see its kernel and CPUs, and may write anywhere."});
  if (spec_.network == host_.network())
    host_.platform().record(NotModelled{lack + "the host ports of outside programs go unchecked."});
}

void OutsideProcess::on_entered() {
  entered_ = true;
  apply_missed_mounts();
  if (terminating_) container_sandbox_->terminate();
  if (container_.config.memory_limit > 0) {
    memory_.emplace(host_.platform().outside()->reactor(), container_sandbox_->processes(),
                    container_.config.memory_limit, [this](std::int64_t used) {
                      excess_bytes_ = used;
                      container_sandbox_->kill();
                    });
  }
  run_hooks(kStagesAfterStart, [this] {
    component_->executor().post(handlers_.on_started);
    if (exit_code_) on_exit(*exit_code_);
  });
}

void OutsideProcess::on_exit(int code) {
  // The start is not over before its hooks are.
  if (hooks_) {
    exit_code_ = code;
    return;
  }
  memory_.reset();
  holding_ports_.cancel();
  following_mounts_.cancel();
  container_.log.end(component_->executor().now());
  component_->executor().post([handlers = handlers_, excess = excess_bytes_, code] {
    excess ? handlers.on_out_of_memory(*excess) : handlers.on_exit(code);
  });
}

void OutsideProcess::fail_start(const Error& error) {
  component_->executor().post([tell = handlers_.on_start_error, error] { tell(error); });
}

void OutsideProcess::terminate() {
  if (!std::exchange(terminating_, true) && entered_) container_sandbox_->terminate();
}

}  // namespace fauxlet::fakes::runtime
