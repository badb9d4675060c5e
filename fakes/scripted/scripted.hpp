#pragma once

#include <string>
#include <vector>

#include "fauxlet/core/json.hpp"
#include "fauxlet/core/process.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/plugin/dra.hpp"

namespace fauxlet::fakes::scripted {

/// Texts may hold the placeholders {driver}, {pool}, {device}, {request} and {claim}.
struct DriverSpec {
  std::string name;
  /// A list of ResourceSlice devices; if null, nothing is published.
  Json devices;
  std::vector<std::string> cdi_devices{"{driver}/device={device}"};
  bool request_names = true;
  plugin::DraVersion api = plugin::DraVersion::V1;
  /// CDI `containerEdits`, written for each ID. If null, the edits change nothing that a scenario can see.
  Json edits;
  bool write_spec = true;
  /// If false, a claim that its checkpoint lists is answered without its spec being written, even after a reboot.
  bool rewrite_spec = true;
  /// See `HealthFolder`. If empty, the driver has no health service.
  std::string health_folder;
  /// It refuses a device that is still prepared for another claim.
  bool exclusive = false;
  /// It puts its slice back when that is deleted.
  bool republish = false;
  /// See `serve_nri`.
  bool nri = false;
  std::string nri_error;
};

struct DevicePluginSpec {
  std::string resource;
  int devices = 0;
  /// See `HealthFolder`.
  std::string health_folder;
};

/// The ResourceSlice devices dev-0, dev-1, ...
Json numbered_devices(int count);

/// The slice NODE-DRIVER that a driver with devices publishes.
kube::Object driver_slice(const DriverSpec& spec, const std::string& node);

// Both are for `Host::run`, as a privileged user; they take their node from the host name.

/// Publishes its slice when it starts. At its first start since the node booted it does so again once a kubelet has
/// accepted it, since a starting kubelet wipes slices.
Program driver_program(DriverSpec spec);
Program device_plugin_program(DevicePluginSpec spec);

}  // namespace fauxlet::fakes::scripted
