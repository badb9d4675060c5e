#include "fakes/host/socket_channel.hpp"

#include <string>
#include <utility>
#include <vector>

namespace fauxlet::fakes::host {

namespace {

using plugin::RpcResult;

struct Line {
  Executor* caller = nullptr;
  Route route;
  Duration deadline{};

  template <class T>
  Task<RpcResult<T>> call(Task<RpcResult<T>> far_side) const {
    return round_trip(*route.platform, *caller, deadline, std::move(far_side));
  }
};

/// A method that sends one list after another.
template <class Service, class Item>
struct StreamMethod {
  Service* plugin::Services::* service;
  Subscription (Service::*open)(std::function<void(std::vector<Item>)>);
};

constexpr StreamMethod<plugin::DevicePlugin, plugin::ListedDevice> kListAndWatch{&plugin::Services::device_plugin,
                                                                                 &plugin::DevicePlugin::list_and_watch};
constexpr StreamMethod<plugin::DraHealth, plugin::DeviceHealth> kWatchResources{
    &plugin::Services::dra_health, &plugin::DraHealth::node_watch_resources};

/// On the plugin's executor, which thereby owns its end of the stream.
template <class Service, class Item>
Task<> feed_stream(Listener listener, StreamMethod<Service, Item> method, Watcher<std::vector<Item>> watcher) {
  if (!listener.peer->alive()) co_return;
  const auto over = std::make_shared<Signal>(listener.peer->executor());
  Service& service = *(listener.services.*method.service);
  const Subscription stream = (service.*method.open)([watcher, over](const std::vector<Item>& items) {
    if (!watcher.active()) over->notify();
    watcher.tell(items);
  });
  // The executor of a proxy outlives its peer, and must not keep the stream for ever.
  const std::uint64_t ticket = listener.peer->on_close([over] { over->notify(); });
  co_await over->wait();
  listener.peer->forget(ticket);
}

template <class Service, class Item>
Task<> open_stream(Route route, StreamMethod<Service, Item> method, Watcher<std::vector<Item>> watcher) {
  co_await sleep(route.platform->executor(), route.platform->transit_time(), Wait::Transit);
  const auto listener = route.sockets->connect(route.path);
  if (listener && listener->services.*method.service != nullptr) {
    listener->peer->executor().spawn(feed_stream(*listener, method, watcher));
  }
}

class DraProxy final : public plugin::DraPlugin {
 public:
  DraProxy(const Line& line, plugin::DraVersion version) : line_(line), version_(version) {}

  Task<RpcResult<plugin::PrepareReply>> node_prepare_resources(std::vector<plugin::ClaimRef> claims) override {
    return line_.call(deliver_prepare(line_.route, version_, std::move(claims)));
  }
  Task<RpcResult<plugin::UnprepareReply>> node_unprepare_resources(std::vector<plugin::ClaimRef> claims) override {
    return line_.call(deliver_unprepare(line_.route, version_, std::move(claims)));
  }

 private:
  const Line& line_;
  plugin::DraVersion version_;
};

class SocketChannel final : public Channel,
                            plugin::Registration,
                            plugin::DevicePlugin,
                            plugin::DraHealth,
                            plugin::DevicePluginRegistrar,
                            plugin::PodResourcesLister {
 public:
  explicit SocketChannel(Line line) : line_(std::move(line)) {}

  plugin::Registration& registration() override { return *this; }
  plugin::DraPlugin& dra(plugin::DraVersion version) override {
    return version == plugin::DraVersion::V1 ? dra_v1_ : dra_v1beta1_;
  }
  plugin::DevicePlugin& device_plugin() override { return *this; }
  plugin::DraHealth& dra_health() override { return *this; }
  plugin::DevicePluginRegistrar& registrar() override { return *this; }
  plugin::PodResourcesLister& pod_resources() override { return *this; }

  bool connected() const override { return line_.route.sockets->connect(line_.route.path).ok(); }
  Subscription on_connection(std::function<void(bool)> handler) override {
    return line_.route.sockets->watch_listener(*line_.caller, line_.route.path, std::move(handler));
  }

 private:
  Task<RpcResult<plugin::PluginInfo>> get_info() override { return line_.call(deliver_get_info(line_.route)); }
  Task<RpcResult<>> notify_registration_status(plugin::RegistrationStatus status) override {
    return line_.call(deliver_registration_status(line_.route, std::move(status)));
  }
  Task<RpcResult<>> register_plugin(plugin::RegisterRequest request) override {
    return line_.call(deliver_register(line_.route, std::move(request)));
  }
  Task<RpcResult<plugin::ContainerAllocation>> allocate(std::vector<std::string> device_ids) override {
    return line_.call(deliver_allocate(line_.route, std::move(device_ids)));
  }
  Task<RpcResult<plugin::DevicePluginOptions>> get_options() override {
    return line_.call(deliver_get_options(line_.route));
  }
  Task<RpcResult<std::vector<std::string>>> preferred_allocation(plugin::AllocationChoice choice) override {
    return line_.call(deliver_preferred_allocation(line_.route, std::move(choice)));
  }
  Task<RpcResult<>> pre_start_container(std::vector<std::string> device_ids) override {
    return line_.call(deliver_pre_start(line_.route, std::move(device_ids)));
  }
  Task<RpcResult<std::vector<plugin::PodResources>>> list() override {
    return line_.call(deliver_list_pods(line_.route));
  }
  Task<RpcResult<plugin::PodResources>> get(std::string ns, std::string name) override {
    return line_.call(deliver_get_pod(line_.route, std::move(ns), std::move(name)));
  }
  Task<RpcResult<std::vector<plugin::ResourceDevices>>> allocatable() override {
    return line_.call(deliver_get_allocatable(line_.route));
  }
  Subscription list_and_watch(plugin::DevicePlugin::Sink send) override {
    return stream(kListAndWatch, std::move(send));
  }
  Subscription node_watch_resources(plugin::DraHealth::Sink send) override {
    return stream(kWatchResources, std::move(send));
  }

  template <class Service, class Item>
  Subscription stream(StreamMethod<Service, Item> method, std::function<void(std::vector<Item>)> send) {
    auto subscription = Subscription::open();
    const Watcher<std::vector<Item>> watcher(*line_.caller, subscription, std::move(send));
    line_.route.platform->executor().spawn(open_stream(line_.route, method, watcher));
    return subscription;
  }

  Line line_;
  DraProxy dra_v1_{line_, plugin::DraVersion::V1};
  DraProxy dra_v1beta1_{line_, plugin::DraVersion::V1Beta1};
};

}  // namespace

std::unique_ptr<Channel> open_channel(Executor& caller, Route route, Duration deadline) {
  return std::make_unique<SocketChannel>(Line{&caller, std::move(route), deadline});
}

}  // namespace fauxlet::fakes::host
