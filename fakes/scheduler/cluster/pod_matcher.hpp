#pragma once

#include <map>
#include <string>

#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/pod.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::scheduler {

using NamespaceLabels = std::map<std::string, Json, std::less<>>;

/// The pods that an affinity term or a spread constraint is about.
class PodMatcher {
 public:
  /// `term` has `labelSelector`, and may have `matchLabelKeys`, `mismatchLabelKeys`, `namespaces` and
  /// `namespaceSelector`. `owner` is the pod that it is written in.
  PodMatcher(const Json& term, const kube::Pod& owner);

  bool matches(const kube::Pod& pod, const NamespaceLabels& namespaces) const;
  const kube::LabelSelector& selector() const { return selector_; }
  /// Matchers with one ID match the same pods.
  const std::string& id() const { return id_; }

 private:
  kube::LabelSelector selector_;
  kube::LabelSelector namespace_selector_;
  Json namespaces_;
  std::string id_;
};

}  // namespace fauxlet::fakes::scheduler
