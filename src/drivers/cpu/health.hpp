#pragma once

#include <string>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/plugin/dra.hpp"
#include "src/drivers/cpu/inventory.hpp"

namespace fauxlet::drivers::cpu {

/// Reports every device healthy, every 10 s. The kubelet learns of trouble from the reports' ending.
class HealthReporter final : public plugin::DraHealth {
 public:
  HealthReporter(Executor& executor, const Inventory& inventory, std::string pool);

  Subscription node_watch_resources(Sink send) override;

 private:
  Task<> report(Sink send, Subscription::Token watching);

  Executor& executor_;
  const Inventory& inventory_;
  std::string pool_;
};

}  // namespace fauxlet::drivers::cpu
