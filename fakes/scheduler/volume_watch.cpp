#include "fakes/scheduler/volume_watch.hpp"

#include <utility>

#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::scheduler {
namespace {

constexpr std::string_view kWaitingUsers = "waiting-volume-claim";

std::vector<std::string> claims_of_waiting_pod(const kube::Object& pod) {
  return pod.spec().has("nodeName") ? std::vector<std::string>() : kube::volume_claim_index(pod);
}

/// What the volume controller writes to a claim's status makes no difference, unless the claim is lost.
bool matters_for_scheduling(const kube::Object& before, const kube::Object& after) {
  return before.spec() != after.spec() || before.annotations() != after.annotations() ||
         before.controller() != after.controller() || before.deleting() != after.deleting() ||
         (before.status()["phase"] == "Lost") != (after.status()["phase"] == "Lost");
}

}  // namespace

bool VolumeWatch::covers(const kube::Pod& pod) {
  if (filled_ || kube::volume_claims_of(pod).empty()) return true;
  if (!std::exchange(started_, true)) executor_.spawn(start());
  return false;
}

Task<> VolumeWatch::start() {
  informers_.of(kube::kPods).add_index(std::string(kWaitingUsers), claims_of_waiting_pod);
  for (const kube::Resource* resource :
       {&kube::kPersistentVolumes, &kube::kPersistentVolumeClaims, &kube::kStorageClasses, &kube::kCsiDrivers,
        &kube::kCsiNodes, &kube::kCsiStorageCapacities, &kube::kVolumeAttachments}) {
    informers_.of(*resource).on_change(std::bind_front(&VolumeWatch::on_change, this));
  }
  co_await informers_.synced();
  filled_ = true;
  wake_all_users();
}

void VolumeWatch::on_change(const kube::Object& before, const kube::Object& after) {
  storage_.update(before, after);
  if (!filled_) return;
  const kube::Object& object = after ? after : before;
  if (object.kind() == kube::kPersistentVolumeClaims.kind) {
    if (matters_for_scheduling(before, after)) wake_users_of(object.key());
  } else if (object.kind() == kube::kPersistentVolumes.kind) {
    if (before.spec().has("claimRef")) wake_users_of(kube::claim_key_of(before));
    if (after.spec().has("claimRef")) {
      wake_users_of(kube::claim_key_of(after));
    } else if (after) {
      queue_.wake({Obstacle::Volumes}, "");
    }
  } else if (object.kind() == kube::kStorageClasses.kind) {
    wake_all_users();
  } else if (object.kind() == kube::kVolumeAttachments.kind) {
    if (!after) queue_.wake({Obstacle::VolumesInUse}, "");
  } else {
    queue_.wake({Obstacle::Volumes, Obstacle::VolumesInUse}, "");
  }
}

void VolumeWatch::wake_users_of(const kube::Key& claim) {
  for (const kube::Object& pod : informers_.of(kube::kPods).indexed(kWaitingUsers, claim.str())) {
    queue_.wake_pod(pod.uid());
    binder_.recheck(pod.uid());
  }
}

void VolumeWatch::wake_all_users() {
  for (const auto& [key, pod] : informers_.of(kube::kPods).objects()) {
    if (!claims_of_waiting_pod(pod).empty()) queue_.wake_pod(pod.uid());
  }
}

}  // namespace fauxlet::fakes::scheduler
