#pragma once

#include <optional>
#include <string>

#include "fauxlet/kube/claim.hpp"
#include "sim/check/driver.hpp"

namespace fauxlet::sim::check {

/// A claim that calls can name.
class Claim : public kube::ResourceClaim {
 public:
  explicit Claim(kube::Object object) : kube::ResourceClaim(std::move(object)) {}

  operator plugin::ClaimRef() const { return {ns(), name(), uid()}; }
};

/// Makes claims on the driver's devices, each with a pod of the same name.
class Claims {
 public:
  static constexpr const char* kNamespace = "check-driver";
  /// Has one device, "other", that any node can use, and no kubelet plugin.
  static constexpr const char* kOtherDriver = "other.check.fauxlet.dev";

  Claims(CheckContext& context, const Driver& driver) : context_(context), driver_(driver) {}

  /// The fields of a request or subrequest for one device, or for a small share of one.
  Json one_device();
  Json one_device_of_other_driver();
  static Json request(std::string_view name, Json exactly);
  /// A request "main" whose `firstAvailable` is `one_device` alone, as "preferred".
  Json with_one_subrequest();
  /// An entry of a claim's `spec.devices.config`.
  static Json config(std::string_view driver, Json parameters);
  /// Parameters that no driver knows.
  static Json strange_parameters();
  /// A claim's `spec.devices` with one request, "main", for `one_device`.
  Json plain();

  /// Without a pod, and so not allocated.
  Claim create(const std::string& name, const Json& devices);
  /// Allocated and reserved by the scheduler for a pod on the driver's node. The pod waits for a volume that never
  /// comes, so that the kubelet leaves every call to the check. None if the node has no such devices free.
  std::optional<Claim> try_hold(const std::string& name, const Json& devices);
  /// Skips the check if the node has no such devices free.
  Claim hold(const std::string& name, const Json& devices);
  Claim hold(const std::string& name) { return hold(name, plain()); }
  /// Holds a claim on the device that another has just been released from.
  Claim hold_successor(const Claim& released, const Json& devices);
  Claim hold_successor(const Claim& released) { return hold_successor(released, plain()); }
  /// Force-deletes the pod, deletes the claim, and waits until both are gone.
  void release(const Claim& claim);

  /// A pod with a plain claim, which the node's kubelet prepares and starts.
  kube::Pod launch(const std::string& name, const std::string& node);
  /// The same without a claim.
  kube::Pod launch_bystander(const std::string& name, const std::string& node);

 private:
  void furnish();
  Json pod_for(const std::string& name, const std::string& node) const;

  CheckContext& context_;
  const Driver& driver_;
  /// Empty until the namespace is furnished.
  std::string device_class_;
  int held_ = 0;
};

}  // namespace fauxlet::sim::check
