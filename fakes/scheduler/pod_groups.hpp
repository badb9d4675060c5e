#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "fakes/platform/features.hpp"
#include "fakes/scheduler/cluster/cluster.hpp"
#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/kube/client.hpp"
#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::scheduler {

/// The PodGroups and their pods. In a cluster that serves none, no pod has a group.
class PodGroups {
 public:
  PodGroups(const Features& features, Executor& executor, kube::Client& api, kube::Informers& informers,
            const Cluster& cluster);

  /// `wake` is given the UID of each pod of a group that has come or changed.
  void follow(std::function<void(const std::string&)> wake);

  /// None for a pod without a group, and while its group does not exist.
  kube::Object group_of(const kube::Pod& pod) const;
  bool awaits_group(const kube::Pod& pod) const;
  /// Those that are neither on a node nor on their way to one.
  std::vector<kube::Pod> unplaced_pods(const kube::Object& group) const;
  std::int64_t placed_count(const kube::Object& group) const;
  /// How many pods must find room together for the gang to be complete; 0 if they may come one by one.
  std::int64_t missing_from_gang(const kube::Object& group) const;

  /// Writes the group's condition: scheduled if `refusal` is empty. One that was scheduled stays so.
  void report(const kube::Object& group, const std::string& refusal);

 private:
  std::vector<kube::Object> pods_of(const kube::Object& group) const;
  Task<> write_condition(kube::Object group, Json condition);

  const Features& features_;
  Executor& executor_;
  kube::Client& api_;
  kube::Informers& informers_;
  const Cluster& cluster_;
  kube::Informer* groups_ = nullptr;
  /// The last refusal, by the group's UID.
  std::map<std::string, std::string> reported_;
};

}  // namespace fauxlet::fakes::scheduler
