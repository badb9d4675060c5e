#pragma once

namespace fauxlet::fakes {

/// Each of these came with Kubernetes 1.37.
constexpr bool asks_only_listed_health_services(int minor) { return minor >= 37; }
constexpr bool keeps_several_device_plugin_endpoints(int minor) { return minor >= 37; }
constexpr bool counts_full_devices_for_all(int minor) { return minor >= 37; }
constexpr bool omits_config_list_of_all_requests(int minor) { return minor >= 37; }

}  // namespace fauxlet::fakes
