#include "sim/sweep/fingerprint.hpp"

#include <fmt/format.h>

#include <set>

#include "fauxlet/core/files.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/input/files.hpp"

namespace fauxlet::sim {

std::string fingerprint_of(const std::vector<Scenario>& scenarios, const SweepOptions& options) {
  Json parts = Json::list(
      {FAUXLET_VERSION, options.seeds, options.style.chaos, options.style.every_fault, options.style.strict});
  std::set<std::string> files;
  const auto add_file = [&](const std::string& path) {
    constexpr std::size_t kLargestMebibytes = 1024;
    if (files.insert(path).second)
      parts.push(std::to_string(stable_hash(read_file(path, kLargestMebibytes).value_or(""))));
  };
  for (const Scenario& scenario : scenarios) {
    Json source = scenario.source.json();
    for (const auto& [image, program] : scenario.source.json()["programs"].members()) {
      if (program.has("exec")) source.set_at({"programs", image, "exec"}, base_name(program["exec"].str()));
    }
    parts.push(Json::list({scenario.name, options.first_seed.value_or(scenario.seed), std::move(source)}));
    for (const std::string& input : scenario.inputs) add_file(input);
    for (const auto& program : scenario.cluster.outside_programs) {
      for (const auto& [name, path] : program.executables) add_file(path);
    }
  }
  return fmt::format("{:016x}", stable_hash(parts.dump()));
}

}  // namespace fauxlet::sim
