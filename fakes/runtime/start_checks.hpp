#pragma once

#include "fakes/runtime/state.hpp"
#include "fauxlet/core/files.hpp"
#include "fauxlet/core/result.hpp"

// What a real runtime needs of its node, whether or not a program stands behind the image.
namespace fauxlet::fakes::runtime {

/// At creation: the devices that device plugins have named.
Result<> check_host_devices(const ContainerConfig& config, const Files& node);
/// At the start: CDI's mounts and hooks.
Result<> check_cdi_edits(const ContainerConfig& config, const Files& node);

/// As runc words the failure of the hook at this index among those of its stage.
Error hook_failure(const Json& hook, std::size_t index, std::string_view why);
Error mount_failure(std::string_view source, std::string_view target, std::string_view why);

}  // namespace fauxlet::fakes::runtime
