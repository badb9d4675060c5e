// Plays the scenarios beside this file, whose containers run the small programs below.

#include <gmock/gmock.h>

#include "fauxlet/core/text.hpp"
#include "fauxlet/plugin/links.hpp"
#include "fauxlet/simulation.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

void note(Process& process, const std::string& line) {
  const std::string earlier = process.files.read("/host/notes").value_or("");
  EXPECT_TRUE(process.files.write("/host/notes", earlier + line + ";"));
}

/// A path fails while there is a file of its name in /host.
Task<HttpResponse> answer(Process& process, HttpRequest request) {
  if (request.path == "/drain") note(process, "drain");
  co_return HttpResponse{process.files.type("/host" + request.path) == FileType::Missing ? 200 : 503, ""};
}

/// Takes LINGER to end after SIGTERM, and then notes its arguments.
Task<int> web_server(Process& process) {
  PortService service;
  service.http = [&process](HttpRequest request) { return answer(process, std::move(request)); };
  const auto listener = process.ports.listen(static_cast<int>(*parse_integer(process.env_or("PORT", "8080"))), service);
  co_await process.stopping.wait();
  co_await sleep(process.executor, *parse_duration(process.env_or("LINGER", "0s")), Wait::Deadline);
  note(process, join(process.args, " "));
  EXPECT_TRUE(process.files.write("/dev/termination-log", "told to stop"));
  co_return 0;
}

/// Logs the file that its argument names, every second.
Task<int> file_reader(Process& process) {
  while (!process.stopping.is_open()) {
    process.executor.log(process.files.read(process.args.at(0)).value_or("missing"));
    co_await process.stopping.wait_for(1s, Wait::Periodic);
  }
  co_return 0;
}

/// A DRA driver without devices, which notes the name of its socket at each prepare.
class NotingDriver final : public plugin::Registration, public plugin::DraPlugin {
 public:
  explicit NotingDriver(Process& process) : process_(process) {}

  Task<plugin::RpcResult<plugin::PluginInfo>> get_info() override {
    co_return plugin::PluginInfo{"DRAPlugin", "gpu.example.com", "", {"v1.DRAPlugin"}};
  }
  Task<plugin::RpcResult<>> notify_registration_status(plugin::RegistrationStatus) override {
    co_return plugin::RpcResult<>();
  }
  Task<plugin::RpcResult<plugin::PrepareReply>> node_prepare_resources(std::vector<plugin::ClaimRef> claims) override {
    note(process_, process_.hostname + " prepares " + claims.at(0).name);
    co_return plugin::PrepareReply{{claims.at(0).uid, {}}};
  }
  Task<plugin::RpcResult<plugin::UnprepareReply>> node_unprepare_resources(
      std::vector<plugin::ClaimRef> claims) override {
    co_return plugin::UnprepareReply{{claims.at(0).uid, ""}};
  }

 private:
  Process& process_;
};

/// Leaves its socket behind, as a crash would.
Task<int> noting_driver(Process& process) {
  NotingDriver driver(process);
  const auto listener =
      process.links.serve("/registry/" + process.hostname + ".sock", {.registration = &driver, .dra_v1 = &driver});
  co_await process.stopping.wait();
  co_return listener ? 0 : 1;
}

/// A device plugin of the older kind, which registers through kubelet.sock whenever its own socket has gone.
class ClassicPlugin final : public plugin::DevicePlugin {
 public:
  Subscription list_and_watch(Sink send) override {
    send({{"good", true}, {"bad", false}});
    return Subscription::open();
  }
  Task<plugin::RpcResult<plugin::ContainerAllocation>> allocate(std::vector<std::string> ids) override {
    plugin::ContainerAllocation allocation;
    allocation.env = {{"DEVICES", join(ids, ",")}, {"MODE", "plugin's"}};
    allocation.mounts = {{"/firmware", "/lib/firmware", true}};
    co_return allocation;
  }
};

Task<int> classic_plugin(Process& process) {
  ClassicPlugin plugin;
  const plugin::RegisterRequest request{"v1beta1", "fpga.sock", "example.com/fpga"};
  while (!process.stopping.is_open()) {
    const auto listener = process.links.serve("/plugins/fpga.sock", {.device_plugin = &plugin});
    const auto registered = co_await process.links.register_device_plugin("/plugins/kubelet.sock", request);
    do {
      co_await process.stopping.wait_for(1s, Wait::Periodic);
    } while (registered && !process.stopping.is_open() && process.files.type("/plugins/fpga.sock") == FileType::Socket);
  }
  co_return 0;
}

class KubeletWithPrograms : public testing::TestWithParam<const char*> {};

TEST_P(KubeletWithPrograms, Passes) {
  System programs;
  programs.name = "test-programs";
  programs.builtins = {{"web-server", "web-server", web_server},
                       {"file-reader", "file-reader", file_reader},
                       {"noting-driver", "noting-driver", noting_driver},
                       {"classic-plugin", "classic-plugin", classic_plugin}};
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const Result<> played = run_scenarios(std::string("tests/fakes/kubelet/scenarios/") + GetParam(), {programs}, seed);
    ASSERT_TRUE(played) << played.error().message;
  }
}

INSTANTIATE_TEST_SUITE_P(Scenarios, KubeletWithPrograms,
                         testing::Values("probes.yaml", "termination.yaml", "volumes.yaml", "driver-sockets.yaml",
                                         "classic-device-plugin.yaml"));

}  // namespace
}  // namespace fauxlet::fakes::kubelet
