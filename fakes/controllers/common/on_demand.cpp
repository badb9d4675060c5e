#include "fakes/controllers/common/on_demand.hpp"

#include "fauxlet/core/waiting.hpp"

namespace fauxlet::fakes::controllers {

Task<> run_on_demand(Context& context, OnDemand demand) {
  Latch needed(context.executor);
  const kube::Informer::Handler notice = [&needed, &demand](const Object& /*before*/, const Object& after) {
    if (!needed.is_open() && after && (demand.filter == nullptr || demand.filter(after))) needed.open();
  };
  for (const kube::Resource& resource : demand.resources) context.caches.of(resource).on_change(notice);
  co_await needed.wait();

  const std::unique_ptr<Controller> controller = demand.make(context);
  co_await context.caches.filled();
  controller->start();
  co_await forever();
}

}  // namespace fauxlet::fakes::controllers
