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

  return
      [name = fakes::ComponentId(value.text()), open = std::ranges::count(known, value.text()) == 0](Runner& runner) {
        // A name that could not be checked beforehand may be a typing error.
        if (!runner.cluster().crash(name) && open) fail_step("nothing runs as " + name.str());
        runner.finish(Wait::Work);
      };
}

}  // namespace fauxlet::sim
