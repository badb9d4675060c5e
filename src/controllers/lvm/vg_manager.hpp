#pragma once

#include <map>
#include <string>
#include <vector>

#include "fauxlet/core/process.hpp"
#include "fauxlet/kube/node.hpp"
#include "fauxlet/kube/work_queue.hpp"
#include "src/controllers/lvm/keeper.hpp"
#include "src/controllers/lvm/lvm_tools.hpp"

namespace fauxlet::controllers::lvm {

/// Makes one node's volume groups of its blank disks, tells lvmd of them, and reports on them.
class VgManager {
 public:
  VgManager(Process& process, std::string node, std::string ns);

 private:
  Task<> start();
  Task<kube::Outcome> reconcile();
  /// The names of the LVMVolumeGroups that select the node.
  std::vector<std::string> groups_for(const kube::Node& node) const;
  /// Those that have been blank for long enough that nobody else is likely to be setting them up.
  Devices old_enough(const Devices& blank);
  /// Creates or extends one group, and returns its entry for the node's status.
  Task<Json> grow(std::string group, Devices present, Devices added);
  Task<kube::ApiResult<>> report(kube::Node node, Json entries);

  Process& process_;
  kube::Key key_;
  kube::WorkQueue queue_;
  kube::Informer node_;
  kube::Informer volume_groups_;
  Keeper status_;
  std::map<std::string, Time> blank_since_;
};

}  // namespace fauxlet::controllers::lvm
