// The outside programs are real gRPC and ttrpc ends in this process, on the sockets of the node's folder.

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fakes/host/host.hpp"
#include "fakes/host/sockets.hpp"
#include "src/wire/grpc/plugin_server.hpp"
#include "src/wire/grpc/remote_plugin.hpp"
#include "tests/fakes/host/real/live_platform.hpp"

namespace fauxlet::fakes::host {
namespace {

using plugin::DraVersion;
using plugin::RpcCode;
using plugin::RpcResult;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::Return;

constexpr const char* kOutsideSocket = "/var/lib/gpu.sock";

struct OutsideDriver final : plugin::DraPlugin, plugin::DraHealth {
  Task<RpcResult<plugin::PrepareReply>> node_prepare_resources(std::vector<plugin::ClaimRef> claims) override {
    ++calls;
    if (hangs) co_await forever();
    plugin::PrepareReply reply;
    reply[claims.at(0).uid].devices.resize(1);
    co_return reply;
  }
  Task<RpcResult<plugin::UnprepareReply>> node_unprepare_resources(std::vector<plugin::ClaimRef> /*claims*/) override {
    co_return plugin::UnprepareReply();
  }
  Subscription node_watch_resources(Sink send) override {
    send({{.pool_name = "n1", .device_name = "dev-0"}});
    auto subscription = Subscription::open();
    stream = subscription.token();
    return subscription;
  }

  int calls = 0;
  bool hangs = false;
  Subscription::Token stream;
};

struct ListingRegistrar final : plugin::DevicePluginRegistrar {
  Task<RpcResult<>> register_plugin(plugin::RegisterRequest request) override {
    resources.push_back(request.resource_name);
    co_return RpcResult<>();
  }

  std::vector<std::string> resources;
};

class RealSocket : public testing::Test {
 protected:
  ~RealSocket() override { platform.loop.shut_down(); }

  std::unique_ptr<wire::GrpcServer> serve_at(const std::string& real_path) {
    auto served =
        wire::serve_plugin(platform.reactor(), program, real_path, {.dra_v1beta1 = &driver, .dra_health = &driver});
    EXPECT_TRUE(served) << served.error().message;
    return std::move(*served);
  }
  std::unique_ptr<wire::GrpcServer> serve() { return serve_at(host.share("/var/lib").value_or("") + "/gpu.sock"); }

  Task<RpcResult<plugin::PrepareReply>> prepare(DraVersion version = DraVersion::V1Beta1) {
    return channel->dra(version).node_prepare_resources({{"default", "gpu", "uid"}});
  }

  /// As an outside device plugin does.
  RpcResult<> register_at(const std::string& real_path, const std::string& resource) {
    const auto remote = wire::dial_plugin(platform.reactor(), platform.kubelet, real_path, {});
    if (!remote) return plugin::RpcError{RpcCode::Unavailable, remote.error().message};
    return platform.run((*remote)->services().registrar->register_plugin({"v1beta1", "fpga.sock", resource}));
  }

