#include "fakes/controllers/nodes/outage_tainter.hpp"

#include "fakes/controllers/common/writes.hpp"

namespace fauxlet::fakes::controllers {
namespace {

constexpr Duration kMonitorPeriod = 5s;

}  // namespace

OutageTainter::OutageTainter(Context& context)
    : Controller(context, "node-controller", 1), nodes_(context.caches.of(kube::kNodes)) {
  nodes_.on_change([this](const Object& before, const Object& after) {
    if (is_in_outage(before)) --nodes_in_outage_;
    if (is_in_outage(after)) ++nodes_in_outage_;
    if (nodes_in_outage_ == 0) {
      next_look_.cancel();
    } else if (!next_look_.active()) {
      next_look_ = executor.after(this->context.until_tick(kMonitorPeriod), Wait::Deadline, [this] { queue.add({}); });
    }
  });
}

Task<Outcome> OutageTainter::reconcile(Key /*key*/) {
  const OutagePlan plan = plan_outage_taints(nodes_.all(), clocks_, executor.now());
  for (const kube::Node& node : plan.updates) {
    const auto updated = co_await api.update(kube::kNodes, node);
    if (!unless_gone(updated)) co_return updated;
  }
  co_return plan.next ? Outcome::again_after(*plan.next, Wait::Deadline) : Outcome::done();
}

}  // namespace fauxlet::fakes::controllers
