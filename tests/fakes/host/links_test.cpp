#include "fakes/host/host.hpp"
#include "tests/fakes/host/test_platform.hpp"

namespace fauxlet::fakes::host {
namespace {

using plugin::ClaimRef;
using plugin::PrepareReply;
using plugin::RpcResult;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Return;

constexpr const char* kSocket = "/var/lib/gpu.sock";

/// Takes a second to prepare.
struct SlowPlugin final : plugin::DraPlugin, plugin::DevicePlugin, plugin::DevicePluginRegistrar {
  Task<RpcResult<PrepareReply>> node_prepare_resources(std::vector<ClaimRef> claims) override {
    co_await sleep(*executor, 1s, Wait::Work);
    ++prepared;
    PrepareReply reply;
    reply[claims.at(0).uid].devices.resize(1);
    co_return reply;
  }
  Task<RpcResult<plugin::UnprepareReply>> node_unprepare_resources(std::vector<ClaimRef>) override {
    co_return plugin::UnprepareReply();
  }
  Subscription list_and_watch(Sink sink) override {
    send = std::move(sink);
    return Subscription::open();
  }
  Task<RpcResult<plugin::ContainerAllocation>> allocate(std::vector<std::string>) override {
    co_return plugin::ContainerAllocation();
  }
  Task<RpcResult<>> register_plugin(plugin::RegisterRequest request) override {
    co_return plugin::RpcError{plugin::RpcCode::Unknown, "no " + request.resource_name};
  }

  Executor* executor = nullptr;
  int prepared = 0;
  Sink send;
};

Task<int> serve_slowly(Process& process, SlowPlugin& plugin) {
  plugin.executor = &process.executor;
  const auto serving = process.links.serve(kSocket, {.dra_v1 = &plugin, .device_plugin = &plugin});
  co_await process.stopping.wait();
  co_return 0;
}

class HostLinks : public testing::Test {
 protected:
  std::unique_ptr<RunningProgram> start(Program program) {
    auto running = host_.run({.name = "gpu"}, std::move(program));
    platform_.loop.run_for(10ms);
    return running;
  }
  void start_plugin() {
    running_ = start([this](Process& process) { return serve_slowly(process, plugin_); });
  }
  Task<RpcResult<PrepareReply>> call(plugin::DraVersion version = plugin::DraVersion::V1) {
    return channel_->dra(version).node_prepare_resources({{"default", "claim", "uid"}});
  }
  void fail_with(CallFault fault) {
    EXPECT_CALL(platform_.mock_faults, on_call("n1", "gpu", "NodePrepareResources")).WillOnce(Return(fault));
  }
  std::string recorded_error() const { return platform_.recorded<CallFinished>().back().error; }

