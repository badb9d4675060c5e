#pragma once

#include <string>
#include <string_view>

#include "fakes/controllers/common/revision_history.hpp"
#include "fauxlet/kube/node.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

/// The pod that a DaemonSet's present template stands for.
class DaemonPod {
 public:
  /// `hash` is that of the present revision.
  DaemonPod(const kube::Object& daemon_set, std::string hash);

  /// Whether the node is to get such a pod.
  bool belongs_on(const kube::Node& node) const;
  /// Whether one that is there may stay, which a NoSchedule taint does not forbid.
  bool may_stay_on(const kube::Node& node) const;
  bool is_current(const kube::Pod& pod) const;
  kube::Pod for_node(std::string_view node) const;

 private:
  bool selects(const kube::Node& node) const;

  kube::Pod pod_;
  std::string hash_;
  std::string generation_;
};

/// The node that a daemon pod is bound to or meant for; empty if it names none.
const std::string& target_node(const kube::Pod& pod);

}  // namespace fauxlet::fakes::controllers
