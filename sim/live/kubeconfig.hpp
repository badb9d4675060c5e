#pragma once

#include <string>

#include "fauxlet/core/result.hpp"

namespace fauxlet::sim {

/// What a client needs to reach the API server.
struct Access {
  /// "https://127.0.0.1:41234".
  std::string server;
  /// The name to verify, if not the server's host.
  std::string server_name;
  /// PEM.
  std::string authority;
  std::string token;
};

/// Makes sure that a kubeconfig can be written here, and removes one that an earlier start has left. Fails, and touches
/// nothing, if the path holds anything else but an empty file.
Result<> clear_for_kubeconfig(const std::string& path);
/// Writes it in one step and with mode 0600, where `clear_for_kubeconfig` would succeed.
Result<> write_kubeconfig(const std::string& path, const Access& access);
/// Does nothing if the file is no longer the one for this access.
void remove_kubeconfig(const std::string& path, const Access& access);

}  // namespace fauxlet::sim
