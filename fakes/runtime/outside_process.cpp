#include "fakes/runtime/outside_process.hpp"

#include <algorithm>
#include <utility>

#include "fakes/platform/finding_kinds.hpp"
#include "fakes/runtime/own_token.hpp"
#include "fakes/runtime/sandbox/calls/sockets.hpp"

namespace fauxlet::fakes::runtime {
namespace {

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

}  // namespace

OutsideProcess::OutsideProcess(host::Host& host, host::ProcessSpec spec)
    : host_(host), spec_(std::move(spec)), component_(host.platform().launch(spec_.component)) {}

Result<std::unique_ptr<OutsideProcess>> OutsideProcess::start(Container& container, const Sandbox& sandbox,
                                                              host::Host& host, Handlers handlers) {
  host::ProcessSpec spec = process_of(container, sandbox, host);
  auto blueprint =
      sandbox::make_blueprint(*container.program.outside, container.config, sandbox.pod, spec.hostname, host);
  if (!blueprint) return blueprint.error();
  if (auto added = add_own_token(container, sandbox.pod, *host.platform().outside(), blueprint->layout); !added)
    return added.error();
  blueprint->cpuset = container.cpuset;
  note_what_is_not_modelled(sandbox.pod, container.config, host.platform());

  std::unique_ptr<OutsideProcess> process(new OutsideProcess(host, std::move(spec)));
  Executor& executor = process->component_->executor();
  process->traced_log_ = container.log.read(
      true, {.on_line = [&executor](Time /*written*/, std::string_view line) { executor.log(std::string(line)); }});
  auto container_sandbox = sandbox::ContainerSandbox::start(
      *container.program.sandboxes, container.ref.id, std::move(*blueprint), sandbox.real_network,
      process->enclosure_handlers(container.log, std::move(handlers)));
  if (!container_sandbox) return container_sandbox.error();
  process->container_sandbox_ = std::move(*container_sandbox);
  if (sandbox.pod.host_network() && !process->container_sandbox_->intercepts_calls()) {
    host.platform().record(
        NotModelled{"This machine does not let fauxlet watch binds, so outside programs' host ports go unchecked."});
  }
  return process;
}

sandbox::ContainerSandbox::Handlers OutsideProcess::enclosure_handlers(ContainerLog& log, Handlers handlers) {
  Executor& executor = component_->executor();
  sandbox::ContainerSandbox::Handlers passed;
  passed.on_entered = [this, &executor, tell = std::move(handlers.on_started)] {
    entered_ = true;
    if (terminating_) container_sandbox_->terminate();
    executor.post(tell);
  };
  passed.on_output = [&executor, &log](std::string_view bytes) { log.write(executor.now(), bytes); };
  passed.on_exit = [this, &executor, &log, tell = std::move(handlers.on_exit)](int code) {
    holding_ports_.cancel();
    log.end(executor.now());
    executor.post([tell, code] { tell(code); });
  };
  passed.on_start_error = [&executor, tell = std::move(handlers.on_start_error)](const std::string& why) {
    executor.post([tell, why] { tell({why}); });
  };
  if (spec_.network == host_.network()) {
    passed.calls.push_back(sandbox::watch_binds(
        {[this](int port) { return held_by_builtin(port); }, [this](int port, bool bound) { on_bind(port, bound); }}));
  }
  return passed;
}

void OutsideProcess::terminate() {
  if (!std::exchange(terminating_, true) && entered_) container_sandbox_->terminate();
}

bool OutsideProcess::held_by_builtin(int port) const {
  const host::PortBinding* holder = spec_.network->holder(port);
  return holder != nullptr && !holder->real;
}

void OutsideProcess::on_bind(int port, bool bound) {
  const std::string& name = spec_.component.name.str();
  const host::PortBinding* holder = bound ? nullptr : spec_.network->holder(port);
  const bool declared = std::ranges::find(spec_.declared_ports, port) != spec_.declared_ports.end();
  const HostPortBound record{host_.name(), port, name,
                             holder != nullptr && holder->program != name ? holder->program : "", declared};
  Executor& executor = component_->executor();
  executor.post([&platform = host_.platform(), record] { platform.record(record); });
  if (bound)
    spec_.network->bind(port, {name, std::make_shared<host::Peer>(executor, holding_ports_.token()), {}, true});
}

}  // namespace fauxlet::fakes::runtime
