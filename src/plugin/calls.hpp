#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/plugin/links.hpp"

// Every call of the plugin protocols is described here once. A new one takes a constant and an override in this file,
// and a row in src/wire/proto/methods.hpp that names its messages.

namespace fauxlet::plugin {

/// A method with one request and one reply.
template <class Service, class Reply, class... Arguments>
struct Call {
  Service* Services::* service;
  Task<RpcResult<Reply>> (Service::*method)(Arguments...);
  /// As gRPC has it: "/SERVICE/METHOD".
  std::string_view path;
};

template <class Service, class Reply, class... Arguments>
Call(Service* Services::*, Task<RpcResult<Reply>> (Service::*)(Arguments...), const char*)
    -> Call<Service, Reply, Arguments...>;

/// A method that takes nothing, and sends one list after another.
template <class Service, class Item>
struct Stream {
  using Sink = StreamSink<Item>;
  Service* Services::* service;
  Subscription (Service::*open)(Sink);
  std::string_view path;
};

template <class Service, class Item>
Stream(Service* Services::*, Subscription (Service::*)(StreamSink<Item>), const char*) -> Stream<Service, Item>;

constexpr std::string_view method_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }
constexpr std::string_view service_of(std::string_view path) { return path.substr(1, path.rfind('/') - 1); }

inline constexpr Call kGetInfo{&Services::registration, &Registration::get_info,
                               "/pluginregistration.Registration/GetInfo"};
inline constexpr Call kNotifyRegistrationStatus{&Services::registration, &Registration::notify_registration_status,
                                                "/pluginregistration.Registration/NotifyRegistrationStatus"};

inline constexpr Call kPrepareV1{&Services::dra_v1, &DraPlugin::node_prepare_resources,
                                 "/k8s.io.kubelet.pkg.apis.dra.v1.DRAPlugin/NodePrepareResources"};
inline constexpr Call kUnprepareV1{&Services::dra_v1, &DraPlugin::node_unprepare_resources,
                                   "/k8s.io.kubelet.pkg.apis.dra.v1.DRAPlugin/NodeUnprepareResources"};
inline constexpr Call kPrepareV1Beta1{&Services::dra_v1beta1, &DraPlugin::node_prepare_resources,
                                      "/k8s.io.kubelet.pkg.apis.dra.v1beta1.DRAPlugin/NodePrepareResources"};
inline constexpr Call kUnprepareV1Beta1{&Services::dra_v1beta1, &DraPlugin::node_unprepare_resources,
                                        "/k8s.io.kubelet.pkg.apis.dra.v1beta1.DRAPlugin/NodeUnprepareResources"};
inline constexpr Stream kNodeWatchResources{&Services::dra_health, &DraHealth::node_watch_resources,
                                            "/v1alpha1.DRAResourceHealth/NodeWatchResources"};
inline constexpr Stream kNodeWatchResourcesV1{&Services::dra_health_v1, &DraHealth::node_watch_resources,
                                              "/v1.DRAResourceHealth/NodeWatchResources"};

inline constexpr Call kRegister{&Services::registrar, &DevicePluginRegistrar::register_plugin,
                                "/v1beta1.Registration/Register"};
inline constexpr Call kGetDevicePluginOptions{&Services::device_plugin, &DevicePlugin::get_options,
                                              "/v1beta1.DevicePlugin/GetDevicePluginOptions"};
inline constexpr Stream kListAndWatch{&Services::device_plugin, &DevicePlugin::list_and_watch,
                                      "/v1beta1.DevicePlugin/ListAndWatch"};
inline constexpr Call kGetPreferredAllocation{&Services::device_plugin, &DevicePlugin::preferred_allocation,
                                              "/v1beta1.DevicePlugin/GetPreferredAllocation"};
inline constexpr Call kAllocate{&Services::device_plugin, &DevicePlugin::allocate, "/v1beta1.DevicePlugin/Allocate"};
inline constexpr Call kPreStartContainer{&Services::device_plugin, &DevicePlugin::pre_start_container,
                                         "/v1beta1.DevicePlugin/PreStartContainer"};

inline constexpr Call kListPodResources{&Services::pod_resources, &PodResourcesLister::list,
                                        "/v1.PodResourcesLister/List"};
inline constexpr Call kGetPodResources{&Services::pod_resources, &PodResourcesLister::get,
                                       "/v1.PodResourcesLister/Get"};
inline constexpr Call kGetAllocatableResources{&Services::pod_resources, &PodResourcesLister::allocatable,
                                               "/v1.PodResourcesLister/GetAllocatableResources"};

inline constexpr Call kNodeGetInfo{&Services::csi_node, &CsiNode::node_get_info, "/csi.v1.Node/NodeGetInfo"};
inline constexpr Call kNodeGetCapabilities{&Services::csi_node, &CsiNode::node_get_capabilities,
                                           "/csi.v1.Node/NodeGetCapabilities"};