  LivePlatform platform;
  OutsideDriver driver;
  ListingRegistrar registrar;
  sim::VirtualExecutor& program = platform.loop.start("outside");
  Host host{platform, {.name = "n1"}};
  std::unique_ptr<Channel> channel = host.dial(platform.kubelet, {.path = kOutsideSocket, .plugin = "gpu.example.com"});
};

TEST_F(RealSocket, CallsAreRecordedAndSubjectToFaults) {
  const auto server = serve();
  EXPECT_EQ(platform.run(prepare())->at("uid").devices.size(), 1U);
  EXPECT_EQ(platform.run(prepare(DraVersion::V1)).error().code, RpcCode::Unimplemented);
  EXPECT_CALL(platform.mock_faults, on_call("n1", "gpu.example.com", "NodePrepareResources"))
      .WillOnce(Return(CallFault{.error = "broken"}));
  EXPECT_EQ(platform.run(prepare()).error().description, "broken");
  EXPECT_EQ(driver.calls, 1);
  EXPECT_THAT(platform.recorded<CallStarted>().at(0).claims, ElementsAre("gpu"));
  EXPECT_EQ(platform.recorded<CallFinished>().size(), 3U);
}

TEST_F(RealSocket, AProgramIsSeenToComeToCrashAndToReturn) {
  std::vector<std::pair<std::string, bool>> files;
  std::vector<bool> connections;
  const auto file_watch = host.watch_sockets(
      platform.kubelet, "/var/lib", [&](const std::string& path, bool present) { files.emplace_back(path, present); });
  const auto watch = channel->on_connection([&](bool connected) { connections.push_back(connected); });
  auto server = serve();
  ASSERT_TRUE(platform.run_until([&] { return connections.size() == 1; }));
  server.reset();
  ASSERT_TRUE(platform.run_until([&] { return connections.size() == 2; }));
  EXPECT_THAT(platform.run(prepare()).error().description, HasSubstr("connection refused"));
  server = serve();
  ASSERT_TRUE(platform.run_until([&] { return connections.size() == 3; }));
  EXPECT_TRUE(platform.run(prepare()));
  EXPECT_THAT(connections, ElementsAre(true, false, true));
  EXPECT_THAT(files, ElementsAre(Pair(kOutsideSocket, true), Pair(kOutsideSocket, false), Pair(kOutsideSocket, true)));
}

Task<> keep_code(Task<RpcResult<plugin::PrepareReply>> call, std::optional<RpcCode>& code) {
  const auto reply = co_await call;
  if (!reply) code = reply.error().code;
}

TEST_F(RealSocket, ACrashFailsTheCallUnderWay) {
  driver.hangs = true;
  auto server = serve();
  std::optional<RpcCode> code;
  platform.kubelet.spawn(keep_code(prepare(), code));
  ASSERT_TRUE(platform.run_until([&] { return driver.calls == 1; }));
  server.reset();
  ASSERT_TRUE(platform.run_until([&] { return code.has_value(); }));
  EXPECT_EQ(code, RpcCode::Unavailable);
}

TEST_F(RealSocket, AStreamEndsWithItsKubelet) {
  const auto server = serve();
  auto kubelet_life = host.sockets().hold_real_connections();
  std::vector<plugin::DeviceHealth> reports;
  const auto stream = channel->dra_health().node_watch_resources(
      [&](std::vector<plugin::DeviceHealth> sent) { reports = std::move(sent); });
  ASSERT_TRUE(platform.run_until([&] { return !reports.empty(); }));
  EXPECT_EQ(reports[0].device_name, "dev-0");
  EXPECT_TRUE(driver.stream.active());
  kubelet_life.reset();
  EXPECT_TRUE(platform.run_until([&] { return !driver.stream.active(); }));
  EXPECT_TRUE(platform.run(prepare()));
}

TEST_F(RealSocket, ALinkLeadsToNoSocketBeyondTheNode) {
  const std::string beside = platform.folder().value_or("") + "/beside.sock";
  const auto server = serve_at(beside);
  std::filesystem::create_symlink(beside, host.share("/var/lib").value_or("") + "/gpu.sock");
  EXPECT_THAT(platform.run(prepare()).error().description, HasSubstr("no such file or directory"));
  EXPECT_EQ(driver.calls, 0);
}

TEST_F(RealSocket, TheKubeletsSocketIsRealOnceSharedAndThroughARestart) {
  ASSERT_TRUE(host.disk().make_directories(plugin::kDevicePluginDirectory));
  auto kubelet_life = host.sockets().hold_real_connections();
  auto serving = host.serve(platform.kubelet, plugin::kKubeletSocket, {.registrar = &registrar});
  const std::string socket = host.share(plugin::kDevicePluginDirectory).value_or("") + "/kubelet.sock";
  EXPECT_TRUE(register_at(socket, "example.com/first"));

  serving->cancel();
  kubelet_life.reset();
  EXPECT_THAT(register_at(socket, "example.com/lost").error().description, HasSubstr("connection refused"));

  serving = host.serve(platform.kubelet, plugin::kKubeletSocket, {.registrar = &registrar});
  EXPECT_TRUE(register_at(socket, "example.com/second"));
  EXPECT_THAT(registrar.resources, ElementsAre("example.com/first", "example.com/second"));
}

}  // namespace
}  // namespace fauxlet::fakes::host
