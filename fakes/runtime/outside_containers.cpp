#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <tuple>
#include <utility>

#include "fakes/runtime/node_runtime.hpp"
#include "fakes/runtime/outside_process.hpp"
#include "fakes/runtime/program_failure.hpp"
#include "fakes/runtime/real_probes.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime {
namespace {

constexpr std::uintmax_t kLargestStraySpec = std::uintmax_t{1} << 20U;

/// Null unless an outside program runs in it.
sandbox::ContainerSandbox* enclosure_of(const Container& container) {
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
  if (const Result<> made = make_real_network(sandbox, *container.program.sandboxes); !made)
    return fail_start(id, made.error());
  auto process = OutsideProcess::start(container, sandbox, host_,
                                       {.on_started = [starting = *container.starting] { starting.set({}); },
                                        .on_start_error = [this, id](const Error& error) { fail_start(id, error); },
                                        .on_exit = [this, id](int code) { exit_by_itself(id, code); }});
  if (!process) return fail_start(id, process.error());
  container.process = std::move(*process);
}

void NodeRuntime::fail_start(const std::string& id, const Error& error) {
  const Error worded{"failed to create containerd task: unable to start container process: " + error.message};
  containers_.at(id).starting->set(worded);
  ProgramFailed failure = failure_of(containers_.at(id), "could not start", kCouldNotStart);
  failure.last_words = {error.message};
  platform_.record(std::move(failure));
  exit(id, kCouldNotStart);
  ContainerStatus& status = *container_status(id);
  status.reason = "StartError";
  status.message = worded.message;
}

void NodeRuntime::show_cpuset(const Container& container) {
  const sandbox::ContainerSandbox* container_sandbox = enclosure_of(container);
  if (container_sandbox == nullptr) return;
  if (const Result<> shown = container_sandbox->set_cpuset(container.cpuset); !shown)
    platform_.executor().log(shown.error().message);
}

void NodeRuntime::fetch_stray_specs(Container& container) {
  namespace fs = std::filesystem;
  const sandbox::ContainerSandbox* container_sandbox = enclosure_of(container);
  if (container_sandbox == nullptr) return;
  host::Disk& copy = container.view(host_).private_files();
  for (const std::string folder : {"/etc/cdi", "/run/cdi"}) {
    std::ignore = copy.remove(folder);
    std::error_code error;
    const fs::path source = fs::path(container_sandbox->root() + folder);
    // A link would mean something else here than in the container.
    if (fs::is_symlink(source, error) || fs::is_symlink(source.parent_path(), error)) continue;
    for (fs::directory_iterator entry(source, error); entry != end(entry); entry.increment(error)) {
      if (!fs::is_regular_file(entry->symlink_status(error)) || entry->file_size(error) > kLargestStraySpec) continue;
      std::ifstream file(entry->path());
      std::ignore = copy.put(join_path(folder, entry->path().filename().string()),
                             std::string(std::istreambuf_iterator<char>(file), {}));
    }
  }
}

Result<std::unique_ptr<ExecSession>> NodeRuntime::exec(const std::string& container_id, ExecRequest request) {
  const auto found = containers_.find(container_id);
  if (found == containers_.end()) return Error{fmt::format("container {}: not found", quote(container_id))};
  if (found->second.program.outside == nullptr)
    return Error{"exec is not modelled for a container that runs no outside program"};
  sandbox::ContainerSandbox* container_sandbox = enclosure_of(found->second);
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
