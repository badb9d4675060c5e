#include "src/wire/grpc/plugin_server.hpp"

#include <functional>
#include <utility>
#include <vector>

#include "src/wire/io/sockets.hpp"
#include "src/wire/proto/devices.hpp"
#include "src/wire/proto/dra.hpp"

namespace fauxlet::wire {

namespace {

/// The protocol lets one call ask for several containers.
template <class Request, class Reply>
Task<plugin::RpcResult<std::vector<Reply>>> for_each_container(
    plugin::DevicePlugin* service, Task<plugin::RpcResult<Reply>> (plugin::DevicePlugin::*method)(Request),
    std::vector<Request> requests) {
  std::vector<Reply> replies;
  for (Request& request : requests) {
    auto work = (service->*method)(std::move(request));
    auto reply = co_await work;
    if (!reply) co_return reply.error();
    replies.push_back(std::move(*reply));
  }
  co_return replies;
}

template <class Message, class Service, class Items>
GrpcMethods::Stream stream_of(Service* service, Subscription (Service::*open)(std::function<void(Items)>)) {
  return [service, open](std::function<void(std::string)> send) {
    return (service->*open)([send = std::move(send)](const Items& items) { send(proto::encode<Message>(items)); });
  };
}

void add_registration(RpcHandlers& calls, plugin::Registration* service) {
  proto::kGetInfo.serve(calls, [service](const proto::Empty&) { return service->get_info(); });
  proto::kNotifyRegistrationStatus.serve(calls,
                                         std::bind_front(&plugin::Registration::notify_registration_status, service));
}

void add_dra(RpcHandlers& calls, const proto::DraMethods& version, plugin::DraPlugin* service) {
  version.prepare.serve(calls, std::bind_front(&plugin::DraPlugin::node_prepare_resources, service));
  version.unprepare.serve(calls, std::bind_front(&plugin::DraPlugin::node_unprepare_resources, service));
}

void add_device_plugin(GrpcMethods& methods, plugin::DevicePlugin* service) {
  using plugin::DevicePlugin;
  RpcHandlers& calls = methods.calls;
  proto::kGetDevicePluginOptions.serve(calls, [service](const proto::Empty&) { return service->get_options(); });
  proto::kGetPreferredAllocation.serve(calls, [service](std::vector<plugin::AllocationChoice> choices) {
    return for_each_container(service, &DevicePlugin::preferred_allocation, std::move(choices));
  });
  proto::kAllocate.serve(calls, [service](std::vector<proto::DeviceIds> containers) {
    return for_each_container(service, &DevicePlugin::allocate, std::move(containers));
  });
  proto::kPreStartContainer.serve(calls, std::bind_front(&DevicePlugin::pre_start_container, service));
  methods.streams.emplace(proto::kListAndWatch, stream_of<proto::DeviceList>(service, &DevicePlugin::list_and_watch));
}

void add_pod_resources(RpcHandlers& calls, plugin::PodResourcesLister* service) {
  proto::kListPodResources.serve(calls, [service](const proto::Empty&) { return service->list(); });
  proto::kGetPodResources.serve(calls,
                                [service](const proto::Pair& pod) { return service->get(pod.value(), pod.key()); });
  proto::kGetAllocatableResources.serve(calls, [service](const proto::Empty&) { return service->allocatable(); });
}

GrpcMethods methods_of(const plugin::Services& services) {
  GrpcMethods methods;
  if (services.registration != nullptr) add_registration(methods.calls, services.registration);
  if (services.dra_v1 != nullptr) add_dra(methods.calls, proto::kDraV1, services.dra_v1);
  if (services.dra_v1beta1 != nullptr) add_dra(methods.calls, proto::kDraV1Beta1, services.dra_v1beta1);
  if (services.dra_health != nullptr) {
    methods.streams.emplace(
        proto::kNodeWatchResources,
        stream_of<proto::HealthReport>(services.dra_health, &plugin::DraHealth::node_watch_resources));
  }
  if (services.device_plugin != nullptr) add_device_plugin(methods, services.device_plugin);
  if (services.registrar != nullptr) {
    proto::kRegister.serve(methods.calls,
                           std::bind_front(&plugin::DevicePluginRegistrar::register_plugin, services.registrar));
  }
  if (services.pod_resources != nullptr) add_pod_resources(methods.calls, services.pod_resources);
  return methods;
}

}  // namespace

Result<std::unique_ptr<GrpcServer>> serve_plugin(Reactor& reactor, Executor& executor, const std::string& path,
                                                 plugin::Services services, std::function<bool()> open) {
  auto listening = replace_unix_listener(path);
  if (!listening) return listening.error();
  GrpcMethods methods = methods_of(services);
  methods.open = std::move(open);
  return serve_grpc(reactor, executor, std::move(*listening), std::move(methods));
}

}  // namespace fauxlet::wire
