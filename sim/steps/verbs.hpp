#pragma once

#include <string>
#include <vector>

#include "sim/input/kinds.hpp"
#include "sim/run/scenario.hpp"

namespace fauxlet::sim {

/// What a step may refer to while it is read.
struct StepContext {
  /// Paths are relative to this.
  std::string folder;
  const ClusterSpec& cluster;
  const std::vector<System>& systems;
  /// Grows as steps define kinds.
  Kinds kinds{cluster.features};
  bool runs_programs = !cluster.programs.empty() || !cluster.outside_programs.empty();
  /// Set by a step that runs a command against the cluster.
  bool needs_serving = false;
  /// In the manifest files read so far.
  std::size_t manifest_values = 0;
  /// The files that steps have read.
  std::vector<std::string> inputs;
  /// The manifests, and the values of the steps that act on the cluster.
  std::vector<Json> given;
  /// Those of the steps, whose names are checked once all steps are known.
  std::vector<Expectation> expectations;
};

/// Throws InputError.
Step read_step(const Field& step, StepContext& context);

bool is_verb(std::string_view key);

/// What `stop` and `start` take.
std::vector<std::string> part_names(const ClusterSpec& cluster);
/// The names of the systems, their builtins and the outside programs, by which steps pick the containers that run them.
std::vector<std::string> program_names(const StepContext& context);
/// True for a container or a driver that a program may bring about, which shows only when it runs.
bool may_name_program(const std::string& name, const StepContext& context);

// One reader for each verb. Each gets the verb's value and the whole step, with its options.
Action read_apply(const Field& value, const Field& step, StepContext& context);
Action read_patch(const Field& value, const Field& step, StepContext& context);
Action read_delete(const Field& value, const Field& step, StepContext& context);
Action read_wait(const Field& value, const Field& step, StepContext& context);
Action read_exit(const Field& value, const Field& step, StepContext& context);
Action read_stop(const Field& value, const Field& step, StepContext& context);
Action read_start(const Field& value, const Field& step, StepContext& context);
Action read_restart(const Field& value, const Field& step, StepContext& context);
Action read_crash(const Field& value, const Field& step, StepContext& context);
Action read_fault(const Field& value, const Field& step, StepContext& context);
Action read_node_change(const Field& value, const Field& step, StepContext& context);
Action read_push(const Field& value, const Field& step, StepContext& context);
Action read_expect(const Field& value, const Field& step, StepContext& context);
Action read_install(const Field& value, const Field& step, StepContext& context);
Action read_run(const Field& value, const Field& step, StepContext& context);
Action read_helm(const Field& value, const Field& step, StepContext& context);

}  // namespace fauxlet::sim
