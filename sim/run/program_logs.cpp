#include "sim/run/program_logs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <set>
#include <tuple>

#include "fakes/runtime/last_words.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

using fakes::runtime::ContainerState;
using fakes::runtime::ContainerStatus;

constexpr std::size_t kProgramsShown = 4;
constexpr std::size_t kLinesOfFailedProgram = 15;
constexpr std::size_t kLinesOfOtherProgram = 5;

struct ProgramRun {
  Machine* machine;
  const fakes::runtime::PodState* pod;
  const ContainerStatus* status;

  bool failed() const { return status->state == ContainerState::Exited && status->exit_code != 0; }
};

std::string heading_of(const ProgramRun& run) {
  const ContainerStatus& status = *run.status;
  const std::string name =
      fmt::format("container {} of pod/{} on {}", status.name, run.pod->key.str(), run.machine->name());
  if (!status.message.empty()) return fmt::format("{} could not start: {}", name, status.message);
  if (status.state != ContainerState::Exited) return name + " is running";
  return fmt::format("{} exited with code {}", name, status.exit_code);
}

}  // namespace

std::vector<std::string> describe_outside_programs(Cluster& cluster) {
  std::vector<ProgramRun> runs;
  for (auto& [node, machine] : cluster.machines()) {
    for (const fakes::runtime::PodState* pod : machine.runtime().pods()) {
      for (const ContainerStatus& status : pod->containers) {
        if (status.outside) runs.push_back({&machine, pod, &status});
      }
    }
  }
  std::ranges::sort(runs, std::greater<>(),
                    [](const ProgramRun& run) { return std::tuple(run.failed(), run.status->created); });

  std::vector<std::string> lines;
  // The pods of a DaemonSet mostly fail alike.
  std::set<std::tuple<std::string, std::string, bool>> shown;
  for (const ProgramRun& run : runs) {
    const auto words = fakes::runtime::last_words(run.machine->runtime().log(run.status->id),
                                                  run.failed() ? kLinesOfFailedProgram : kLinesOfOtherProgram);
    if (words.empty() && !run.failed()) continue;
    if (!shown.emplace(run.status->image, run.status->name, run.failed()).second) continue;
    lines.push_back(heading_of(run) + (words.empty() ? "" : "; from its log:"));
    for (const std::string& line : words) lines.push_back("  " + line);
    if (shown.size() == kProgramsShown) break;
  }
  return lines;
}

}  // namespace fauxlet::sim
