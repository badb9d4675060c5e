#include "reports/coverage.hpp"

#include <fmt/format.h>

#include <cstdint>

namespace fauxlet::reports {
namespace {

Json probe_json(const Report& report, const std::string& name, const std::string& description) {
  std::uint64_t count = 0;
  Json scenarios = Json::list();
  for (const ScenarioResult& result : report.scenarios) {
    const auto reached = result.probes.find(name);
    if (reached == result.probes.end()) continue;
    count += reached->second;
    scenarios.push(result.sample.scenario);
  }
  return Json::map({{"name", name}, {"description", description}, {"count", count}, {"scenarios", scenarios}});
}

}  // namespace

Json coverage_json(const Report& report) {
  Json probes = Json::list();
  std::size_t never_reached = 0;
  for (const auto& [name, description] : report.probes) {
    const Json probe = probe_json(report, name, description);
    if (probe["scenarios"].empty()) ++never_reached;
    probes.push(probe);
  }
  return Json::map({{"format", "fauxlet-coverage/v1"},
                    {"complete", !report.interrupted && report.shards.missing() == 0},
                    {"reached", probes.size() - never_reached},
                    {"neverReached", never_reached},
                    {"probes", probes}});
}

std::string coverage_summary(const Report& report) {
  return fmt::format("{} of {} probes were never reached", coverage_json(report)["neverReached"].integer(),
                     report.probes.size());
}

}  // namespace fauxlet::reports
