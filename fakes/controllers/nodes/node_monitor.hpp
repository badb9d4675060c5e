#pragma once

#include <map>
#include <optional>
#include <string>

#include "fakes/controllers/common/controller.hpp"
#include "fauxlet/kube/node.hpp"

namespace fauxlet::fakes::controllers {

/// Notices a node that has fallen silent, marks it and its pods, and keeps every node's NoSchedule taints in line
/// with its conditions.
class NodeMonitor : public Controller {
 public:
  explicit NodeMonitor(Context& context);

 private:
  void on_node(const kube::Node& before, const kube::Node& after);
  void hear(const std::string& node);
  std::optional<Duration> time_left(const kube::Node& node) const;

  Task<Outcome> reconcile(Key key) override;
  Task<ApiResult<>> mark_unready(Object pod);

  kube::Informer& nodes_;
  kube::Informer& leases_;
  kube::Informer& pods_;
  std::map<std::string, Time, std::less<>> last_heard_;
};

}  // namespace fauxlet::fakes::controllers
