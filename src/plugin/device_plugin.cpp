#include "fauxlet/plugin/device_plugin.hpp"

namespace fauxlet::plugin {

Task<RpcResult<DevicePluginOptions>> DevicePlugin::get_options() { co_return DevicePluginOptions(); }

Task<RpcResult<std::vector<std::string>>> DevicePlugin::preferred_allocation(AllocationChoice /*choice*/) {
  co_return RpcError{RpcCode::Unimplemented, "method GetPreferredAllocation not implemented"};
}

Task<RpcResult<>> DevicePlugin::pre_start_container(std::vector<std::string> /*device_ids*/) {
  co_return RpcError{RpcCode::Unimplemented, "method PreStartContainer not implemented"};
}

}  // namespace fauxlet::plugin
