#pragma once

#include <set>
#include <string>
#include <vector>

#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/node.hpp"
#include "sim/explain/evidence.hpp"
#include "sim/explain/explanation.hpp"

namespace fauxlet::sim::importing {

/// The part of a cluster that one pod's situation rests on.
struct Excerpt {
  /// Throws InputError if the evidence shows no cause, and either lacks objects or shows the pod to be stuck.
  static Excerpt of(const explain::Evidence& evidence, const kube::Pod& pod);

  const kube::Pod& pod() const { return explanation.pod; }
  bool bound() const { return !pod().node_name().empty(); }
  /// The first cause with this code, or null.
  const explain::Cause* cause(explain::Code code) const;
  /// Whether this is a cause, or the suspect that the scenario is to try.
  bool assumes(explain::Code code) const;
  /// Whether the kubelet refused the pod for a device plugin's resource.
  bool rejected() const;
  /// Those that the scenario scripts.
  std::set<std::string> drivers() const;
  /// Whether the other pods of the nodes keep the pod off them.
  bool crowded() const;

  explain::Explanation explanation;
  /// The release that the scenario is to run on.
  int minor_version = 34;
  std::vector<explain::Cause> causes;
  /// Whether objects that the evidence lacks were made up.
  bool has_stand_ins = false;
  /// True if the scenario has to write statuses itself, since no scheduler would come to them.
  bool by_hand = false;

  /// The pod's, except those that a template or the scheduler will make again.
  std::vector<kube::ResourceClaim> claims;
  std::vector<kube::Object> templates;
  /// Entries of the pod that name their generated claim instead of its template.
  std::set<std::string> named_entries;
  std::vector<kube::Object> classes;
  std::vector<kube::ResourceSlice> slices;
  std::vector<kube::Object> taint_rules;
  std::vector<kube::Node> nodes;
  /// Other claims, and other pods, that are in the way.
  std::vector<kube::ResourceClaim> holders;
  std::vector<kube::Pod> neighbours;
};

}  // namespace fauxlet::sim::importing
