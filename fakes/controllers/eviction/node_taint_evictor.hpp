#pragma once

#include "fakes/controllers/eviction/evictor.hpp"

namespace fauxlet::fakes::controllers {

/// Evicts for the NoExecute taints of nodes.
class NodeTaintEvictor : public Evictor {
 public:
  explicit NodeTaintEvictor(Context& context);

 private:
  std::optional<Time> eviction_time(const kube::Pod& pod, Time noticed) override;

  kube::Informer& nodes_;
};

}  // namespace fauxlet::fakes::controllers
