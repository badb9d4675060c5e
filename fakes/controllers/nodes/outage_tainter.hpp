#pragma once

#include <cstddef>

#include "fakes/controllers/common/controller.hpp"
#include "fakes/controllers/nodes/node_taints.hpp"

namespace fauxlet::fakes::controllers {

/// Sets and lifts the NoExecute taints of unready nodes. That depends on the whole cluster, so it has one key.
class OutageTainter : public Controller {
 public:
  explicit OutageTainter(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;

  kube::Informer& nodes_;
  std::size_t nodes_in_outage_ = 0;
  ZoneClocks clocks_;
  Timer next_look_;
};

}  // namespace fauxlet::fakes::controllers
