// Plays scenarios whose plugins, the programs below, use the rarer parts of their protocols.

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "fauxlet/core/text.hpp"
#include "fauxlet/plugin/announcement.hpp"
#include "fauxlet/plugin/links.hpp"
#include "fauxlet/simulation.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

/// Reports on its devices once for each stream: dev-0 with the message and time limit of its variables, and dev-1 as
/// healthy. It returns both under one CDI ID if SHARED_ID is set.
class LaconicDriver final : public plugin::DraPlugin, public plugin::DraHealth {
 public:
  explicit LaconicDriver(Process& process) : process_(process) {}

  Task<plugin::RpcResult<plugin::PrepareReply>> node_prepare_resources(std::vector<plugin::ClaimRef> claims) override {
    plugin::PreparedClaim prepared;
    for (const char* name : {"dev-1", "dev-0"}) {
      prepared.devices.push_back({{}, "n1", name, split(process_.env_or("SHARED_ID", ""), ',')});
    }
    plugin::PrepareReply reply;
    reply[claims.at(0).uid] = prepared;
    co_return reply;
  }
  Task<plugin::RpcResult<plugin::UnprepareReply>> node_unprepare_resources(
      std::vector<plugin::ClaimRef> claims) override {
    plugin::UnprepareReply reply;
    reply[claims.at(0).uid] = "";
    co_return reply;
  }
  Subscription node_watch_resources(Sink send) override {
    std::string message = process_.env_or("MESSAGE", "");
    if (message == "long") message = std::string(1020, 'x') + "ééé";
    send({{.pool_name = "n1",
           .device_name = "dev-0",
           .healthy = false,
           .timeout = *parse_duration(process_.env_or("TIMEOUT", "0s")),
           .message = message},
          {.pool_name = "n1", .device_name = "dev-1"}});
    return Subscription::open();
  }

 private:
  Process& process_;
};

Task<int> laconic_driver(Process& process) {
  LaconicDriver driver(process);
  plugin::Announcement announcement(process.executor, {"DRAPlugin", "gpu.example.com", "", {"v1.DRAPlugin"}});
  const auto listener = process.links.serve("/registry/" + process.hostname + ".sock",
                                            {.registration = &announcement, .dra_v1 = &driver, .dra_health = &driver});
  co_await process.stopping.wait();
  co_return listener ? 0 : 1;
}

/// Prefers its last devices and one that it does not have, and logs each call before a container's start, which fails
/// while there is a file /plugins/broken.
class ChoosyPlugin final : public plugin::DevicePlugin {
 public:
  explicit ChoosyPlugin(Process& process) : process_(process) {}

  Subscription list_and_watch(Sink send) override {
    send({{"a"}, {"b"}, {"c"}, {"d"}});
    return Subscription::open();
  }
  Task<plugin::RpcResult<plugin::DevicePluginOptions>> get_options() override {
    co_return plugin::DevicePluginOptions{true, true};
  }
  Task<plugin::RpcResult<std::vector<std::string>>> preferred_allocation(plugin::AllocationChoice choice) override {
    process_.executor.log("choose with " + join(choice.must_include, ",") + ";");
    std::vector<std::string> preferred(choice.available.end() - choice.size + std::ssize(choice.must_include),
                                       choice.available.end());
    preferred.emplace_back("z");
    co_return preferred;
  }
  Task<plugin::RpcResult<plugin::ContainerAllocation>> allocate(std::vector<std::string> ids) override {
    plugin::ContainerAllocation allocation;
    allocation.env["DEVICES"] = join(ids, ",");
    co_return allocation;
  }
  Task<plugin::RpcResult<>> pre_start_container(std::vector<std::string> ids) override {
    if (process_.files.type("/plugins/broken") != FileType::Missing) {
      co_return plugin::RpcError{plugin::RpcCode::Internal, "cannot reset"};
    }
    process_.executor.log("reset " + join(ids, ",") + ";");
    co_return plugin::RpcResult<>();
  }

 private:
  Process& process_;
};

Task<int> choosy_plugin(Process& process) {
  ChoosyPlugin plugin(process);
  const plugin::RegisterRequest request{"v1beta1", "fpga.sock", "example.com/fpga"};
  const auto listener = process.links.serve("/plugins/fpga.sock", {.device_plugin = &plugin});
  const auto registered = co_await process.links.register_device_plugin("/plugins/kubelet.sock", request);
  co_await process.stopping.wait();
  co_return registered ? 0 : 1;
}

class KubeletWithPlugins : public testing::TestWithParam<const char*> {};

TEST_P(KubeletWithPlugins, Passes) {
  System programs;
  programs.name = "test-plugins";
  programs.builtins = {{"laconic-driver", "laconic-driver", laconic_driver},
                       {"choosy-plugin", "choosy-plugin", choosy_plugin}};
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const Result<> played = run_scenarios(std::string("tests/fakes/kubelet/scenarios/") + GetParam(), {programs}, seed);
    ASSERT_TRUE(played) << played.error().message;
  }
}

INSTANTIATE_TEST_SUITE_P(Scenarios, KubeletWithPlugins,
                         testing::Values("health-reports.yaml", "optional-device-plugin-calls.yaml"));

}  // namespace
}  // namespace fauxlet::fakes::kubelet
