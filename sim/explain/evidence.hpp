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
};

/// A cluster at one moment, as far as it is known.
class Evidence {
 public:
  using Objects = std::map<kube::Key, kube::Object>;

  /// Takes objects of the served versions. Of two versions of an object the newer counts.
  void add(const kube::Resource& resource, kube::Object object);
  /// Says that the kind was collected, so that an object which is not here does not exist.
  void cover(const kube::Resource& resource) { covered_.insert(resource.kind); }
  void cover_all_kinds();
  void set_node_facts(std::unique_ptr<const NodeFacts> facts) { node_facts_ = std::move(facts); }

  bool covers(const kube::Resource& resource) const { return covered_.contains(resource.kind); }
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
  std::map<std::string, Objects, std::less<>> objects_;
  std::set<std::string, std::less<>> covered_;
  /// By the kind and key of their subject.
  std::map<std::pair<std::string, kube::Key>, std::set<kube::Key>> events_;
  std::unique_ptr<const NodeFacts> node_facts_ = std::make_unique<NodeFacts>();
  Time latest_;
};

/// The kinds that every explanation may need and that the evidence does not cover.
std::vector<const kube::Resource*> missing_kinds(const Evidence& evidence);
/// The kubectl command that collects these kinds.
std::string collect_command(const std::vector<const kube::Resource*>& kinds);

}  // namespace fauxlet::sim::explain
