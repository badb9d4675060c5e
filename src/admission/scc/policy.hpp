#pragma once

#include <string>
#include <vector>

#include "fauxlet/kube/pod.hpp"
#include "src/admission/scc/allotment.hpp"
#include "src/admission/scc/constraints.hpp"

namespace fauxlet::admission::scc {

/// One SCC as it applies in one namespace.
struct Policy {
  /// The namespace supplies what a strategy demands but leaves open. Fails for `MustRunAs` without a `uid`.
  static Result<Policy> of(const Constraints& scc, const Allotment& allotment);

  Constraints scc;
  /// Each is empty where any will do.
  std::vector<IdRange> users;
  std::vector<IdRange> fs_groups;
  std::vector<IdRange> supplemental_groups;
  Json se_linux;
};

/// The pod with the policy's values wherever it left one open.
kube::Pod with_defaults(kube::Pod pod, const Policy& policy);

/// In OpenShift's words and order: the pod, its volumes, its init containers, its containers.
std::vector<std::string> objections(const kube::Pod& pod, const Policy& policy);

/// A field of the container's security context, or else of the pod's.
const Json& effective(const kube::Pod& pod, const Json& container, std::string_view field);

}  // namespace fauxlet::admission::scc
