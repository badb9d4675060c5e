#pragma once

#include "fakes/scheduler/cluster/storage.hpp"
#include "fakes/scheduler/queue.hpp"
#include "fakes/scheduler/volume_binder.hpp"
#include "fauxlet/kube/informer.hpp"

namespace fauxlet::fakes::scheduler {

/// Feeds the storage objects to the scheduler, and wakes the pods that they concern. It watches nothing until a pod
/// with a PersistentVolumeClaim wants a node.
class VolumeWatch {
 public:
  VolumeWatch(Executor& executor, kube::Informers& informers, Storage& storage, PodQueue& queue, VolumeBinder& binder)
      : executor_(executor), informers_(informers), storage_(storage), queue_(queue), binder_(binder) {}

  /// False if the pod needs objects that have not arrived yet; it is woken when they have.
  bool covers(const kube::Pod& pod);

 private:
  Task<> start();
  void on_change(const kube::Object& before, const kube::Object& after);
  void wake_users_of(const kube::Key& claim);
  void wake_all_users();

  Executor& executor_;
  kube::Informers& informers_;
  Storage& storage_;
  PodQueue& queue_;
  VolumeBinder& binder_;
  bool started_ = false;
  bool filled_ = false;
};

}  // namespace fauxlet::fakes::scheduler
