#pragma once

#include <set>
#include <string>
#include <vector>

#include "fauxlet/kube/claim.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim::check {

/// The paths of all on a node but what the kernel, the kubelet's pods and loggers write.
std::set<std::string> traces_on(const fakes::host::Disk& disk);

/// What a cluster shows of a driver at this moment.
class Installation {
 public:
  Installation(Cluster& cluster, std::string driver) : cluster_(cluster), driver_(std::move(driver)) {}

  /// The pods that mount the kubelet's plugin registry; if some of them name the driver, only those.
  std::vector<kube::Pod> pods() const;
  std::vector<kube::Pod> pods_on(const std::string& node) const;
  /// The IDs of those pods' running containers that have a program.
  std::set<std::string> containers_on(const std::string& node) const;
  /// Whether one of those pods mounts the folder of NRI's socket, or the socket itself.
  bool mounts_nri(const std::string& node) const;
  /// Null unless the driver is a scripted one.
  Part* script_on(const std::string& node) const;
  /// The nodes where it runs as it does on this one.
  std::set<std::string> nodes_like(const std::string& node) const;

  std::vector<kube::ResourceSlice> slices() const;
  std::vector<kube::ResourceSlice> slices_of(const std::string& node) const;
  /// Of the node's own slices, and of those that name no node.
  std::vector<Json> devices_for(const std::string& node) const;

  /// The images of its pods, if they all run and no program stands behind any.
  std::set<std::string> inert_images() const;
  /// The last lines that it printed on the node, or on any if that is empty.
  std::vector<std::string> last_words(const std::string& node) const;

 private:
  const fakes::runtime::PodState* state_of(const kube::Pod& pod) const;

  Cluster& cluster_;
  std::string driver_;
};

}  // namespace fauxlet::sim::check
