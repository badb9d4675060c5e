#pragma once

#include "fakes/runtime/container.hpp"
#include "fauxlet/plugin/nri.hpp"

namespace fauxlet::fakes::runtime {

/// What containerd tells its NRI plugins, with the labels and cgroups that a kubelet asks for under systemd.
plugin::NriPod describe_pod(const std::string& sandbox_id, const Sandbox& sandbox);
/// As far as it is known before the container has a status.
plugin::NriContainer describe_container(const Container& container, const Sandbox& sandbox, const host::NodeSpec& node);

/// Gives a container that is being created what the plugins changed between `before` and `after`.
Result<> apply_adjustments(Container& container, const plugin::NriContainer& before, const plugin::NriContainer& after,
                           SpecCache& specs, const Files& node);

}  // namespace fauxlet::fakes::runtime
