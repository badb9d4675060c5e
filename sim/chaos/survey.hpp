#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sim/chaos/phases.hpp"
#include "sim/trace/trace.hpp"

namespace fauxlet::sim {

/// What a fault-free run did, so that faults can be aimed where they will strike. Components, resources and objects
/// have the names by which a fault picks them, and `phase` is an index into `phases()`.
class Survey {
 public:
  struct Component {
    /// It runs in a container, so it is code under test.
    bool is_program = false;
    /// Kubernetes would not start it again, or its end would lose what the scenario has written by hand.
    bool must_not_crash = false;
    ComponentId::Kind kind = ComponentId::Kind::Single;
  };

  /// A get or a write, apart from those of Events and Leases.
  struct Request {
    std::size_t phase = 0;
    std::string component;
    kube::Verb verb = kube::Verb::Get;
    std::string resource;
    std::string subresource;
    /// The object's name in this run, and a pattern that fits it in every run.
    std::string name;
    std::string object;
    /// It names the version that it expects, so a real server could answer with a conflict.
    bool may_conflict = false;
    /// Both are none unless it changed the object.
    kube::Object before;
    kube::Object after;
  };

  struct Change {
    std::size_t phase = 0;
    kube::Object before;
    kube::Object after;
  };

  struct Call {
    std::size_t phase = 0;
    std::string driver;
    std::string node;
    std::string method;
    bool about_claims = false;
  };

  /// The components that run at the end of a step, each with its nodes.
  using Running = std::map<std::string, std::set<std::string>>;

  explicit Survey(const Scenario& scenario);

  void observe(const TraceEntry& entry);

  const std::vector<Phase>& phases() const { return phases_; }
  const std::map<std::string, Component>& components() const { return components_; }
  const std::vector<Request>& requests() const { return requests_; }
  const std::vector<Call>& calls() const { return calls_; }
  /// The nodes on which a container or a claim was made ready, by phase.
  const std::set<std::string>& busy_nodes(std::size_t phase) const { return busy_nodes_.at(phase); }
  const Running& programs_after(std::size_t step) const { return step < ended_.size() ? ended_[step] : running_; }

  std::set<std::string> resources_watched_by(const std::string& component) const;
  /// The changes that the component's watches told it of, in order.
  std::vector<Change> changes_seen(const std::string& component, const std::string& resource) const;
  /// All changes of the resource.
  const std::vector<Change>& changes_of(const std::string& resource) const;
  /// True if the component fills its cache of this resource with a list that accepts any version.
  bool lists_any_version(const std::string& component, const std::string& resource) const {
    return cached_lists_.contains({component, resource});
  }

  /// Kubernetes itself ends such pods at a reboot: they are never restarted, or are refused for want of a device.
  bool has_pods_that_a_reboot_ends() const { return fragile_pods_; }
  /// A kubelet wipes its node's slices, and nobody would put these back.
  bool has_slices_written_by_hand() const { return slices_by_hand_; }

 private:
  struct Watch {
    ComponentId watcher;
    std::string resource;
    std::string ns;
    kube::Selection selection;
    /// The indexes of the first change of its resource that it could see, and of the one after the last.
    std::size_t first = 0;
    std::size_t end = SIZE_MAX;
  };

  void note_step(std::size_t index);
  void note_start(const ComponentId& id, const std::string& program);
  void note_stop(const ComponentId& id);
  void note_request(const ComponentId& sender, const kube::Request& request);
  void note_watch(const ComponentId& watcher, const kube::Request& request);
  void note_write(const ComponentId& writer, const fakes::ObjectWritten& write);
  void note_call(const fakes::CallStarted& call);
  std::string name_of(const kube::Resource& resource) const;
  std::string pattern_for(const std::string& name) const;

  std::vector<Phase> phases_;
  /// None during the set-up.
  std::optional<std::size_t> phase_;
  std::map<std::string, Component> components_;
  std::map<ComponentId, std::string> names_;
  std::vector<Request> requests_;
  std::vector<Call> calls_;
  std::map<std::string, std::vector<Change>> changes_;
  /// By component.
  std::map<std::string, std::vector<Watch>> watches_;
  std::set<std::pair<std::string, std::string>> cached_lists_;
  std::vector<std::set<std::string>> busy_nodes_;
  Running running_;
  std::vector<Running> ended_;

  std::map<kube::Key, kube::Pod> pods_;
  /// From each generated name to its pattern.
  std::map<std::string, std::string, std::less<>> generated_;
  std::set<std::string> custom_resources_;
  /// By writer, until the trace tells of its request.
  std::map<ComponentId, fakes::ObjectWritten> last_writes_;
  bool fragile_pods_ = false;
  bool slices_by_hand_ = false;
};

}  // namespace fauxlet::sim