inline constexpr Call kNodeStageVolume{&Services::csi_node, &CsiNode::node_stage_volume,
                                       "/csi.v1.Node/NodeStageVolume"};
inline constexpr Call kNodeUnstageVolume{&Services::csi_node, &CsiNode::node_unstage_volume,
                                         "/csi.v1.Node/NodeUnstageVolume"};
inline constexpr Call kNodePublishVolume{&Services::csi_node, &CsiNode::node_publish_volume,
                                         "/csi.v1.Node/NodePublishVolume"};
inline constexpr Call kNodeUnpublishVolume{&Services::csi_node, &CsiNode::node_unpublish_volume,
                                           "/csi.v1.Node/NodeUnpublishVolume"};

/// Offers every service, and hands each call to a `Carrier`, which takes it to the other end of a socket. The carrier
/// has `call(Call, arguments...)` and `open(Stream, sink)`.
template <class Carrier>
class Forwarder final : Registration, DevicePlugin, DevicePluginRegistrar, PodResourcesLister, CsiNode {
 public:
  explicit Forwarder(Carrier& carrier) : to_(carrier) {}

  Services services() {
    return {.registration = this,
            .dra_v1 = &dra_v1_,
            .dra_v1beta1 = &dra_v1beta1_,
            .dra_health = &health_v1alpha1_,
            .device_plugin = this,
            .registrar = this,
            .pod_resources = this,
            .csi_node = this,
            .dra_health_v1 = &health_v1_};
  }

 private:
  template <class T = void>
  using Reply = Task<RpcResult<T>>;
  using Names = std::vector<std::string>;

  class Dra final : public DraPlugin {
   public:
    Dra(Carrier& carrier, DraVersion version) : to_(carrier), v1_(version == DraVersion::V1) {}

    Reply<PrepareReply> node_prepare_resources(std::vector<ClaimRef> claims) override {
      return to_.call(v1_ ? kPrepareV1 : kPrepareV1Beta1, std::move(claims));
    }
    Reply<UnprepareReply> node_unprepare_resources(std::vector<ClaimRef> claims) override {
      return to_.call(v1_ ? kUnprepareV1 : kUnprepareV1Beta1, std::move(claims));
    }

   private:
    Carrier& to_;
    bool v1_;
  };

  class Health final : public DraHealth {
   public:
    Health(Carrier& carrier, Stream<DraHealth, DeviceHealth> version) : to_(carrier), version_(version) {}

    Subscription node_watch_resources(Sink send) override { return to_.open(version_, std::move(send)); }

   private:
    Carrier& to_;
    Stream<DraHealth, DeviceHealth> version_;
  };

  Reply<PluginInfo> get_info() override { return to_.call(kGetInfo); }
  Reply<> notify_registration_status(RegistrationStatus status) override {
    return to_.call(kNotifyRegistrationStatus, std::move(status));
  }

  Reply<> register_plugin(RegisterRequest request) override { return to_.call(kRegister, std::move(request)); }
  Reply<DevicePluginOptions> get_options() override { return to_.call(kGetDevicePluginOptions); }
  Subscription list_and_watch(DevicePlugin::Sink send) override { return to_.open(kListAndWatch, std::move(send)); }
  Reply<Names> preferred_allocation(AllocationChoice choice) override {
    return to_.call(kGetPreferredAllocation, std::move(choice));
  }
  Reply<ContainerAllocation> allocate(Names ids) override { return to_.call(kAllocate, std::move(ids)); }
  Reply<> pre_start_container(Names ids) override { return to_.call(kPreStartContainer, std::move(ids)); }

  Reply<std::vector<PodResources>> list() override { return to_.call(kListPodResources); }
  Reply<PodResources> get(std::string ns, std::string name) override {
    return to_.call(kGetPodResources, std::move(ns), std::move(name));
  }
  Reply<std::vector<ResourceDevices>> allocatable() override { return to_.call(kGetAllocatableResources); }

  Reply<CsiNodeInfo> node_get_info() override { return to_.call(kNodeGetInfo); }
  Reply<CsiNodeCapabilities> node_get_capabilities() override { return to_.call(kNodeGetCapabilities); }
  Reply<> node_stage_volume(CsiStageRequest request) override { return to_.call(kNodeStageVolume, std::move(request)); }
  Reply<> node_unstage_volume(CsiVolumePath staged) override { return to_.call(kNodeUnstageVolume, std::move(staged)); }
  Reply<> node_publish_volume(CsiPublishRequest request) override {
    return to_.call(kNodePublishVolume, std::move(request));
  }
  Reply<> node_unpublish_volume(CsiVolumePath published) override {
    return to_.call(kNodeUnpublishVolume, std::move(published));
  }

  Carrier& to_;
  Dra dra_v1_{to_, DraVersion::V1};
  Dra dra_v1beta1_{to_, DraVersion::V1Beta1};
  Health health_v1_{to_, kNodeWatchResourcesV1};
  Health health_v1alpha1_{to_, kNodeWatchResources};
};

}  // namespace fauxlet::plugin
