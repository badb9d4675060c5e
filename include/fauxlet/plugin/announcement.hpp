#pragma once

#include <string>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/waiting.hpp"
#include "fauxlet/plugin/registration.hpp"

namespace fauxlet::plugin {

/// Answers the kubelet's questions on a registration socket, and tells the plugin what the kubelet decided.
class Announcement final : public Registration {
 public:
  Announcement(Executor& executor, PluginInfo info);

  /// Ends when a kubelet has first accepted the plugin.
  Task<> accepted() { return accepted_.wait(); }
  /// The same, or fails with the kubelet's last reason.
  Task<Result<>> accepted_within(Duration limit);

  Task<RpcResult<PluginInfo>> get_info() override;
  Task<RpcResult<>> notify_registration_status(RegistrationStatus status) override;

 private:
  Executor& executor_;
  PluginInfo info_;
  Latch accepted_;
  std::string refusal_;
};

}  // namespace fauxlet::plugin
