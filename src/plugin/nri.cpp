#include "fauxlet/plugin/nri.hpp"

#include <fmt/format.h>

#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet::plugin {

Task<RpcResult<ContainerUpdates>> NriPlugin::synchronize_with_pods(std::vector<NriPod> /*pods*/,
                                                                   std::vector<NriContainer> containers) {
  return synchronize(std::move(containers));
}

Task<RpcResult<>> NriPlugin::on_event(NriEvent /*event*/, NriContainer /*subject*/) { co_return RpcResult<>(); }

Result<> check_identity(const NriIdentity& identity) {
  if (identity.name.empty()) return Error{"invalid (empty) plugin name"};
  if (identity.index.size() == 2 && identity.index.find_first_not_of("0123456789") == std::string::npos) return {};
  return Error{fmt::format("invalid plugin index {}, must be 2 digits", quote(identity.index))};
}

}  // namespace fauxlet::plugin
