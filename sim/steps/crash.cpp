#include <algorithm>

#include "sim/run/runner.hpp"
#include "sim/steps/verbs.hpp"

namespace fauxlet::sim {

Action read_crash(const Field& value, const Field& /*step*/, StepContext& context) {
  std::vector<std::string> known = part_names(context.cluster);
  const std::vector<std::string> programs = program_names(context);
  known.insert(known.end(), programs.begin(), programs.end());
  if (std::ranges::find(known, value.text()) == known.end() && !may_name_program(value.text(), context))
    value.fail(unknown_message("component", value.text(), known));

  const Finding unused{.kind = &fakes::kFaultNeverStruck,
                       .message = "nothing ran as " + value.text() + ", so its crash tested nothing",
                       .stable_part = value.text()};
  return [name = ComponentId(value.text()), unused, place = value.place()](Runner& runner) {
    const std::shared_ptr<bool> struck = runner.findings().require(unused, place);
    if (runner.cluster().crash(name)) *struck = true;
    runner.finish(Wait::Work);
  };
}

}  // namespace fauxlet::sim
