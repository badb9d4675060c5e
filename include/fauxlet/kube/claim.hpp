#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/kube/object.hpp"

namespace fauxlet::kube {

/// Keeps an allocated claim until it is released.
inline constexpr std::string_view kClaimFinalizer = "resource.kubernetes.io/delete-protection";
/// On a generated claim: its entry's name in the pod.
inline constexpr std::string_view kPodClaimNameAnnotation = "resource.kubernetes.io/pod-claim-name";
/// "true" on a claim that the scheduler made for a pod's extended resources.
inline constexpr std::string_view kExtendedResourceClaimAnnotation = "resource.kubernetes.io/extended-resource-claim";

struct DeviceId {
  std::string driver;
  std::string pool;
  std::string device;

  /// From anything with the members `driver`, `pool` and `device`.
  static DeviceId of(const Json& entry) { return {entry["driver"].str(), entry["pool"].str(), entry["device"].str()}; }
  std::string str() const { return driver + "/" + pool + "/" + device; }
  auto operator<=>(const DeviceId&) const = default;
};

/// One entry of a claim's `status.allocation.devices.results`.
class AllocatedDevice {
 public:
  explicit AllocatedDevice(Json result) : result_(std::move(result)) {}

  const Json& json() const { return result_; }
  DeviceId id() const { return DeviceId::of(result_); }
  const std::string& driver() const { return result_["driver"].str(); }
  const std::string& pool() const { return result_["pool"].str(); }
  const std::string& device() const { return result_["device"].str(); }
  /// "request" or "request/subrequest".
  const std::string& request() const { return result_["request"].str(); }
  std::string main_request() const { return request().substr(0, request().find('/')); }
  bool admin_access() const { return result_["adminAccess"].boolean(); }
  /// True for a share of a device that allows multiple allocations.
  bool is_share() const { return result_.has("shareID"); }
  const Json& consumed_capacity() const { return result_["consumedCapacity"]; }

 private:
  Json result_;
};

class ResourceClaim : public Object {
 public:
  ResourceClaim() = default;
  ResourceClaim(Object object) : Object(std::move(object)) {}

  std::span<const Json> requests() const { return spec()["devices"]["requests"].items(); }
  const Json& allocation() const { return status()["allocation"]; }
  bool allocated() const { return !allocation().is_null(); }
  std::vector<AllocatedDevice> devices() const;

  /// The entries of `status.reservedFor`.
  std::span<const Json> consumers() const { return status()["reservedFor"].items(); }
  /// Only the UID counts.
  bool reserved_for(std::string_view uid) const { return !status()["reservedFor"].item_with("uid", uid).is_null(); }
  void reserve_for(const Object& pod);
};

class ResourceSlice : public Object {
 public:
  ResourceSlice() = default;
  ResourceSlice(Object object) : Object(std::move(object)) {}

  const std::string& driver() const { return spec()["driver"].str(); }
  const std::string& pool() const { return spec()["pool"]["name"].str(); }
  std::int64_t pool_generation() const { return spec()["pool"]["generation"].integer(); }
  std::int64_t pool_slice_count() const { return spec()["pool"]["resourceSliceCount"].integer(); }
  const std::string& node_name() const { return spec()["nodeName"].str(); }
  std::span<const Json> devices() const { return spec()["devices"].items(); }
};

}  // namespace fauxlet::kube
