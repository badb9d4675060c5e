#include "fauxlet/plugin/announcement.hpp"

#include <fmt/format.h>

#include <utility>

namespace fauxlet::plugin {

Announcement::Announcement(Executor& executor, PluginInfo info)
    : executor_(executor), info_(std::move(info)), accepted_(executor) {}

Task<Result<>> Announcement::accepted_within(Duration limit) {
  const bool accepted = co_await accepted_.wait_for(limit, Wait::Deadline);
  if (accepted) co_return Result<>();
  const std::string reason = refusal_.empty() ? "it never answered; is its plugins_registry directory mounted?"
                                              : "its last reason: " + refusal_;
  co_return Error{
      fmt::format("the kubelet did not register {} within {}; {}", info_.name, format_duration(limit), reason)};
}

Task<RpcResult<PluginInfo>> Announcement::get_info() { co_return info_; }

Task<RpcResult<>> Announcement::notify_registration_status(RegistrationStatus status) {
  if (status.registered) {
    accepted_.open();
  } else if (status.error != refusal_) {
    refusal_ = std::move(status.error);
    executor_.log("the kubelet refused the registration: " + refusal_);
  }
  co_return RpcResult<>();
}

}  // namespace fauxlet::plugin
