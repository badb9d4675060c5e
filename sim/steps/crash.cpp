#include <algorithm>

#include "sim/run/runner.hpp"
#include "sim/steps/verbs.hpp"

namespace fauxlet::sim {

Action read_crash(const Field& value, const Field& /*step*/, StepContext& context) {
  std::vector<std::string> known = part_names(context.cluster);
  const std::vector<std::string> programs = program_names(context);
  known.insert(known.end(), programs.begin(), programs.end());
  if (std::ranges::find(known, value.text()) == known.end())
    value.fail(unknown_message("component", value.text(), known));

  return [name = value.text()](Runner& runner) {
    runner.cluster().crash(name);
    runner.finish(Wait::Work);
  };
}

}  // namespace fauxlet::sim
