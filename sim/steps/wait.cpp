#include "sim/run/runner.hpp"
#include "sim/steps/judge.hpp"
#include "sim/steps/verbs.hpp"

namespace fauxlet::sim {

Action read_wait(const Field& value, const Field& step, StepContext& context) {
  if (step["until"].given()) {
    const Expectation& until = context.expectations.emplace_back(step["until"], step["count"], context.kinds);
    return [longest = value.duration(), until](Runner& runner) {
      Judge(runner, until).comes_to_hold(longest, until.needs_rest());
    };
  }
  if (step["count"].given()) step["count"].fail_at_key("count goes with until");
  if (value.json() == "settled") return &Runner::settle;
  return [length = value.duration()](Runner& runner) {
    runner.run_until(runner.now() + length);
    if (length >= 1s && !runner.cluster().world().loop().busy_with(Wait::Work)) runner.disruption().reset();
  };
}

}  // namespace fauxlet::sim
