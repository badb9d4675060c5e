#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "fakes/apiserver/kinds/checks/addresses.hpp"

namespace fauxlet::fakes::apiserver {

/// What the flags of kube-apiserver change, besides the gates and the API versions.
struct Settings {
  /// It must be of IPv4.
  IpRange service_range{{{10, 96, 0, 0}}, 16};
  std::int64_t first_node_port = 30'000;
  std::int64_t last_node_port = 32'767;
  /// Built-in admission plugins, by Kubernetes's names.
  std::set<std::string, std::less<>> disabled_plugins;
  /// The plugin OwnerReferencesPermissionEnforcement, which is off unless it is asked for.
  bool guards_owner_references = false;
  /// Also the audience of a token that asks for none.
  std::string token_issuer = "https://kubernetes.default.svc";
  /// True without a cluster around it: no controller makes service accounts, and a webhook's URL is always real.
  bool stands_alone = false;

  bool runs_plugin(std::string_view name) const { return !disabled_plugins.contains(name); }
};

}  // namespace fauxlet::fakes::apiserver
