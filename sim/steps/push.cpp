#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "sim/run/runner.hpp"
#include "sim/steps/verbs.hpp"

namespace fauxlet::sim {

Action read_push(const Field& value, const Field& /*step*/, StepContext& context) {
  const std::string& image = value.text();
  const auto overlaps = [&](const std::string& absent) {
    return matches_wildcard(absent, image) || matches_wildcard(image, absent);
  };
  if (std::ranges::none_of(context.cluster.absent_images, overlaps))
    value.fail("the image " + image + " can be pulled already, since cluster.absentImages does not name it");
  return [image](Runner& runner) { runner.cluster().world().faults().registry().push(image); };
}

}  // namespace fauxlet::sim
