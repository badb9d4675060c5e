#pragma once

#include <cstddef>

#include "fauxlet/core/metrics.hpp"
#include "fauxlet/core/ports.hpp"
#include "fauxlet/core/time.hpp"
#include "src/drivers/cpu/ledger.hpp"

namespace fauxlet::drivers::cpu {

/// Answers /healthz and /metrics.
class Monitor {
 public:
  Monitor(const Ledger& ledger, std::size_t reserved_cpus);

  /// /healthz fails until then.
  void finish_startup() { started_ = true; }
  void count_prepare(bool succeeded, Duration took);
  void count_allocation(std::size_t cpus);
  void count_unprepare(bool succeeded);

  Task<HttpResponse> answer(HttpRequest request);

 private:
  const Ledger& ledger_;
  bool started_ = false;
  Metrics metrics_;
  Metric& prepares_;
  Metric& unprepares_;
  Histogram& prepare_seconds_;
  Histogram& allocation_sizes_;
};

}  // namespace fauxlet::drivers::cpu
