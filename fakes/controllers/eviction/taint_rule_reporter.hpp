#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "fakes/controllers/common/controller.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

/// Keeps a DeviceTaintRule's `EvictionInProgress` condition, which it has from Kubernetes 1.35 on. Its keys name rules.
class TaintRuleReporter : public Controller {
 public:
  TaintRuleReporter(Context& context, const kube::Resource& rules);

 private:
  /// What a rule selects, and the pods that it would evict as NoExecute.
  struct Reach {
    std::size_t published = 0;
    std::size_t allocated = 0;
    std::set<Key> pods;
  };
  struct Tally {
    std::set<Key> pending;
    std::size_t evicted = 0;
  };

  Task<Outcome> reconcile(Key key) override;
  Reach reach_of(const Object& rule) const;
  Json condition_of(const Object& rule);

  kube::Informer& rules_;
  kube::Informer& pods_;
  kube::Informer& claims_;
  kube::Informer& slices_;
  /// By the rule's UID.
  std::map<std::string, Tally> tallies_;
};

}  // namespace fauxlet::fakes::controllers
