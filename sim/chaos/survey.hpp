#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/trace/trace.hpp"

namespace fauxlet::sim {

/// What a fault-free run did, so that faults can be aimed where they will strike.
class Survey {
 public:
  /// What happened from the start of one step to the start of the next.
  struct Activity {
    /// By the name under which a fault picks the component.
    std::map<std::string, int> requests;
    std::map<std::string, int> writes;
    /// By driver and method.
    std::map<std::pair<std::string, std::string>, int> calls;
    /// The plurals of what was written.
    std::set<std::string> changed;
    /// Each component with each plural that it created an object of.
    std::set<std::pair<std::string, std::string>> created_by;
    /// The plurals of the custom kinds that came into being, which no fault before the step can name.
    std::set<std::string> defined;
    /// The nodes on which a container or a claim was made ready.
    std::set<std::string> busy_nodes;
  };

  void observe(const TraceEntry& entry);

  /// One per step; the last includes the settling.
  const std::vector<Activity>& steps() const { return steps_; }
  /// From each component to the plurals that it watches.
  const std::map<std::string, std::set<std::string>>& watchers() const { return watchers_; }

  /// Kubernetes itself ends such pods at a reboot: they are never restarted, or are refused for want of a device.
  bool has_pods_that_a_reboot_ends() const { return fragile_pods_; }
  /// A kubelet wipes its node's slices, and nobody would put these back.
  bool has_slices_written_by_hand() const { return slices_by_hand_; }

 private:
  void note_request(const std::string& component, const kube::Request& request);
  void note_write(const TraceEntry& entry, const fakes::ObjectWritten& write);

  std::vector<Activity> steps_;
  std::map<std::string, std::set<std::string>> watchers_;
  /// From containers to the programs that they run.
  std::map<std::string, std::string, std::less<>> programs_;
  bool fragile_pods_ = false;
  bool slices_by_hand_ = false;
};

}  // namespace fauxlet::sim
