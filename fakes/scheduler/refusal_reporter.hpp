#pragma once

#include <map>
#include <string>

#include "fakes/scheduler/placement/decision.hpp"
#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/kube/client.hpp"
#include "fauxlet/kube/events.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::scheduler {

/// Tells users why a pod has no node, in an event and in its `PodScheduled` condition, and which node it is promised.
class RefusalReporter {
 public:
  RefusalReporter(Executor& executor, kube::Client& api, kube::EventRecorder& events)
      : executor_(executor), api_(api), events_(events) {}

  /// False if the condition could not be written. A pod that has been bound meanwhile is left alone.
  Task<bool> report(kube::Pod pod, Refusal refusal);
  void forget(const std::string& pod_uid) { written_.erase(pod_uid); }

 private:
  Executor& executor_;
  kube::Client& api_;
  kube::EventRecorder& events_;
  /// The last message and nominated node written for each pod, which its watched copy may not show yet.
  std::map<std::string, std::string> written_;
};

}  // namespace fauxlet::fakes::scheduler
