#include "sim/findings/unused_programs.hpp"

#include <fmt/format.h>

#include "fauxlet/core/text.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {

void require_programs_to_run(Findings& findings, const Cluster& cluster, const Field& programs,
                             const std::set<std::string>& flagged) {
  if (!programs.given()) return;
  std::set<std::string> used;
  std::vector<std::string> inert;
  for (const auto& [image, pattern] : cluster.patterns_by_image()) {
    used.insert(pattern);
    if (pattern.empty()) inert.push_back(image);
  }
  for (const auto& [pattern, program] : programs.members()) {
    if (program.json().size() == 1 && program["user"].given()) continue;
    const bool by_flag = flagged.contains(pattern);
    Finding finding{
        .kind = &fakes::kProgramNeverRan,
        .message = fmt::format("no container ran the {} for {}", by_flag ? "--program" : "program", pattern),
        .stable_part = pattern};
    if (!inert.empty()) finding.details = {"the nearest image that ran no program is " + nearest(pattern, inert)};
    const auto met =
        findings.require(finding, by_flag ? reports::Place{programs.place().file} : program.place(), by_flag);
    *met = *met || used.contains(pattern);
  }
}

}  // namespace fauxlet::sim
