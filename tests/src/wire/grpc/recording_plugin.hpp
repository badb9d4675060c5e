#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fauxlet/core/future.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/plugin/links.hpp"

namespace fauxlet::plugin {

/// Every service: it notes what it is asked, and gives the answers that a test has set.
struct RecordingPlugin final : Registration,
                               DraPlugin,
                               DraHealth,
                               DevicePlugin,
                               DevicePluginRegistrar,
                               PodResourcesLister {
  Services all() { return {this, this, this, this, this, this, this}; }

  Task<RpcResult<PluginInfo>> get_info() override { co_return info; }
  Task<RpcResult<>> notify_registration_status(RegistrationStatus status) override {
    asked.push_back((status.registered ? "registered " : "refused ") + status.error);
    co_return RpcResult<>();
  }

  Task<RpcResult<PrepareReply>> node_prepare_resources(std::vector<ClaimRef> wanted) override {
    claims = std::move(wanted);
    if (gate) co_await gate->future();
    co_return prepared;
  }
  Task<RpcResult<UnprepareReply>> node_unprepare_resources(std::vector<ClaimRef> wanted) override {
    claims = std::move(wanted);
    co_return unprepared;
  }

  Subscription node_watch_resources(DraHealth::Sink send) override {
    send_health = std::move(send);
    return open_stream();
  }
  Subscription list_and_watch(DevicePlugin::Sink send) override {
    send_devices = std::move(send);
    return open_stream();
  }

  Task<RpcResult<ContainerAllocation>> allocate(std::vector<std::string> ids) override {
    asked.push_back("allocate " + join(ids, ","));
    co_return allocation;
  }
  Task<RpcResult<DevicePluginOptions>> get_options() override { co_return DevicePluginOptions{true, false}; }
  Task<RpcResult<std::vector<std::string>>> preferred_allocation(AllocationChoice choice) override {
    asked.push_back("choose " + std::to_string(choice.size) + " of " + join(choice.available, ","));
    co_return choice.must_include;
  }
  Task<RpcResult<>> pre_start_container(std::vector<std::string> ids) override {
    asked.push_back("pre-start " + join(ids, ","));
    co_return RpcResult<>();
  }
  Task<RpcResult<>> register_plugin(RegisterRequest request) override {
    asked.push_back("register " + request.resource_name + " at " + request.endpoint + " in " + request.version);
    co_return RpcResult<>();
  }

  Task<RpcResult<std::vector<PodResources>>> list() override { co_return pods; }
  Task<RpcResult<PodResources>> get(std::string ns, std::string name) override {
    asked.push_back("get " + ns + "/" + name);
    co_return pods.at(0);
  }
  Task<RpcResult<std::vector<ResourceDevices>>> allocatable() override {
    co_return pods.at(0).containers.at(0).devices;
  }

  Subscription open_stream() {
    auto opened = Subscription::open();
    stream = opened.token();
    return opened;
  }

  PluginInfo info{"DRAPlugin", "gpu", "/dra.sock", {"v1", "v2"}};
  RpcResult<PrepareReply> prepared =
      PrepareReply{{"u1", {{{{"req"}, "pool", "dev", {"k/c=0"}, "share"}}, ""}}, {"u2", {{}, "busy"}}};
  UnprepareReply unprepared{{"u1", ""}, {"u2", "stuck"}};
  ContainerAllocation allocation{{{"A", "1"}}, {{"/c", "/h", true}}, {{"/d", "/e", "rw"}}, {{"k", "v"}}, {"k/c=0"}};
  std::vector<PodResources> pods{
      {"ns", "pod", {{"main", {{"x/gpu", {"a"}}}, {{"ns", "claim", {{"drv", "pool", "dev", {"k/c=0"}, "share"}}}}}}}};
  /// Holds back the answer to a prepare call.
  std::optional<Promise<bool>> gate;

  std::vector<std::string> asked;
  std::vector<ClaimRef> claims;
  DraHealth::Sink send_health;
  DevicePlugin::Sink send_devices;
  Subscription::Token stream;
};

}  // namespace fauxlet::plugin
