#pragma once

#include "src/controllers/module/modules/module_plan.hpp"

namespace fauxlet::controllers::module {

// The parts of a Module's plan. For a Module that is not live, each removes what it has made.

/// The ModuleImagesConfig and its pull pods.
void plan_images(const ModuleFacts& facts, Plan& plan, Problems& problems);

/// Writes no DRA DaemonSet before the Module's status holds `health_port`.
void plan_daemon_sets(const ModuleFacts& facts, int health_port, Plan& plan);

void plan_device_classes(const ModuleFacts& facts, Plan& plan, Problems& problems);
bool is_class_of(const kube::Object& device_class, const kube::Key& module);

/// Only for a live Module.
void plan_status(const ModuleFacts& facts, int health_port, const Problems& problems, Plan& plan);

}  // namespace fauxlet::controllers::module
