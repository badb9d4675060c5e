#pragma once

#include "src/controllers/module/api.hpp"

namespace fauxlet::controllers::module {

/// The DaemonSet for the Module's present version. Its name follows from the Module's UID, the role and the
/// version, so the API server refuses a twin. A `health_port` of 0 means no probe.
kube::Object plugin_daemon_set(const Module& module, const Role& role, int health_port);

}  // namespace fauxlet::controllers::module
