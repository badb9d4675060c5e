#pragma once

#include <string>

#include "fauxlet/kube/events.hpp"
#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/quantity.hpp"
#include "fauxlet/kube/work_queue.hpp"
#include "fauxlet/plugin/csi.hpp"

namespace fauxlet::plugin {

/// Where a provisioner's volumes come from. Both of its actions must be idempotent.
class VolumeSupply {
 public:
  virtual ~VolumeSupply() = default;
  /// Whether a claim or a volume is this provisioner's concern, of those that are its driver's.
  virtual bool concerns(const kube::Object& claim_or_volume) const = 0;
  /// Gives the labels of the nodes that reach the volume, or none for all. `ResourceExhausted` has the scheduler choose
  /// another node.
  virtual Task<RpcResult<CsiMap>> create(std::string name, kube::Object claim, kube::Object storage_class) = 0;
  virtual Task<RpcResult<>> destroy(kube::Object volume) = 0;
};

/// Makes a PersistentVolume for each claim that asks for its CSI driver, and deletes those that are released. A
/// volume's handle is its name, and its attributes are its class's parameters.
class Provisioner {
 public:
  Provisioner(Executor& executor, kube::Client& api, kube::Informers& informers, std::string driver,
              VolumeSupply& supply);

  /// For when the informers have synced.
  void start() { queue_.start(); }

 private:
  Task<kube::Outcome> provision(kube::Object claim);
  Task<kube::Outcome> reclaim(kube::Object volume);

  kube::Client& api_;
  std::string driver_;
  VolumeSupply& supply_;
  kube::Informer& claims_;
  kube::Informer& volumes_;
  kube::Informer& classes_;
  kube::EventRecorder events_;
  kube::WorkQueue queue_;
};

/// The value that a volume's node affinity demands of this label, or empty.
std::string topology_value_of(const kube::Object& volume, std::string_view label);

/// The CSIStorageCapacity that tells the scheduler how large a volume of a class one node can still get. It goes
/// with its class.
kube::Object storage_capacity(const std::string& ns, const kube::Object& storage_class, const std::string& label,
                              const std::string& node, const kube::Quantity& free);

}  // namespace fauxlet::plugin
