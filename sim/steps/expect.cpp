#include <fmt/format.h>

#include "sim/run/runner.hpp"
#include "sim/steps/judge.hpp"
#include "sim/steps/verbs.hpp"

namespace fauxlet::sim {

Action read_expect(const Field& value, const Field& step, StepContext& context) {
  const Duration within = step["within"].given() ? step["within"].duration() : 3min;
  const Duration length = step["for"].given() ? step["for"].duration() : 0s;

  const Expectation& expectation = context.expectations.emplace_back(value, step["count"], context.kinds);
  return [expectation, within, length](Runner& runner) {
    Judge judge(runner, expectation);
    if (!judge.comes_to_hold(within, expectation.needs_rest() || length > 0s))
      judge.fail("within " + format_duration(within));
    const Time start = runner.now();
    if (judge.keeps_holding(length)) return;
    const auto held = std::chrono::round<std::chrono::milliseconds>(runner.now() - start);
    judge.fail(fmt::format("after {} of {}", format_duration(held), format_duration(length)));
  };
}

}  // namespace fauxlet::sim
