#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/mutex.hpp"
#include "fauxlet/core/process.hpp"
#include "fauxlet/kube/claim.hpp"
#include "fauxlet/plugin/announcement.hpp"
#include "fauxlet/plugin/dra.hpp"

namespace fauxlet::plugin {

/// The part of a DRA driver that is its own. It gets one call at a time. Both calls are repeated after restarts and
/// lost replies, and an error fails only that claim.
class Driver {
 public:
  virtual ~Driver() = default;

  /// The claim is allocated, and is the one that the kubelet meant.
  virtual Task<Result<std::vector<Device>>> prepare(kube::ResourceClaim claim) = 0;
  /// The claim may be gone from the API server, or never have been prepared.
  virtual Task<Result<>> unprepare(ClaimRef claim) = 0;
};

struct DriverOptions {
  std::string name;
  /// Its `plugins` and `plugins_registry` must be mounted where the kubelet has them.
  std::string kubelet_root{kKubeletRoot};
  /// May be null.
  DraHealth* health = nullptr;

  /// ROOT/plugins/NAME/dra.sock.
  std::string service_socket() const;
  /// ROOT/plugins_registry/NAME-reg.sock.
  std::string registration_socket() const;
};

/// Puts a driver before the kubelet: serves DRA v1 and v1beta1, registers, and fetches the claims of each call. It
/// needs `get` on resourceclaims.
class DriverServer final : public DraPlugin {
 public:
  DriverServer(Process& process, DriverOptions options, Driver& driver);

  /// Ends when the kubelet has accepted the driver; fails after 30 s with the kubelet's reason.
  Task<Result<>> start();
  /// Removes the sockets, so that the kubelet knows at once that the driver has gone.
  void stop();

  /// A claim that is missing, replaced or not allocated fails the whole call.
  Task<RpcResult<PrepareReply>> node_prepare_resources(std::vector<ClaimRef> claims) override;
  Task<RpcResult<UnprepareReply>> node_unprepare_resources(std::vector<ClaimRef> claims) override;

 private:
  Result<> listen();
  Task<RpcResult<PrepareReply>> fetch_and_prepare(std::vector<ClaimRef> claims);

  Process& process_;
  DriverOptions options_;
  Driver& driver_;
  Announcement announcement_;
  Mutex turn_;
  Subscription service_;
  Subscription registration_;
};

/// The devices of a claim that are this driver's.
std::vector<kube::AllocatedDevice> devices_of(const kube::ResourceClaim& claim, std::string_view driver);

/// What to tell the kubelet of an allocated device, so that the containers which name its request get these IDs.
Device prepared_device(const kube::AllocatedDevice& device, std::vector<std::string> cdi_ids);

struct OpaqueConfig {
  /// Otherwise it comes from the DeviceClass.
  bool from_claim = false;
  Json parameters;
};

/// The opaque configs for a device's driver that apply to its request, the class's first. One that names no request
/// applies to all, and one that names a request applies to its subrequests.
std::vector<OpaqueConfig> configs_for(const kube::ResourceClaim& claim, const kube::AllocatedDevice& device);

}  // namespace fauxlet::plugin
