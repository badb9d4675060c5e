#include "fauxlet/plugin/driver.hpp"

#include <fmt/format.h>

#include "fauxlet/plugin/claim_specs.hpp"
#include "tests/support/mock_seams.hpp"

namespace fauxlet::plugin {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Return;
using Prepared = Result<std::vector<Device>>;

class MockDriver : public Driver {
 public:
  MOCK_METHOD(Task<Prepared>, prepare, (kube::ResourceClaim), (override));
  MOCK_METHOD(Task<Result<>>, unprepare, (ClaimRef), (override));
};

Json allocated_claim(std::string_view name) {
  return from_yaml(
      fmt::format("{{metadata: {{name: {0}, uid: {0}-uid}}, status: {{allocation: {{devices: {{}}}}}}}}", name));
}

class DriverServerTest : public testing::Test, protected MockedProcess {
 protected:
  DriverServerTest() {
    ON_CALL(api, respond).WillByDefault([](const kube::Request& sent) {
      return answer_with(allocated_claim(sent.key.name));
    });
  }

  Task<> start_into(std::string& outcome) {
    const auto started = co_await server_.start();
    outcome = verdict(started);
  }
  Task<> prepare_in_background(std::string name) {
    const std::vector<ClaimRef> claims{{"default", name, name + "-uid"}};
    std::ignore = co_await server_.node_prepare_resources(claims);
  }
  Registration& registration() {
    return *served.at("/var/lib/kubelet/plugins_registry/gpu.acme.com-reg.sock").registration;
  }

  testing::StrictMock<MockDriver> driver_;
  DriverServer server_{process, {"gpu.acme.com"}, driver_};
};

TEST_F(DriverServerTest, StartsOnceTheKubeletAcceptsIt) {
  std::string outcome;
  executor.spawn(start_into(outcome));
  loop.run_for(1s);
  const PluginInfo info = *run(registration().get_info());
  EXPECT_EQ(served.at(info.endpoint).dra_v1, &server_);
  EXPECT_THAT(info.supported_versions, ElementsAre("v1.DRAPlugin", "v1beta1.DRAPlugin"));
  EXPECT_EQ(outcome, "");

  ASSERT_TRUE(run(registration().notify_registration_status({true, ""})));
  loop.run_for(1ms);
  EXPECT_EQ(outcome, "ok");
}

TEST_F(DriverServerTest, GivesUpAfterThirtySecondsWithTheKubeletsReason) {
  std::string outcome;
  executor.spawn(start_into(outcome));
  loop.run_for(29s);
  ASSERT_TRUE(run(registration().notify_registration_status({false, "no such version"})));
  EXPECT_EQ(outcome, "");
  loop.run_for(1s);
  EXPECT_THAT(outcome, HasSubstr("within 30s; its last reason: no such version"));
}

TEST_F(DriverServerTest, ADriversErrorFailsOnlyItsClaim) {
  EXPECT_CALL(driver_, prepare)
      .WillOnce(Return(at_once<Prepared>(Error{"busy"})))
      .WillOnce(Return(at_once<Prepared>(std::vector<Device>(1))));
  const auto reply = run(server_.node_prepare_resources({{"default", "a", "a-uid"}, {"default", "b", "b-uid"}}));
  EXPECT_EQ(reply->at("a-uid").error, "busy");
  EXPECT_EQ(reply->at("b-uid").devices.size(), 1U);
}

TEST_F(DriverServerTest, AClaimThatIsMissingReplacedOrUnallocatedFailsTheWholeCall) {
  const auto failure = [this] {
    return run(server_.node_prepare_resources({{"default", "a", "a-uid"}, {"default", "b", "old"}}))
        .error()
        .description;
  };
  EXPECT_EQ(failure(), "claim default/b got replaced");
  EXPECT_CALL(api, respond)
      .WillOnce(Return(kube::ApiError{404, "NotFound", "not found", Json()}))
      .WillOnce(Return(answer_with(from_yaml("metadata: {uid: a-uid}"))));
  EXPECT_EQ(failure(), "retrieve claim default/a: not found");
  EXPECT_EQ(failure(), "claim default/a not allocated");
}

Task<Prepared> prepare_slowly(Executor& executor) {
  co_await sleep(executor, 1s, Wait::Work);
  co_return std::vector<Device>();
}

TEST_F(DriverServerTest, TheDriverGetsOneCallAtATime) {
  std::vector<Duration> began;
  EXPECT_CALL(driver_, prepare).WillRepeatedly([&](const kube::ResourceClaim&) {
    began.push_back(executor.now() - sim::Loop::kEpoch);
    return prepare_slowly(executor);
  });
  executor.spawn(prepare_in_background("a"));
  executor.spawn(prepare_in_background("b"));
  loop.run_for(5s);
  EXPECT_THAT(began, ElementsAre(0s, 1s));
}

TEST(OpaqueConfigs, ApplyByDriverAndByRequestOrItsParent) {
  const kube::ResourceClaim claim = kube::Object(from_yaml(R"(
    status: {allocation: {devices: {
      results: [{request: gpu/big, driver: mine}, {request: gpu/big, driver: other}],
      config: [{source: FromClass, opaque: {driver: mine, parameters: all}},
               {source: FromClaim, requests: [gpu], opaque: {driver: mine, parameters: parent}},
               {source: FromClaim, requests: [nic, gpu/big], opaque: {driver: mine, parameters: chosen}},
               {source: FromClaim, requests: [gpu/small], opaque: {driver: mine, parameters: passed-over}},
               {source: FromClaim, opaque: {driver: other, parameters: foreign}}]}}})"));
  const auto devices = devices_of(claim, "mine");
  ASSERT_EQ(devices.size(), 1U);
  std::vector<std::string> found;
  for (const OpaqueConfig& config : configs_for(claim, devices[0])) {
    found.push_back(config.parameters.str() + (config.from_claim ? "" : " of the class"));
  }
  EXPECT_THAT(found, ElementsAre("all of the class", "parent", "chosen"));
  EXPECT_THAT(prepared_device(devices[0], {}).request_names, ElementsAre("gpu"));
}

TEST(ClaimSpecs, AreFoundAgainByTheNextLife) {
  fakes::host::Disk disk;
  ClaimSpecs specs(disk, "acme.com/gpu");
  EXPECT_EQ(*specs.write("1-2", {{"A=1"}, {}, {}, Json()}), "acme.com/gpu=claim-1-2");
  ASSERT_TRUE(ClaimSpecs(disk, "acme.com/nic").write("3", {{"B=1"}, {}, {}, Json()}));
  ASSERT_TRUE(disk.put("/var/run/cdi/acme.com-gpu_claim-torn.json", "{"));

  const auto found = ClaimSpecs(disk, "acme.com/gpu").read_all();
  EXPECT_EQ(found.size(), 2U);
  EXPECT_THAT(found.at("1-2")->env, ElementsAre("A=1"));
  EXPECT_FALSE(found.at("torn"));
  ASSERT_TRUE(specs.remove("1-2"));
  EXPECT_FALSE(specs.read_all().contains("1-2"));
}

}  // namespace
}  // namespace fauxlet::plugin
