#pragma once

#include <map>
#include <string>

#include "fakes/controllers/common/controller.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

/// Fails and removes the pods that no kubelet will: those of a node that is gone, and terminating ones that have
/// no node or whose node is out of service.
class PodCollector : public Controller {
 public:
  explicit PodCollector(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  void consider(const kube::Pod& pod);
  void spare(const Object& pod);
  bool lost_its_node(const kube::Pod& pod) const;
  bool is_stranded(const kube::Pod& pod) const;

  kube::Informer& pods_;
  kube::Informer& nodes_;
  /// When each stranded pod is to go.
  std::map<Key, Time> due_;
};

}  // namespace fauxlet::fakes::controllers
