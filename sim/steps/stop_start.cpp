#include <algorithm>

#include "sim/run/runner.hpp"
#include "sim/steps/verbs.hpp"

namespace fauxlet::sim {
namespace {

Action switch_parts(const Field& value, const ClusterSpec& cluster, bool stop, bool start) {
  const std::vector<std::string> known = part_names(cluster);
  if (std::ranges::find(known, value.text()) == known.end())
    value.fail(unknown_message("component", value.text(), known));

  return [name = fakes::ComponentId(value.text()), stop, start](Runner& runner) {
    const std::vector<Part*> parts = runner.cluster().parts(name);
    runner.note_disruption();
    if (stop) std::ranges::for_each(parts, &Part::stop);
    if (!start) return;
    std::ranges::for_each(parts, &Part::start);
    if (std::ranges::none_of(parts, &Part::running)) fail_step(name.str() + " cannot start while its node is off");
  };
}

}  // namespace

Action read_stop(const Field& value, const Field& /*step*/, StepContext& context) {
  return switch_parts(value, context.cluster, true, false);
}

Action read_start(const Field& value, const Field& /*step*/, StepContext& context) {
  return switch_parts(value, context.cluster, false, true);
}

Action read_restart(const Field& value, const Field& /*step*/, StepContext& context) {
  return switch_parts(value, context.cluster, true, true);
}

}  // namespace fauxlet::sim
