#pragma once

#include <memory>

#include "fauxlet/system.hpp"

namespace fauxlet::admission::scc {

/// Admits each pod under the first of OpenShift's SecurityContextConstraints that it may use and satisfies. It also
/// gives every namespace the IDs and the SELinux level that those draw on. It must outlive the executor's last turn.
std::unique_ptr<Plugin> make_plugin(Executor& executor, kube::Client& api);

/// The plugin with the CRD and the standard constraints, as "openshift-scc".
System system();

}  // namespace fauxlet::admission::scc
