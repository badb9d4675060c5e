#include "src/drivers/cpu/health.hpp"

#include <utility>
#include <vector>

#include "fauxlet/core/waiting.hpp"

namespace fauxlet::drivers::cpu {

namespace {

constexpr Duration kReportInterval = 10s;
constexpr Duration kReportTimeout = 20s;

}  // namespace

HealthReporter::HealthReporter(Executor& executor, const Inventory& inventory, std::string pool)
    : executor_(executor), inventory_(inventory), pool_(std::move(pool)) {}

Subscription HealthReporter::node_watch_resources(Sink send) {
  auto watching = Subscription::open();
  executor_.spawn(report(std::move(send), watching.token()));
  return watching;
}

Task<> HealthReporter::report(Sink send, Subscription::Token watching) {
  while (watching.active()) {
    std::vector<plugin::DeviceHealth> devices;
    for (const auto& [name, cpus] : inventory_.cpus_of)
      devices.push_back({pool_, name, true, executor_.now(), kReportTimeout});
    send(std::move(devices));
    co_await sleep(executor_, kReportInterval, Wait::Periodic);
  }
}

}  // namespace fauxlet::drivers::cpu
