#include "sim/live/pod_route.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/waiting.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

class PodRoute final : public fakes::apiserver::http::Route, public std::enable_shared_from_this<PodRoute> {
 public:
  using Answer = kube::ApiResult<kube::Response>;

  PodRoute(Cluster& cluster, const kube::Pod& pod) : cluster_(cluster), world_(cluster.world()), pod_uid_(pod.uid()) {
    for (const Json& container : pod.containers()) add(pod, container);
    for (const Json& container : pod.init_containers()) add(pod, container);
    if (component_.empty() && !names_.empty()) component_ = names_.front();
  }

  Task<Answer> send(kube::Request request, kube::User user) override {
    // The token may end while the request is under way.
    const std::shared_ptr<PodRoute> alive = shared_from_this();
    const std::optional<Fault> fault = world_.faults().on_request(names_, request);
    if (fault && fault->delay > 0s) co_await sleep(world_.executor(), fault->delay, Wait::Deadline);

    world_.act_for(component_);
    std::optional<Answer> answer = injected_refusal(fault, request);
    if (!answer) answer = co_await world_.api_server().handle(request, user);
    world_.note(component_, RequestServed{&request, answer->ok() ? (*answer)->code : answer->error().code});
    world_.act_for(world_.executor().name());

    if (ends_component(fault)) strike(*fault);
    if (ends_component(fault) || (fault && fault->effect == Fault::Effect::LostReply)) answer = lost_reply();
    co_return *std::move(answer);
  }

  void watch(const kube::Request& request, const kube::User& user, Subscription::Token token,
             kube::WatchHandler handler) override {
    const std::optional<Fault> fault = world_.faults().on_request(names_, request);
    std::optional<kube::ApiError> refusal = injected_refusal(fault, request);
    world_.note(component_, RequestServed{&request, refusal ? refusal->code : 200});
    if (ends_component(fault)) {
      strike(*fault);
      refusal = kube::ApiError{500, "InternalError", "crashed by a fault"};
    }
    if (refusal) return handler({kube::WatchEvent::Type::Error, kube::Object(refusal->to_status())});

    const auto stream = std::make_shared<Stream>(Stream{request.resource, token, std::move(handler)});
    world_.api_server().watch(request, user, std::move(token),
                              [self = shared_from_this(), stream](const auto& event) { self->forward(stream, event); });
  }

 private:
  struct Stream {
    kube::Resource resource;
    Subscription::Token token;
    kube::WatchHandler handler;
    /// The events that a fault holds up, and those that must not overtake them.
    std::size_t held = 0;
    Time held_until;
  };

  void add(const kube::Pod& pod, const Json& container) {
    const std::string component = fmt::format("container/{}/{}", pod.key().str(), container["name"].str());
    const ComponentNames names = world_.names_of(component);
    if (component_.empty() && names.size() > 1) component_ = component;
    names_.insert(names_.end(), names.begin(), names.end());
  }

  void forward(const std::shared_ptr<Stream>& stream, const kube::WatchEvent& event) {
    const Duration lag = world_.faults().on_watch_event(names_, stream->resource);
    if (lag == 0s && stream->held == 0) return stream->handler(event);
    const Time now = world_.executor().now();
    stream->held_until = std::max(stream->held_until + 1us, now + lag);
    ++stream->held;
    world_.executor().deliver(stream->held_until - now, Wait::Deadline, [stream, event] {
      --stream->held;
      if (stream->token.active()) stream->handler(event);
    });
  }

  void strike(const Fault& fault) {
    if (world_.strike(component_, fault)) return;
    for (const fakes::ContainerRef& container : cluster_.history().running_containers()) {
      if (container.pod_uid == pod_uid_ && component_.ends_with("/" + container.name))
        cluster_.machine(container.node)->runtime().end_container(container.id, 137);
    }
  }

  Cluster& cluster_;
  World& world_;
  std::string pod_uid_;
  std::string component_;
  ComponentNames names_;
};

}  // namespace

std::shared_ptr<fakes::apiserver::http::Route> route_from(Cluster& cluster, const kube::Pod& pod) {
  return std::make_shared<PodRoute>(cluster, pod);
}

}  // namespace fauxlet::sim
