#pragma once

#include <string>
#include <string_view>

// Names that Kubernetes derives by hashing, and on which its parts and CSI drivers agree.

namespace fauxlet::fakes {

std::string attachment_name(std::string_view driver, std::string_view handle, std::string_view node);
std::string inline_volume_handle(std::string_view pod_uid, std::string_view volume);
/// The kubelet's directory for a volume, which holds its staging path.
std::string csi_volume_directory(std::string_view driver, std::string_view handle);

inline constexpr std::string_view kCsiDirectory = "/var/lib/kubelet/plugins/kubernetes.io/csi";

}  // namespace fauxlet::fakes
