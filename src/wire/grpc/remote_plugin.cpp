#include "src/wire/grpc/remote_plugin.hpp"

#include <optional>
#include <utility>
#include <vector>

#include "src/wire/grpc/client.hpp"
#include "src/wire/io/sockets.hpp"
#include "src/wire/proto/devices.hpp"
#include "src/wire/proto/dra.hpp"

namespace fauxlet::wire {

namespace {

using plugin::RpcResult;

/// The answer for the one container that was asked about.
template <class T>
Task<RpcResult<T>> first_container(Task<RpcResult<std::vector<T>>> call, std::optional<T> otherwise) {
  auto replies = co_await call;
  if (!replies) co_return replies.error();
  if (!replies->empty()) co_return std::move(replies->front());
  if (otherwise) co_return std::move(*otherwise);
  co_return plugin::RpcError{plugin::RpcCode::Unknown, "the device plugin's reply names no container"};
}

class RemoteDra final : public plugin::DraPlugin {
 public:
  RemoteDra(const RpcCaller& caller, const proto::DraMethods& version) : caller_(caller), version_(version) {}

  Task<RpcResult<plugin::PrepareReply>> node_prepare_resources(std::vector<plugin::ClaimRef> claims) override {
    return version_.prepare.call(caller_, claims);
  }
  Task<RpcResult<plugin::UnprepareReply>> node_unprepare_resources(std::vector<plugin::ClaimRef> claims) override {
    return version_.unprepare.call(caller_, claims);
  }

 private:
  const RpcCaller& caller_;
  const proto::DraMethods& version_;
};

class DialledPlugin final : public RemotePlugin,
                            plugin::Registration,
                            plugin::DraHealth,
                            plugin::DevicePlugin,
                            plugin::DevicePluginRegistrar,
                            plugin::PodResourcesLister {
 public:
  DialledPlugin(std::unique_ptr<GrpcClient> client, Duration deadline)
      : client_(std::move(client)), caller_(client_->caller(deadline)) {}

  plugin::Services services() override { return {this, &dra_v1_, &dra_v1beta1_, this, this, this, this}; }
  bool connected() const override { return client_->connected(); }

 private:
  Task<RpcResult<plugin::PluginInfo>> get_info() override { return proto::kGetInfo.call(caller_, {}); }
  Task<RpcResult<>> notify_registration_status(plugin::RegistrationStatus status) override {
    return proto::kNotifyRegistrationStatus.call(caller_, status);
  }

  Subscription node_watch_resources(plugin::DraHealth::Sink send) override {
    return watch<proto::HealthReport>(proto::kNodeWatchResources, std::move(send));
  }

  Subscription list_and_watch(plugin::DevicePlugin::Sink send) override {
    return watch<proto::DeviceList>(proto::kListAndWatch, std::move(send));
  }
  Task<RpcResult<plugin::ContainerAllocation>> allocate(proto::DeviceIds device_ids) override {
    const std::vector<proto::DeviceIds> containers(1, device_ids);
    return first_container<plugin::ContainerAllocation>(proto::kAllocate.call(caller_, containers), std::nullopt);
  }
  Task<RpcResult<plugin::DevicePluginOptions>> get_options() override {
    return proto::kGetDevicePluginOptions.call(caller_, {});
  }
  Task<RpcResult<proto::DeviceIds>> preferred_allocation(plugin::AllocationChoice choice) override {
    return first_container<proto::DeviceIds>(proto::kGetPreferredAllocation.call(caller_, {std::move(choice)}),
                                             proto::DeviceIds());
  }
  Task<RpcResult<>> pre_start_container(proto::DeviceIds device_ids) override {
    return proto::kPreStartContainer.call(caller_, device_ids);
  }

  Task<RpcResult<>> register_plugin(plugin::RegisterRequest request) override {
    return proto::kRegister.call(caller_, request);
  }

  Task<RpcResult<std::vector<plugin::PodResources>>> list() override {
    return proto::kListPodResources.call(caller_, {});
  }
  Task<RpcResult<plugin::PodResources>> get(std::string ns, std::string name) override {
    proto::Pair pod;
    pod.set_key(std::move(name));
    pod.set_value(std::move(ns));
    return proto::kGetPodResources.call(caller_, pod);
  }
  Task<RpcResult<std::vector<plugin::ResourceDevices>>> allocatable() override {
    return proto::kGetAllocatableResources.call(caller_, {});
  }

  template <class Message, class Items>
  Subscription watch(std::string_view path, std::function<void(Items)> send) {
    return client_->watch(path, [send = std::move(send)](const std::string& message) {
      if (auto items = proto::decode<Message, Items>(message)) send(std::move(*items));
    });
  }

  std::unique_ptr<GrpcClient> client_;
  RpcCaller caller_;
  RemoteDra dra_v1_{caller_, proto::kDraV1};
  RemoteDra dra_v1beta1_{caller_, proto::kDraV1Beta1};
};

}  // namespace

Result<std::unique_ptr<RemotePlugin>> dial_plugin(Reactor& reactor, Executor& executor, const std::string& path,
                                                  RemoteOptions options) {
  auto socket = connect_unix(path);
  if (!socket) return socket.error();
  auto client = GrpcClient::over(reactor, executor, std::move(*socket), std::move(options.on_lost));
  if (!client) return client.error();
  return std::unique_ptr<RemotePlugin>(std::make_unique<DialledPlugin>(std::move(*client), options.deadline));
}

}  // namespace fauxlet::wire
