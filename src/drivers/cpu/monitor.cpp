#include "src/drivers/cpu/monitor.hpp"

#include <chrono>
#include <string_view>

namespace fauxlet::drivers::cpu {

namespace {

MetricLabels result_label(bool succeeded) { return {{"result", succeeded ? "success" : "error"}}; }

void set_gauge(Metrics& metrics, std::string_view name, std::string_view help, std::size_t value) {
  metrics.gauge(name, help).set(static_cast<double>(value));
}

}  // namespace

Monitor::Monitor(const Ledger& ledger, std::size_t reserved_cpus)
    : ledger_(ledger),
      prepares_(metrics_.counter("dra_cpu_prepare_claims_total", "Claims that the kubelet asked to prepare.")),
      unprepares_(metrics_.counter("dra_cpu_unprepare_claims_total", "Claims that the kubelet asked to unprepare.")),
      prepare_seconds_(metrics_.histogram("dra_cpu_prepare_claim_duration_seconds", "Time to prepare one claim.",
                                          {0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10})),
      allocation_sizes_(metrics_.histogram("dra_cpu_claim_allocated_cpus", "CPUs of each newly prepared claim.",
                                           {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024})) {
  set_gauge(metrics_, "dra_cpu_reserved_cpus", "CPUs kept from claims and from shared containers.", reserved_cpus);
  for (const char* result : {"success", "error", "unknown"}) {
    prepares_.set(0, {{"result", result}});
    unprepares_.set(0, {{"result", result}});
  }
}

void Monitor::count_prepare(bool succeeded, Duration took) {
  prepares_.add(1, result_label(succeeded));
  prepare_seconds_.observe(std::chrono::duration<double>(took).count());
}

void Monitor::count_allocation(std::size_t cpus) { allocation_sizes_.observe(static_cast<double>(cpus)); }

void Monitor::count_unprepare(bool succeeded) { unprepares_.add(1, result_label(succeeded)); }

Task<HttpResponse> Monitor::answer(HttpRequest request) {
  if (request.path == "/healthz") co_return started_ ? HttpResponse{200, "ok\n"} : HttpResponse{503, "starting\n"};
  if (request.path != "/metrics") co_return HttpResponse{404, "404 page not found\n"};

  // Read from the ledger each time, so that they cannot drift from it.
  set_gauge(metrics_, "dra_cpu_allocated_cpus", "CPUs that prepared claims hold.", ledger_.held().size());
  set_gauge(metrics_, "dra_cpu_available_cpus", "CPUs in the shared pool.", ledger_.shared_pool().size());
  set_gauge(metrics_, "dra_cpu_resource_claims_active", "Prepared claims.", ledger_.claims.size());
  co_return HttpResponse{200, metrics_.text()};
}

}  // namespace fauxlet::drivers::cpu
