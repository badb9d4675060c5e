#include "src/wire/ttrpc/nri_plugin.hpp"

#include <memory>
#include <utility>

#include "fauxlet/core/future.hpp"
#include "src/wire/io/sockets.hpp"
#include "src/wire/proto/nri.hpp"
#include "src/wire/ttrpc/session.hpp"

namespace fauxlet::wire {

namespace {

using plugin::RpcResult;

/// A runtime takes in one plugin at a time, so there may be a queue.
constexpr Duration kRegistrationLimit = 30s;

Task<RpcResult<proto::NriUpdates>> updates_message(Task<RpcResult<plugin::ContainerUpdates>> work) {
  const auto updates = co_await work;
  if (!updates) co_return updates.error();
  proto::NriUpdates message;
  proto::write(*updates, *message.mutable_updates());
  co_return message;
}

Task<RpcResult<proto::NriCreation>> creation_message(Task<RpcResult<plugin::ContainerAdjustment>> work) {
  const auto adjustment = co_await work;
  if (!adjustment) co_return adjustment.error();
  proto::NriCreation message;
  proto::write(*adjustment, message);
  co_return message;
}

std::int32_t events_of(const plugin::NriPlugin& plugin) {
  std::int32_t events = proto::kContainerHooks;
  for (const plugin::NriEvent event : plugin::kOptionalNriEvents) {
    if (plugin.wants(event)) events |= proto::bit_of(event);
  }
  return events;
}

Task<RpcResult<plugin::ContainerUpdates>> synchronize(plugin::NriPlugin& plugin, const proto::NriSynchronization& all) {
  std::vector<plugin::NriPod> pods;
  proto::read(all.pods(), pods);
  return plugin.synchronize_with_pods(std::move(pods), proto::containers_of(all));
}

RpcHandlers handlers_for(plugin::NriPlugin& plugin) {
  RpcHandlers handlers;
  proto::kConfigure.serve(handlers, [&plugin](const proto::NriConfiguration&) {
    proto::NriSubscription subscription;
    subscription.set_events(events_of(plugin));
    return proto::ready<proto::NriSubscription>(subscription);
  });
  // A runtime with much to tell does so in parts, and a container need not be in the same part as its pod.
  const auto parts = std::make_shared<proto::NriSynchronization>();
  proto::kSynchronize.serve(handlers, [&plugin, parts](const proto::NriSynchronization& part) {
    parts->MergeFrom(part);
    if (!part.more()) return updates_message(synchronize(plugin, std::exchange(*parts, {})));
    proto::NriUpdates go_on;
    go_on.set_more(true);
    return proto::ready<proto::NriUpdates>(go_on);
  });
  proto::kCreateContainer.serve(handlers, [&plugin](plugin::NriContainer container) {
    return creation_message(plugin.create_container(std::move(container)));
  });
  proto::kStopContainer.serve(handlers, [&plugin](plugin::NriContainer container) {
    return updates_message(plugin.stop_container(std::move(container)));
  });
  proto::kStateChange.serve(handlers, [&plugin](const proto::NriStateChange& change) {
    plugin::NriContainer subject = proto::container_of(change.pod(), change.container());
    if (change.event() == proto::REMOVE_CONTAINER) return plugin.remove_container(std::move(subject));
    for (const plugin::NriEvent event : plugin::kOptionalNriEvents) {
      if (static_cast<int>(event) == change.event()) return plugin.on_event(event, std::move(subject));
    }
    return proto::ready<void>({});
  });
  proto::kShutdown.serve(handlers, [](const proto::Empty&) { return proto::ready<void>({}); });
  return handlers;
}

}  // namespace

Task<Error> run_nri_plugin(Reactor& reactor, Executor& executor, std::string path, plugin::NriIdentity identity,
                           plugin::NriPlugin& plugin) {
  auto socket = connect_unix(path);
  if (!socket) co_return Error{"failed to connect to NRI service: " + socket.error().message};
  const Promise<Error> lost(executor);
  const TtrpcSession session(
      reactor, executor, std::move(*socket),
      {Lane::Plugin, handlers_for(plugin), [lost](Error reason) { lost.set(std::move(reason)); }});
  auto registering = proto::kRegisterPlugin.call(session.caller(kRegistrationLimit), identity);
  const auto registered = co_await registering;
  if (!registered) co_return Error{"failed to register with NRI/Runtime: " + registered.error().str()};
  auto reason = co_await lost.future();
  co_return reason;
}

}  // namespace fauxlet::wire
