#include "fakes/scripted/scripted.hpp"

#include "fakes/host/host.hpp"
#include "fauxlet/cdi/registry.hpp"
#include "tests/fakes/host/test_platform.hpp"

namespace fauxlet::fakes::scripted {
namespace {

using testing::ElementsAre;
using testing::Pair;

class ScriptedTest : public testing::Test {
 protected:
  ScriptedTest() {
    ON_CALL(platform_.api, respond).WillByDefault([this](const kube::Request& sent) {
      if (sent.verb == kube::Verb::Patch) published_.push_back(sent.key.name);
      return plugin::answer_with(
          plugin::from_yaml(R"({metadata: {name: pair, uid: uid}, status: {allocation: {devices: {results: [
          {request: gpu/big, driver: gpu.com, pool: n1, device: a}, {request: gpu/big, driver: gpu.com, pool: n1, device: b},
          {request: nic, driver: nic.com, pool: n1, device: c}]}}}})"));
    });
  }

  void start(Program program, const std::string& socket) {
    running_.reset();
    running_ = host_.run({.name = "plugin"}, std::move(program));
    channel_ = host_.dial(platform_.kubelet, {join_path(plugin::kRegistryDirectory, socket), "plugin"});
    platform_.loop.run_for(10ms);
  }
  void start(const DriverSpec& spec) { start(driver_program(spec), "gpu.com.sock"); }
  void accept() {
    ASSERT_TRUE(platform_.run(channel_->registration().notify_registration_status({true, ""})));
    platform_.loop.run_for(10ms);
  }
  std::vector<plugin::Device> prepare() {
    return platform_.run(channel_->dra(plugin::DraVersion::V1).node_prepare_resources({{"default", "pair", "uid"}}))
        ->at("uid")
        .devices;
  }
  Result<cdi::Container> inject(const std::vector<std::string>& ids) {
    cdi::Registry registry;
    registry.read_all(host_.disk());
    return registry.inject({}, ids, host_.disk());
  }

  host::TestPlatform platform_;
  host::Host host_{platform_, {.name = "n1"}};
  std::unique_ptr<host::RunningProgram> running_;
  std::unique_ptr<host::Channel> channel_;
  std::vector<std::string> published_;
};

TEST_F(ScriptedTest, ADriverReturnsItsOwnDevicesWithIdsThatResolveAndChangeNothing) {
  start({.name = "gpu.com"});
  const auto devices = prepare();
  EXPECT_THAT(devices, ElementsAre(plugin::Device{{"gpu"}, "n1", "a", {"gpu.com/device=a"}},
                                   plugin::Device{{"gpu"}, "n1", "b", {"gpu.com/device=b"}}));
  EXPECT_TRUE(inject({"gpu.com/device=a", "gpu.com/device=b"})->env.empty());
}

TEST_F(ScriptedTest, AnIdThatDevicesShareHasTheEditsOfAll) {
  start({.name = "gpu.com",
         .cdi_devices = {"{driver}/claim={claim}"},
         .edits = plugin::from_yaml("env: ['{device}={request}@{pool}']")});
  EXPECT_THAT(inject(prepare().at(0).cdi_device_ids)->env, ElementsAre(Pair("a", "gpu@n1"), Pair("b", "gpu@n1")));
}

TEST_F(ScriptedTest, ADriverCanBeToldToWriteNoSpec) {
  start({.name = "gpu.com", .write_spec = false});
  EXPECT_FALSE(inject(prepare().at(0).cdi_device_ids));
}

TEST_F(ScriptedTest, ADriverPublishesAtEachStartAndAgainForTheKubeletThatBootsWithIt) {
  const DriverSpec spec{.name = "gpu.com", .devices = numbered_devices(1)};
  start(spec);
  EXPECT_THAT(published_, ElementsAre("n1-gpu.com"));
  accept();
  accept();
  EXPECT_EQ(published_.size(), 2U);

  start(spec);
  accept();
  EXPECT_EQ(published_.size(), 3U);

  host_.power_off();
  host_.power_on();
  start(spec);
  accept();
  EXPECT_EQ(published_.size(), 5U);
}

TEST_F(ScriptedTest, ADevicePluginsIdsResolveBeforeAnyAllocation) {
  start(device_plugin_program({"example.com/fpga", 2}), "example.com-fpga.sock");
  EXPECT_TRUE(inject({"example.com/fpga=dev-0", "example.com/fpga=dev-1"}));
  EXPECT_THAT(platform_.run(channel_->device_plugin().allocate({"dev-1"}))->cdi_devices,
              ElementsAre("example.com/fpga=dev-1"));
}

}  // namespace
}  // namespace fauxlet::fakes::scripted
