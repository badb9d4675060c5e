#pragma once

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

/// Records `NotModelled` for each object that Kubernetes has a controller for and fauxlet has not.
void report_missing_controllers(Context& context);

}  // namespace fauxlet::fakes::controllers
