#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fakes/host/file_view.hpp"
#include "fakes/host/host.hpp"
#include "fauxlet/core/subscription.hpp"

namespace fauxlet::fakes::host {

/// A running container counts as having open every device that it was given by name.
class OpenDevices final : public HostState {
 public:
  /// Until the subscription is dropped.
  Subscription hold(const std::vector<Mount>& mounts, std::vector<std::string> device_nodes) {
    for (const Mount& mount : mounts) {
      if (mount.host_path.starts_with("/dev/")) device_nodes.push_back(mount.host_path);
    }
    if (device_nodes.empty()) return {};
    auto holding = Subscription::open();
    std::erase_if(holds_, [](const Hold& old) { return !old.token.active(); });
    for (std::string& path : device_nodes) holds_.push_back({std::move(path), holding.token()});
    return holding;
  }

  bool is_open(std::string_view path) const {
    return std::ranges::any_of(holds_, [&](const Hold& each) { return each.token.active() && each.path == path; });
  }

 private:
  struct Hold {
    std::string path;
    Subscription::Token token;
  };

  std::vector<Hold> holds_;
};

}  // namespace fauxlet::fakes::host
