#include "fakes/runtime/sandbox/sandbox_manager.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "fakes/runtime/sandbox/container_sandbox.hpp"
#include "fakes/runtime/sandbox/service_proxy.hpp"
#include "src/wire/io/child.hpp"
#include "src/wire/io/process.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

/// Of the `kubernetes` Service.
constexpr const char* kApiAddress = "10.96.0.1";
constexpr int kApiPort = 443;
constexpr Duration kTimeForResults = 5s;

Error unusable_machine(const Error& cause) {
  const char* remedy =
      cause.message.starts_with("make a veth device")
          ? "Load the kernel's veth module: sudo modprobe veth"
          : "Enable unprivileged user namespaces: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 (Ubuntu), "
            "kernel.unprivileged_userns_clone=1 (Debian) or user.max_user_namespaces=15000; give a Docker container "
            "--security-opt seccomp=unconfined, apparmor=unconfined and systempaths=unconfined";
  return {fmt::format("this machine cannot run outside programs: {}. {}", cause.message, remedy)};
}

/// Starts bubblewrap as for a container, since some machines allow user namespaces and no /proc in them.
Result<> try_enclosing(const std::string& bubblewrap, const RealNetwork& network, wire::Reactor& reactor) {
  const wire::Descriptor null(open("/dev/null", O_RDWR | O_CLOEXEC));
  auto trial = wire::spawn(reactor.supervisor(), {.candidates = {bubblewrap},
                                                  .arguments = {"bwrap", "--version"},
                                                  .descriptors = {null.get(), null.get(), null.get()},
                                                  .namespaces = {network.users()},
                                                  .confinement = wire::Confinement::OwnProcesses});
  if (!trial) return trial.error();
  const wire::ChildProcess reaped(reactor, trial->pid, std::move(trial->handle), nullptr);
  return {};
}

}  // namespace

SandboxManager::SandboxManager(Platform& platform) : platform_(platform) {}

SandboxManager::~SandboxManager() = default;

Result<> SandboxManager::prepare() {
  if (!prepared_) prepared_ = set_up();
  return *prepared_;
}

Result<const RealNetwork*> SandboxManager::hub() {
  if (!hub_) {
    auto made = Hub::make();
    if (!made) return unusable_machine(made.error());
    hub_.emplace(std::move(*made));
  }
  return &hub_->network();
}

Result<> SandboxManager::set_up() {
  const auto found = wire::find_executable("bwrap", wire::current_environment()["PATH"]);
  if (!found)
    return Error{"outside programs need bubblewrap, and bwrap is not on PATH. Install the package bubblewrap"};
  bubblewrap_ = *found;
  wire::raise_descriptor_limit();

  if (const auto made = hub(); !made) return made.error();
  if (const auto linked = hub_->attach("10.128.0.0"); !linked) return unusable_machine(linked.error());
  if (const auto tried = try_enclosing(bubblewrap_, hub_->network(), outside().reactor()); !tried)
    return unusable_machine(tried.error());

  auto listener = hub_->network().listen(kApiAddress, kApiPort);
  if (!listener) return listener.error();
  auto served = outside().serve_api(listener->release());
  if (!served) return served.error();
  api_ = std::move(*served);
  services_ = std::make_unique<ServiceProxy>(platform_, hub_->network());
  return services_->serve_names();
}

Result<std::shared_ptr<RealNetwork>> SandboxManager::make_network(const std::string& address) {
  if (const Result<> prepared = prepare(); !prepared) return prepared.error();
  auto network = hub_->attach(address);
  if (!network) return network.error();
  return std::make_shared<RealNetwork>(std::move(*network));
}

void SandboxManager::wind_down() {
  std::vector<ContainerSandbox*> awaited;
  for (ContainerSandbox* container : containers_) {
    if (container->leaves_results() && container->heeds_termination()) {
      container->terminate();
      awaited.push_back(container);
    } else {
      container->kill();
    }
  }
  const auto deadline = std::chrono::steady_clock::now() + kTimeForResults;
  while (!awaited.empty() && std::chrono::steady_clock::now() < deadline) {
    outside().reactor().supervisor().pause(2ms);
    std::erase_if(awaited, [](ContainerSandbox* container) { return container->drain(); });
  }
  for (ContainerSandbox* container : awaited) container->kill();
}

}  // namespace fauxlet::fakes::runtime::sandbox
