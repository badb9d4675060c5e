#pragma once

#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"

namespace fauxlet::cmd {

/// Where the Deployment mounts the webhook's certificate.
inline constexpr std::string_view kCertificateDirectory = "/etc/webhook-certificate";

struct DeploymentOptions {
  /// "module" or "lvm".
  std::string system;
  /// Its entry point is fauxlet-operator, which is also linked as /manager and /vgmanager.
  std::string image;
  /// Otherwise the webhook's certificate is made here, and written into a Secret.
  bool cert_manager = false;
};

/// The manifests that a simulation installs, with what a real cluster needs besides: the image, leader election and a
/// certificate. YAML documents, in the order to apply them.
Result<std::string> deployment_manifests(const DeploymentOptions& options);

}  // namespace fauxlet::cmd
