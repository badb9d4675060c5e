#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/subscription.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/plugin/rpc.hpp"
#include "fauxlet/plugin/stream_sink.hpp"

namespace fauxlet::plugin {

/// The versions have the same messages, and differ in the service's name.
enum class DraVersion : std::uint8_t { V1, V1Beta1 };

/// As `PluginInfo::supported_versions` lists it.
constexpr std::string_view service_name(DraVersion version) {
  return version == DraVersion::V1 ? "v1.DRAPlugin" : "v1beta1.DRAPlugin";
}

struct ClaimRef {
  std::string ns;
  std::string name;
  std::string uid;

  bool operator==(const ClaimRef&) const = default;
};

struct Device {
  /// Empty if the device belongs to every request of its claim.
  std::vector<std::string> request_names;
  std::string pool_name;
  std::string device_name;
  std::vector<std::string> cdi_device_ids;
  /// Empty unless several claims share the device.
  std::string share_id;

  bool operator==(const Device&) const = default;
};

struct PreparedClaim {
  std::vector<Device> devices;
  /// Empty on success.
  std::string error;

  bool operator==(const PreparedClaim&) const = default;
};

/// By claim UID.
using PrepareReply = std::map<std::string, PreparedClaim>;
/// From claim UID to its error, which is empty on success.
using UnprepareReply = std::map<std::string, std::string>;

/// The service `DRAPlugin`.
class DraPlugin {
 public:
  virtual ~DraPlugin() = default;

  virtual Task<RpcResult<PrepareReply>> node_prepare_resources(std::vector<ClaimRef> claims) = 0;
  virtual Task<RpcResult<UnprepareReply>> node_unprepare_resources(std::vector<ClaimRef> claims) = 0;
};

inline constexpr std::string_view kDraHealthService = "v1alpha1.DRAResourceHealth";
/// It has the same messages. A kubelet knows it from Kubernetes 1.37 on.
inline constexpr std::string_view kDraHealthServiceV1 = "v1.DRAResourceHealth";

struct DeviceHealth {
  std::string pool_name;
  std::string device_name;
  bool healthy = true;
  Time updated;
  /// How long the report counts.
  Duration timeout{};
  /// The driver cannot tell; `healthy` is then false.
  bool unknown = false;
  std::string message;

  bool operator==(const DeviceHealth&) const = default;
};

/// The service `DRAResourceHealth`.
class DraHealth {
 public:
  using Sink = StreamSink<DeviceHealth>;

  virtual ~DraHealth() = default;

  /// Sends the health of all devices, again and again, until the subscription is dropped. A kubelet opens a
  /// stream again 5 s after its end, unless it ended as unimplemented.
  virtual Subscription node_watch_resources(Sink send) = 0;
};

}  // namespace fauxlet::plugin
