#include <fmt/format.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "fauxlet/drivers/cpu.hpp"
#include "fauxlet/plugin/links.hpp"
#include "fauxlet/plugin/slice_publisher.hpp"
#include "src/drivers/cpu/health.hpp"
#include "src/drivers/cpu/pinner.hpp"
#include "src/drivers/cpu/preparer.hpp"

namespace fauxlet::drivers::cpu {

/// Compiled in from manifests/.
std::string_view manifests();

namespace {

constexpr int kNriRuns = 5;
/// The API's limit for slices that have list attributes.
constexpr std::size_t kDevicesPerSliceWithLists = 64;

/// One life of the driver.
class CpuDriver {
 public:
  CpuDriver(Process& process, const Config& config, Topology topology)
      : process_(process),
        config_(config),
        node_(config.hostname_override.empty() ? process.env_or("NODE_NAME", process.hostname)
                                               : config.hostname_override),
        inventory_(take_inventory(std::move(topology), config)),
        ledger_{inventory_.topology.all - inventory_.reserved, {}},
        monitor_(ledger_, inventory_.reserved.size()),
        preparer_(process.executor, process.files, inventory_, ledger_, monitor_),
        pinner_(process.executor, ledger_),
        health_(process.executor, inventory_, node_),
        server_(process, {std::string(kDriverName), config.kubelet_root, &health_}, preparer_),
        publisher_(process.executor, process.api, std::string(kDriverName), node_),
        outcome_(process.executor) {}

  /// Until SIGTERM, or a failure that only a restart may mend.
  Task<Result<>> run() {
    PortService service;
    service.http = [this](HttpRequest request) { return monitor_.answer(std::move(request)); };
    const auto listening = process_.ports.listen(config_.port, std::move(service));
    if (!listening) co_return listening.error();

    preparer_.recover();
    process_.executor.spawn(serve());
    process_.executor.spawn(end_when_told());
    auto outcome = co_await outcome_.future();
    server_.stop();
    co_return outcome;
  }

 private:
  Task<> end_when_told() {
    co_await process_.stopping.wait();
    outcome_.set({});
  }

  Task<> serve() {
    const auto registered = co_await server_.start();
    if (!registered) {
      outcome_.set(registered);
      co_return;
    }
    process_.executor.spawn(stay_connected_to_nri());
    publisher_.publish(inventory_.devices, config_.expose_pcie_roots ? kDevicesPerSliceWithLists
                                                                     : plugin::SlicePublisher::kMostDevicesPerSlice);
    monitor_.finish_startup();
    process_.executor.log(
        fmt::format("offering CPUs {} as {} devices", ledger_.usable.str(), inventory_.devices.size()));
  }

  Task<> stay_connected_to_nri() {
    const std::string socket(plugin::kNriSocket);
    const plugin::NriIdentity identity{std::string(kDriverName), "00"};
    for (int run = 1; run <= kNriRuns; ++run) {
      if (run > 1) co_await sleep(process_.executor, 1s, Wait::Retry);
      const Error reason = co_await process_.links.run_nri(socket, identity, pinner_);
      process_.executor.log(fmt::format("NRI connection {} of {} ended: {}", run, kNriRuns, reason.message));
    }
    outcome_.set(Error{"giving up on NRI; is it enabled in the runtime, and /var/run/nri mounted?"});
  }

  Process& process_;
  Config config_;
  std::string node_;
  Inventory inventory_;
  Ledger ledger_;
  Monitor monitor_;
  Preparer preparer_;
  Pinner pinner_;
  HealthReporter health_;
  plugin::DriverServer server_;
  plugin::SlicePublisher publisher_;
  Promise<Result<>> outcome_;
};

Task<Result<>> configure_and_run(Process& process) {
  const auto config = load_config(process.args, process.files);
  if (!config) co_return config.error();
  const auto sysfs = Sysfs::open(process.files, config->sysfs_overlay);
  if (!sysfs) co_return sysfs.error();
  auto topology = read_topology(*sysfs);
  if (!topology) co_return topology.error();
  if (!topology->skipped.empty()) {
    process.executor.log(
        fmt::format("leaving out CPUs {}, which sysfs does not describe fully", topology->skipped.str()));
  }

  CpuDriver driver(process, *config, std::move(*topology));
  auto outcome = co_await driver.run();
  co_return outcome;
}

}  // namespace

Task<int> run(Process& process) {
  const auto outcome = co_await configure_and_run(process);
  if (outcome) co_return 0;
  process.executor.log("error: " + outcome.error().message);
  co_return 1;
}

System system() { return {"cpu-driver", manifests(), {{"cpu-driver", "fauxlet/cpu-driver*", run}}, nullptr}; }

}  // namespace fauxlet::drivers::cpu
