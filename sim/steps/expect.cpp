#include <fmt/format.h>

#include "sim/run/stage.hpp"
#include "sim/steps/verbs.hpp"
#include "sim/views/judge.hpp"

namespace fauxlet::sim {

Action read_expect(const Field& value, const Field& step, StepContext& context) {
  const Duration within = step["within"].given() ? step["within"].duration() : 3min;
  const Duration length = step["for"].given() ? step["for"].duration() : 0s;

  return [expectation = Expectation(value, step["count"], context.kinds), within, length](Stage& stage) {
    Judge judge(stage, expectation);
    if (!judge.comes_to_hold(within, expectation.needs_rest() || length > 0s))
      judge.fail("within " + format_duration(within));
    const Time start = stage.now();
    if (judge.keeps_holding(length)) return;
    const auto held = std::chrono::round<std::chrono::milliseconds>(stage.now() - start);
    judge.fail(fmt::format("after {} of {}", format_duration(held), format_duration(length)));
  };
}

}  // namespace fauxlet::sim
