#include "sim/world/simulated_client.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/waiting.hpp"
#include "sim/world/world.hpp"

namespace fauxlet::sim {

std::optional<kube::ApiError> injected_refusal(const std::optional<Fault>& fault, const kube::Request& request) {
  if (!fault) return std::nullopt;
  if (fault->effect == Fault::Effect::Error) return kube::ApiError{500, "InternalError", fault->error};
  if (fault->effect != Fault::Effect::Conflict) return std::nullopt;
  return kube::ApiError{
      409, "Conflict",
      fmt::format("Operation cannot be fulfilled on {} \"{}\": the object has been modified; please apply "
                  "your changes to the latest version and try again",
                  request.resource.qualified_name(), request.key.name)};
}

bool ends_component(const std::optional<Fault>& fault) {
  return fault && (fault->effect == Fault::Effect::Crash || fault->effect == Fault::Effect::Reboot);
}

kube::ApiError lost_reply() { return {0, "", "http2: client connection lost"}; }

struct SimulatedClient::Stream {
  kube::Resource resource;
  Subscription::Token token;
  kube::WatchHandler handler;
  Delays delays;
  /// When the last event arrives, and the last that a fault held up; no later one may overtake them.
  Time last_arrival;
  Time held_until;
};

SimulatedClient::SimulatedClient(World& world, VirtualExecutor& executor, Identity identity,
                                 std::function<void(const Fault&)> on_crash_fault)
    : world_(world),
      executor_(executor),
      identity_(std::move(identity)),
      on_crash_fault_(std::move(on_crash_fault)),
      link_(executor.random().hex(12)),
      delays_(world.seed(), link_) {}

Task<kube::ApiResult<kube::Response>> SimulatedClient::send(kube::Request request) {
  if (request.field_manager.empty()) request.field_manager = identity_.agent;
  return post(std::make_shared<const kube::Request>(std::move(request)));
}

Task<SimulatedClient::Answer> SimulatedClient::post(SharedRequest request) {
  const Promise<Answer> reply(executor_);
  if (!executor_.crashed()) {
    // From here on the request belongs to the server, and outlives a crash of its sender.
    world_.executor().deliver(delays_.next(), Wait::Transit, [this, request = std::move(request), reply]() mutable {
      world_.executor().run_now(serve(std::move(request), reply));
    });
  }
  co_return co_await reply.future();
}

Task<> SimulatedClient::serve(SharedRequest sent, Promise<Answer> reply) {
  const kube::Request& request = *sent;
  const std::optional<Fault> fault = world_.faults().on_request(identity_.names, request);
  if (fault && fault->delay > 0s) co_await sleep(world_.executor(), fault->delay, Wait::Deadline);

  world_.act_for(executor_.name());
  std::optional<Answer> answer = injected_refusal(fault, request);
  if (!answer) answer = co_await world_.api_server().handle(request, identity_.user);
  world_.note(executor_.name(), RequestServed{&request, answer->ok() ? (*answer)->code : answer->error().code});

  if (ends_component(fault) && !executor_.crashed()) on_crash_fault_(*fault);
  if (fault && fault->effect == Fault::Effect::LostReply) answer = lost_reply();
  executor_.deliver(delays_.next(), Wait::Transit,
                    [reply, answer = *std::move(answer)]() mutable { reply.set(std::move(answer)); });
}

Subscription SimulatedClient::watch(kube::Request request, kube::WatchHandler handler) {
  Subscription subscription = Subscription::open();
  const Delays delays(world_.seed(), link_ + std::to_string(++watches_));
  auto stream = std::make_shared<Stream>(Stream{request.resource, subscription.token(), std::move(handler), delays});
  const SharedRequest sent = std::make_shared<const kube::Request>(std::move(request));
  executor_.deliver(delays_.next(), Wait::Transit, [this, sent, stream] { open(*sent, stream); });
  return subscription;
}

void SimulatedClient::open(const kube::Request& request, const std::shared_ptr<Stream>& stream) {
  if (!stream->token.active()) return;
  const std::optional<Fault> fault = world_.faults().on_request(identity_.names, request);
  const std::optional<kube::ApiError> refusal = injected_refusal(fault, request);
  world_.note(executor_.name(), RequestServed{&request, refusal ? refusal->code : 200});
  if (ends_component(fault)) {
    on_crash_fault_(*fault);
  } else if (refusal) {
    forward(stream, {kube::WatchEvent::Type::Error, kube::Object(refusal->to_status())});
  } else {
    world_.api_server().watch(request, identity_.user, stream->token,
                              [this, stream](const kube::WatchEvent& event) { forward(stream, event); });
  }
}

void SimulatedClient::forward(const std::shared_ptr<Stream>& stream, const kube::WatchEvent& event) {
  if (executor_.crashed()) return;
  const Time now = executor_.now();
  const Duration lag = world_.faults().on_watch_event(identity_.names, stream->resource);
  stream->last_arrival = std::max(stream->last_arrival, now + stream->delays.next() + lag);
  if (lag > 0s) stream->held_until = stream->last_arrival;

  // A scenario must be able to look at the cluster while a fault holds events up.
  const Wait why = stream->last_arrival <= stream->held_until ? Wait::Deadline : Wait::Transit;
  executor_.deliver(stream->last_arrival - now, why, [stream, event] {
    if (!stream->token.active()) return;
    if (event.type == kube::WatchEvent::Type::Error) stream->token.finish();
    stream->handler(event);
  });
}

Task<kube::ApiResult<kube::Discovery>> SimulatedClient::discover() {
  co_await sleep(executor_, 2 * delays_.next(), Wait::Transit);
  co_return world_.api_server().discovery();
}

}  // namespace fauxlet::sim
