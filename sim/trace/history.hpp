#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "sim/trace/trace.hpp"

namespace fauxlet::sim {

/// What the trace has told of the nodes, which no API object shows.
class History {
 public:
  struct Call {
    fakes::CallStarted started;
    Duration time{};
    /// Empty while it runs, and if it succeeded.
    std::string error;
  };

  /// One of a pod's containers.
  struct Container {
    /// The latest creation, with its present cpuset.
    std::optional<fakes::ContainerCreated> created;
    /// Set if the runtime refused the latest attempt.
    std::optional<fakes::ContainerRefused> refused;
    bool running = false;
    bool ended = false;
    int exit_code = 0;
    /// Its node has lost power since it was created.
    bool lost_power = false;
    /// Known only after `keep_only_present`.
    bool pod_is_gone = false;
  };

  /// A claim on one node.
  struct Claim {
    kube::Key key;
    /// By UID, the pods for which the kubelet took it on since it was last unprepared.
    std::map<std::string, kube::Key> pods;
    /// By driver, as long as it is prepared there.
    std::map<std::string, std::vector<fakes::PreparedDevice>> prepared;
  };
  /// The node's name and the claim's UID.
  using ClaimOnNode = std::pair<std::string, std::string>;

  void add(const TraceEntry& entry);
  /// From now on only the latest calls are kept, and no container that has ended once its pod is gone.
  void keep_only_present() { forgetful_ = true; }

  const std::vector<Call>& calls() const { return calls_; }
  /// The place in `calls` of the call with this ID.
  std::size_t call_index(std::uint64_t id) const { return call_indexes_.at(id); }
  /// Null if the runtime was never asked for it.
  const Container* container(const std::string& pod_uid, const std::string& name) const;
  std::vector<fakes::ContainerRef> running_containers() const;
  const std::map<ClaimOnNode, Claim>& claims() const { return claims_; }
  /// Whether the node's kubelet has this driver, or device plugin's resource.
  bool registered(const std::string& node, const std::string& driver) const {
    return registered_.contains({node, driver});
  }
  /// Empty unless that CSI driver is registered.
  std::string socket_of(const std::string& node, const std::string& driver) const;
  /// Whether the node's kubelet gave its Node this label after it had registered that.
  bool kubelet_added_label(const std::string& node, const std::string& key) const {
    return added_labels_.contains({node, key});
  }

 private:
  void note_labels(const fakes::ObjectWritten& write);
  void note(const fakes::CallFinished& call);
  void note(const fakes::ClaimAccepted& use);
  void note(const fakes::ClaimPrepared& claim);
  void note(const fakes::ClaimUnprepared& claim);
  void note(const fakes::PluginRegistration& plugin);
  void note(const fakes::ContainerCreated& creation);
  void note(const fakes::ContainerRefused& refusal);
  void note(const fakes::ContainerStarted& start);
  void note(const fakes::ContainerExited& end);
  void note(const fakes::CpusetChanged& change);
  template <class Other>
  void note(const Other& /*happening*/) {}

  void forget_old_calls();
  void forget_pod(const std::string& uid);
  void note_power_loss(const std::string& node);
  void forget_plugins_on(const std::string& node);
  /// Null unless this is the container's latest creation.
  Container* latest(const fakes::ContainerRef& reference);

  std::vector<Call> calls_;
  std::map<std::uint64_t, std::size_t> call_indexes_;
  std::map<std::pair<std::string, std::string>, Container> containers_;
  std::map<ClaimOnNode, Claim> claims_;
  /// The sockets, by node and driver.
  std::map<std::pair<std::string, std::string>, std::string> registered_;
  std::set<std::pair<std::string, std::string>> added_labels_;
  bool forgetful_ = false;
};

}  // namespace fauxlet::sim
