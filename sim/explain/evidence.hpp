#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/kube/object.hpp"
#include "sim/explain/node_facts.hpp"

namespace fauxlet::sim::explain {

/// The kinds that bear on an explanation.
std::span<const kube::Resource* const> relevant_kinds();

/// The node of a pod that a paste shows to have one, without naming it.
inline constexpr std::string_view kUnnamedNode = "<node>";
/// Marks an item of a container's `resources.claims` that the evidence does not show.
inline constexpr std::string_view kAssumed = "assumed";
/// Log lines are kept as Events with these reasons, unless a real Event says the same.
inline constexpr std::string_view kLoggedByNode = "LoggedByNode";
inline constexpr std::string_view kLoggedByPod = "LoggedByPod";

/// An Event of either API group.
struct Event {
  static Event of(const kube::Object& object);

  /// Of the object that it is about; may be empty.
  std::string uid;
  /// Empty unless it is about a container.
  std::string container;
  std::string reason;
  std::string message;
  /// When it last happened, in whole seconds; of two at one time, the one with the higher `version` came later.
  Time time;
  std::int64_t version = 0;
  bool warning = false;
  /// Empty unless a kubelet reported it and the evidence names its node.
  std::string node;
};

/// A cluster at one moment, as far as it is known.
class Evidence {
 public:
  using Objects = std::map<kube::Key, kube::Object>;

  /// Takes objects of the served versions. Of two versions of an object the newer counts.
  void add(const kube::Resource& resource, kube::Object object);
  /// Takes an object of which only a part is known. It says nothing of the others of its kind.
  void add_partial(const kube::Resource& resource, kube::Object object);
  /// Takes an Event that was pasted as text. It has no time, and counts as later than all that came before.
  void add_event(const kube::Resource& resource, const kube::Key& subject, Event event);
  /// Says that objects of this kind were cut short or unreadable, so that it is not covered, whatever else is said.
  void doubt(const kube::Resource& resource) { doubted_.insert(resource.kind); }
  /// Says that the kind was collected, so that an object which is not here does not exist.
  void cover(const kube::Resource& resource) { covered_.insert(resource.kind); }
  void cover_all_kinds();
  /// Takes every object to be whole, and every kind to be here in full.
  void assume_complete();
  void set_node_facts(std::shared_ptr<const NodeFacts> facts) { node_facts_ = std::move(facts); }

  bool covers(const kube::Resource& resource) const { return covered_.contains(resource.kind) && !doubts(resource); }
  bool doubts(const kube::Resource& resource) const { return doubted_.contains(resource.kind); }
  bool is_partial(const kube::Resource& resource, const kube::Key& key) const {
    return partial_.contains({resource.kind, key});
  }
  /// The objects of a kind that are here, or that an Event is about.
  std::set<kube::Key> mentioned(const kube::Resource& resource) const;
  const Objects& all(const kube::Resource& resource) const;
  /// None if it is not here.
  kube::Object find(const kube::Resource& resource, const kube::Key& key) const;
  /// Oldest first, and without those about an earlier pod of its name.
  std::vector<Event> events_about(const kube::Resource& resource, const kube::Object& object) const;
  const NodeFacts& node_facts() const { return *node_facts_; }
  /// The latest time that an object tells of. The evidence was collected no earlier.
  Time latest() const { return latest_; }
  /// The modelled release that is nearest to the newest kubelet's; 34 if there is none.
  int minor_version() const;

 private:
  using KindAndKey = std::pair<std::string, kube::Key>;

  std::map<std::string, Objects, std::less<>> objects_;
  std::set<std::string, std::less<>> covered_;
  std::set<std::string, std::less<>> doubted_;
  std::set<KindAndKey> partial_;
  // Both are by their subject.
  std::map<KindAndKey, std::set<kube::Key>> events_;
  std::map<KindAndKey, std::vector<Event>> pasted_events_;
  std::shared_ptr<const NodeFacts> node_facts_ = std::make_shared<NodeFacts>();
  Time latest_;
};

/// "containerd://2.1.4"; empty if the Node is not here.
std::string runtime_version_of(const Evidence& evidence, const std::string& node);
/// The kinds that every explanation may need and that the evidence does not cover.
std::vector<const kube::Resource*> missing_kinds(const Evidence& evidence);
/// The kubectl command that collects these kinds.
std::string collect_command(const std::vector<const kube::Resource*>& kinds);

}  // namespace fauxlet::sim::explain
