#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fakes/kubelet/context.hpp"
#include "fakes/kubelet/kubelet.hpp"
#include "fakes/kubelet/node/fit.hpp"
#include "fakes/kubelet/pods/pod_worker.hpp"
#include "fauxlet/admission/claim_reservation.hpp"
#include "fauxlet/core/waiting.hpp"
#include "fauxlet/kube/informer.hpp"

namespace fauxlet::fakes::kubelet {

/// The pods that are bound to the node: admits them one at a time, and gives each a worker.
class PodSet {
 public:
  PodSet(Context& context, Managers managers, ClaimAdmission claim_admission);

  /// Never ends.
  Task<> run();
  /// Never ends.
  Task<> follow_device_health(Signal& changed);

  /// Those that are admitted and have not stopped.
  std::vector<kube::Pod> residents() const;

 private:
  struct Entry {
    std::shared_ptr<PodWorker> worker;
    bool admitted = false;
  };

  void on_change(const kube::Pod& before, const kube::Pod& after);

  Task<std::optional<PodRejection>> admit(kube::Pod pod);
  Task<std::optional<PodRejection>> check_fit(kube::Pod pod);
  Task<> preempt(std::vector<kube::Pod> victims);
  bool holds_resources(const std::string& pod_uid) const;
  Room free_room() const;

  Context& context_;
  Managers managers_;
  std::optional<admission::ClaimReservation> reservations_;
  kube::Informer informer_;
  Subscription runtime_watch_;
  /// By UID, while the API has the pod.
  std::map<std::string, Entry> pods_;
  std::deque<std::shared_ptr<PodWorker>> line_;
  Signal arrival_;
};

}  // namespace fauxlet::fakes::kubelet
