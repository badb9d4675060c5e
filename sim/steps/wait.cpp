#include "sim/run/stage.hpp"
#include "sim/steps/verbs.hpp"

namespace fauxlet::sim {

Action read_wait(const Field& value, const Field& /*step*/, StepContext& /*context*/) {
  return [length = value.duration()](Stage& stage) { stage.run_until(stage.now() + length); };
}

}  // namespace fauxlet::sim
