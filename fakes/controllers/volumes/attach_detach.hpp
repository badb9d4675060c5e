#pragma once

#include <map>
#include <string>
#include <vector>

#include "fakes/controllers/common/controller.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

inline bool is_csi_volume(const Object& volume) { return volume.spec().has("csi"); }

/// Keeps a VolumeAttachment for each node on which a pod needs a CSI volume, and tells that node once its driver has
/// attached the volume. Its keys name PersistentVolumes.
class AttachDetach : public Controller {
 public:
  explicit AttachDetach(Context& context);

 private:
  using PodsByNode = std::map<std::string, std::vector<kube::Pod>>;

  /// What is remembered of a volume on one node.
  struct Progress {
    bool wanted = false;
    /// When `wanted` last changed.
    Time since;
    /// The last Event that its pods were given.
    std::string told;
    /// Its VolumeAttachment may exist, although the cache does not show it.
    bool requested = false;
  };
  struct Tracked {
    /// As last seen, so that a volume that is gone can still be detached.
    Object volume;
    std::map<std::string, Progress> nodes;
  };

  Task<Outcome> reconcile(Key key) override;
  void wake_for_claim(const Key& claim);
  void on_node(const Object& before, const Object& after);
  PodsByNode consumers_of(const Object& volume) const;
  Task<ApiResult<>> attach(Tracked& tracked, std::string node, const PodsByNode& consumers);
  Task<ApiResult<>> detach(Tracked& tracked, std::string node);
  Task<ApiResult<>> report_attached(Object node, Object volume, bool attached);
  Object attachment_of(const Object& volume, const std::string& node) const;
  bool is_attached_elsewhere(const Tracked& tracked, const std::string& node) const;
  /// Queues the volume for when its state on the node will have lasted `limit`. True if it has already.
  bool has_lasted(const Tracked& tracked, const std::string& node, Duration limit);

  kube::Informer& attachments_;
  kube::Informer& claims_;
  kube::Informer& drivers_;
  kube::Informer& nodes_;
  kube::Informer& pods_;
  kube::Informer& volumes_;
  std::map<std::string, Tracked> tracked_;
  /// The earliest deadline that the present pass has found.
  std::optional<Duration> recheck_;
};

}  // namespace fauxlet::fakes::controllers