  TestPlatform platform_;
  Host host_{platform_, {.name = "n1"}};
  SlowPlugin plugin_;
  std::unique_ptr<RunningProgram> running_;
  std::unique_ptr<Channel> channel_ = host_.dial(platform_.kubelet, {kSocket, "gpu", 45s});
};

TEST_F(HostLinks, ACallTakesTransitTimeAndIsRecorded) {
  start_plugin();
  const Time began = platform_.loop.now();
  EXPECT_EQ(platform_.run(call())->at("uid").devices.size(), 1U);
  EXPECT_EQ(platform_.loop.now() - began, 1002ms);
  EXPECT_THAT(platform_.recorded<CallStarted>().at(0).claims, ElementsAre("claim"));
  EXPECT_EQ(recorded_error(), "");
}

TEST_F(HostLinks, ACallThatReachesNoServiceIsNotRecorded) {
  EXPECT_THAT(platform_.run(call()).error().str(), HasSubstr("code = Unavailable desc = connection error"));
  start_plugin();
  EXPECT_THAT(platform_.run(call(plugin::DraVersion::V1Beta1)).error().str(), HasSubstr("code = Unimplemented"));
  EXPECT_TRUE(platform_.recorded<CallStarted>().empty());
}

TEST_F(HostLinks, FaultsAnswerInThePluginsPlace) {
  start_plugin();
  fail_with({.error = "broken"});
  EXPECT_EQ(platform_.run(call()).error().str(), "rpc error: code = Unknown desc = broken");
  fail_with({.claim_error = "busy"});
  EXPECT_EQ(platform_.run(call())->at("uid").error, "busy");
  EXPECT_EQ(recorded_error(), "busy");
  fail_with({.omit = true});
  EXPECT_TRUE(platform_.run(call())->empty());
  EXPECT_THAT(recorded_error(), HasSubstr("left out"));
  EXPECT_EQ(plugin_.prepared, 0);
}

TEST_F(HostLinks, ThePluginFinishesACallThatItsCallerGaveUp) {
  start_plugin();
  fail_with({.delay = 1min});
  EXPECT_EQ(platform_.run(call()).error().str(), "rpc error: code = DeadlineExceeded desc = context deadline exceeded");
  platform_.kubelet.crash();
  channel_.reset();
  platform_.loop.run_for(1min);
  EXPECT_EQ(plugin_.prepared, 1);
}

TEST_F(HostLinks, ACallFailsAtOnceWhenThePluginDies) {
  start_plugin();
  const Timer power_cut = platform_.executor().after(500ms, Wait::Deadline, [this] { host_.power_off(); });
  EXPECT_THAT(platform_.run(call()).error().str(), HasSubstr("code = Unavailable"));
  EXPECT_LT(platform_.loop.now() - sim::Loop::kEpoch, 1s);
  EXPECT_EQ(plugin_.prepared, 0);
  EXPECT_THAT(recorded_error(), HasSubstr("EOF"));
}

TEST_F(HostLinks, WatchersSeeEachLifeComeAndGo) {
  start_plugin();
  std::vector<bool> files;
  std::vector<bool> listeners;
  const auto watch =
      host_.watch_sockets(platform_.kubelet, "/var/lib", [&](const auto&, bool is) { files.push_back(is); });
  const auto connection = channel_->on_connection([&](bool connected) { listeners.push_back(connected); });
  running_->terminate();
  platform_.loop.run_for(1ms);
  EXPECT_FALSE(channel_->connected());
  start_plugin();
  EXPECT_TRUE(channel_->connected());
  EXPECT_THAT(files, ElementsAre(true, false, true));
  EXPECT_THAT(listeners, ElementsAre(false, true));
}

TEST_F(HostLinks, AnOldLifeLeavesItsSuccessorsSocketAlone) {
  start_plugin();
  start_plugin();
  EXPECT_TRUE(platform_.run(call()));
}

TEST_F(HostLinks, DeviceListsArriveInOrderUntilTheReaderLeaves) {
  start_plugin();
  std::vector<std::size_t> sizes;
  auto stream = channel_->device_plugin().list_and_watch([&](const auto& devices) { sizes.push_back(devices.size()); });
  platform_.loop.run_for(10ms);
  for (const std::size_t size : {2U, 1U}) plugin_.send(std::vector<plugin::ListedDevice>(size));
  platform_.loop.run_for(10ms);
  stream.cancel();
  plugin_.send({});
  platform_.loop.run_for(10ms);
  EXPECT_THAT(sizes, ElementsAre(2, 1));
}

Task<int> register_fpga(Process& process, std::string& answer) {
  const plugin::RegisterRequest request{"v1beta1", "fpga.sock", "fpga"};
  const auto registered = co_await process.links.register_device_plugin("/var/lib/kubelet.sock", request);
  answer = registered.error().description;
  co_return 0;
}

TEST_F(HostLinks, AProgramReachesTheKubeletsSocket) {
  const auto serving = host_.serve(platform_.kubelet, "/var/lib/kubelet.sock", {.registrar = &plugin_});
  std::string answer;
  running_ = start([&](Process& process) { return register_fpga(process, answer); });
  EXPECT_EQ(answer, "no fpga");
}

Task<int> hold_port(Process& process, std::string& outcome) {
  const auto listening = process.ports.listen(9000, PortService());
  outcome = plugin::verdict(listening);
  co_await process.stopping.wait();
  co_return 0;
}

TEST_F(HostLinks, APortIsTakenUntilItsProgramDies) {
  std::string outcome;
  const Program program = [&](Process& process) { return hold_port(process, outcome); };
  auto first = start(program);
  const auto second = start(program);
  EXPECT_EQ(outcome, "listen tcp :9000: bind: address already in use");
  EXPECT_EQ(platform_.recorded<HostPortBound>().back().holder, "gpu");
  first.reset();
  const auto third = start(program);
  EXPECT_EQ(outcome, "ok");
}

}  // namespace
}  // namespace fauxlet::fakes::host
