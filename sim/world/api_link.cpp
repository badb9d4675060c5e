#include "sim/world/api_link.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "fauxlet/core/waiting.hpp"
#include "sim/world/world.hpp"

namespace fauxlet::sim {
namespace {

/// The refusal that a fault gives in place of an answer, if it keeps the request from the server.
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

kube::ApiError lost_connection() { return {0, "", "http2: client connection lost"}; }

kube::WatchEvent error_event(const kube::ApiError& error) {
  return {kube::WatchEvent::Type::Error, kube::Object(error.to_status())};
}

}  // namespace

struct ApiLink::Stream {
  kube::Resource resource;
  Subscription::Token token;
  kube::WatchHandler handler;
  Delays delays;
  /// Each timer takes the first of these, so that no event overtakes another.
  std::list<kube::WatchEvent> under_way;
  /// When the last event arrives, and when the last that a fault held up does.
  Time last_arrival;
  Time held_until;
  /// What has ended it on the server's side.
  std::optional<kube::ApiError> error;
  /// A fault has cut it, so that it passes nothing more on.
  bool cut = false;
  /// The server is still telling of what was there before.
  bool opening = true;
};

ApiLink::ApiLink(World& world, VirtualExecutor& executor, Identity identity)
    : world_(world),
      executor_(executor),
      id_(identity.names.front()),
      identity_(std::move(identity)),
      stream_name_(executor.random().hex(12)),
      delays_(world.seed(), stream_name_) {}

Task<ApiLink::Answer> ApiLink::send(kube::Request request) {
  if (request.field_manager.empty()) request.field_manager = identity_.agent;
  return post(std::make_shared<Message>(std::move(request)));
}

Task<ApiLink::Answer> ApiLink::send(kube::Request request, kube::User user) {
  return post(std::make_shared<Message>(std::move(request), std::move(user)));
}

Subscription ApiLink::watch(kube::Request request, kube::WatchHandler handler) {
  Subscription subscription = Subscription::open();
  post_watch(std::make_shared<Message>(std::move(request)), subscription.token(), std::move(handler));
  return subscription;
}

void ApiLink::watch(const kube::Request& request, const kube::User& user, Subscription::Token token,
                    kube::WatchHandler handler) {
  post_watch(std::make_shared<Message>(request, user), std::move(token), std::move(handler));
}

// Kubernetes's own components watch some sixty resources, of which a run uses a few. Such a watch is opened only when
// it first has something to tell, and no fault can meet a request that would have been made long before.
Subscription ApiLink::watch_if_unused(const kube::Resource& resource, const std::string& ns,
                                      const kube::Selection& selection, const kube::WatchHandler& handler) {
  const bool is_of_kubernetes = id().is(ComponentId::Kind::Single) || id().is(ComponentId::Kind::Kubelet);
  if (!is_of_kubernetes || !world_.faults().empty() || !world_.api_server().is_unused(resource)) return {};
  Subscription subscription = Subscription::open();
  const Subscription::Token token = subscription.token();
  world_.api_server().before_first_write(resource, token, [this, token, resource, ns, selection, handler] {
    const Message message{{.verb = kube::Verb::Watch, .resource = resource, .key = {ns, ""}, .selection = selection}};
    open(message, make_stream(resource, token, handler), std::nullopt);
  });
  return subscription;
}

void ApiLink::note_refusal(const kube::Request& request, const kube::ApiError& refusal) {
  world_.note(id(), RequestServed{&request, refusal.code, &refusal});
}

Task<kube::ApiResult<kube::Discovery>> ApiLink::discover() {
  co_await sleep(executor_, 2 * delays_.next(), Wait::Transit);
  co_return world_.api_server().discovery();
}

std::optional<Fault> ApiLink::fault_on(const kube::Request& request) {
  if (id().is_container() && request.resource == kube::kResourceSlices)
    world_.learn_driver_name(identity_.names, request);
  return world_.faults().on_request(identity_.names, request);
}

void ApiLink::make_stale(kube::Request& list) {
  const std::optional<Fault> fault = world_.faults().on_cached_list(identity_.names, list.resource);
  if (!fault) return;
  list.resource_version = std::to_string(world_.api_server().version_before(list.resource, fault->behind));
  list.body.set("resourceVersionMatch", "Exact");
  list.limit = 0;
  stale_until_[list.resource.qualified_name()] = executor_.now() + fault->delay;
}

Task<ApiLink::Answer> ApiLink::post(SharedMessage message) {
  const Promise<Answer> reply(executor_);
  if (!executor_.crashed()) {
    // From here on the request belongs to the server, and outlives a crash of its sender.
    world_.executor().deliver(delays_.next(), Wait::Transit, [this, message = std::move(message), reply]() mutable {
      world_.executor().run_now(serve(std::move(message), reply));
    });
  }
  co_return co_await reply.future();
}

Task<> ApiLink::serve(SharedMessage message, Promise<Answer> reply) {
  kube::Request& request = message->request;
  const std::optional<Fault> fault = fault_on(request);
  if (fault && fault->delay > 0s) co_await sleep(world_.executor(), fault->delay, Wait::Deadline);
  if (accepts_any_version(request)) make_stale(request);

  // A real conflict means that somebody else has written, which every watcher then hears of.
  if (fault && fault->effect == Fault::Effect::Conflict) world_.api_server().touch(request.resource, request.key);
  world_.act_for(id());
  std::optional<Answer> answer = injected_refusal(fault, request);
  if (!answer) answer = co_await world_.api_server().handle(request, user_of(*message));
  if (answer->ok()) {
    world_.note(id(), RequestServed{&request, (*answer)->code});
  } else {
    note_refusal(request, answer->error());
  }

  if (fault && fault->ends_component() && !executor_.crashed()) world_.strike(id(), *fault);
  if (fault && (fault->ends_component() || fault->effect == Fault::Effect::LostReply)) answer = lost_connection();
  executor_.deliver(delays_.next(), Wait::Transit,
                    [reply, answer = *std::move(answer)]() mutable { reply.set(std::move(answer)); });
}

std::shared_ptr<ApiLink::Stream> ApiLink::make_stream(const kube::Resource& resource, Subscription::Token token,
                                                      kube::WatchHandler handler) {
  const Delays delays(world_.seed(), stream_name_ + std::to_string(++watches_));
  return std::make_shared<Stream>(Stream{resource, std::move(token), std::move(handler), delays});
}

void ApiLink::post_watch(SharedMessage message, Subscription::Token token, kube::WatchHandler handler) {
  std::shared_ptr<Stream> stream = make_stream(message->request.resource, std::move(token), std::move(handler));
  executor_.deliver(delays_.next(), Wait::Transit, [this, message = std::move(message), stream = std::move(stream)] {
    if (stream->token.active()) open(*message, stream, fault_on(message->request));
  });
}

void ApiLink::open(const Message& message, const std::shared_ptr<Stream>& stream, const std::optional<Fault>& fault) {
  const kube::Request& request = message.request;
  if (!stale_until_.empty()) {
    if (const auto stale = stale_until_.extract(request.resource.qualified_name()))
      stream->last_arrival = stream->held_until = stale.mapped();
  }

  if (const std::optional<kube::ApiError> refusal = injected_refusal(fault, request)) {
    forward(stream, error_event(*refusal));
  } else {
    // The server hands over a refusal before this call returns.
    world_.api_server().watch(request, user_of(message), stream->token,
                              [this, stream](const kube::WatchEvent& event) { forward(stream, event); });
  }
  stream->opening = false;
  if (stream->error) {
    note_refusal(request, *stream->error);
  } else {
    world_.note(id(), RequestServed{&request, 200});
  }
  if (fault && fault->ends_component()) world_.strike(id(), *fault);
}

void ApiLink::forward(const std::shared_ptr<Stream>& stream, const kube::WatchEvent& event) {
  if (executor_.crashed() || stream->cut) return;
  if (event.type == kube::WatchEvent::Type::Error) stream->error = kube::ApiError::from_status(event.object.json());
  const std::optional<Fault> fault =
      world_.faults().on_watch_event(identity_.names, stream->resource, event, stream->opening);
  stream->cut = fault && fault->effect == Fault::Effect::Cut;
  enqueue(stream, stream->cut ? error_event({410, "Expired", "too old resource version"}) : event,
          fault ? fault->delay : Duration());
}

void ApiLink::enqueue(const std::shared_ptr<Stream>& stream, kube::WatchEvent event, Duration lag) {
  const Time now = executor_.now();
  stream->last_arrival = std::max(stream->last_arrival, now + stream->delays.next() + lag);
  if (lag > 0s) stream->held_until = stream->last_arrival;
  stream->under_way.push_back(std::move(event));

  // A scenario must be able to look at the cluster while a fault holds events up.
  const Wait why = stream->last_arrival <= stream->held_until ? Wait::Deadline : Wait::Transit;
  executor_.deliver(stream->last_arrival - now, why, [stream] {
    const kube::WatchEvent next = std::move(stream->under_way.front());
    stream->under_way.pop_front();
    if (!stream->token.active()) return;
    if (next.type == kube::WatchEvent::Type::Error) stream->token.finish();
    stream->handler(next);
  });
}

}  // namespace fauxlet::sim
