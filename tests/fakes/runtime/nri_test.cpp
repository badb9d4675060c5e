#include "tests/fakes/runtime/test_runtime.hpp"

namespace fauxlet::fakes::runtime {
namespace {

using plugin::at_once;
using plugin::ContainerAdjustment;
using plugin::ContainerUpdates;
using plugin::NriContainer;
using plugin::RpcResult;
using testing::Field;
using testing::HasSubstr;
using testing::Return;
using Adjusted = RpcResult<ContainerAdjustment>;
using Updated = RpcResult<ContainerUpdates>;

class MockNriPlugin : public plugin::NriPlugin {
 public:
  MockNriPlugin() {
    ON_CALL(*this, synchronize).WillByDefault([](const auto&) { return at_once<Updated>(ContainerUpdates()); });
    ON_CALL(*this, stop_container).WillByDefault([](const auto&) { return at_once<Updated>(ContainerUpdates()); });
    ON_CALL(*this, remove_container).WillByDefault([](const auto&) { return at_once(RpcResult<>()); });
  }

  MOCK_METHOD(Task<Updated>, synchronize, (std::vector<NriContainer>), (override));
  MOCK_METHOD(Task<Adjusted>, create_container, (NriContainer), (override));
  MOCK_METHOD(Task<Updated>, stop_container, (NriContainer), (override));
  MOCK_METHOD(Task<RpcResult<>>, remove_container, (NriContainer), (override));
  MOCK_METHOD(bool, wants, (plugin::NriEvent), (const, override));
  MOCK_METHOD(Task<RpcResult<>>, on_event, (plugin::NriEvent, NriContainer), (override));
};

Task<int> stay_connected(Process& process, plugin::NriPlugin& plugin, std::string& ending) {
  const plugin::NriIdentity identity{"test", "00"};
  const Error reason = co_await process.links.run_nri(std::string(plugin::kNriSocket), identity, plugin);
  ending = reason.message;
  co_return 1;
}

Task<Adjusted> never_answer() {
  co_await forever();
  co_return ContainerAdjustment();
}

class NriTest : public RuntimeTest {
 protected:
  Program program() {
    return [this](Process& process) { return stay_connected(process, plugin_, ending_); };
  }
  void connect() {
    running_.push_back(host_.run({.name = "nri"}, program()));
    platform_.loop.run_for(20ms);
  }

  testing::NiceMock<MockNriPlugin> plugin_;
  std::string ending_;
  std::vector<std::unique_ptr<host::RunningProgram>> running_;
};

TEST_F(NriTest, APluginIsToldOfLiveContainersAndMayPinThem) {
  runtime_->end_container(start(container("app")), 0);
  const std::string id = start(container("app"));
  EXPECT_CALL(plugin_, synchronize(testing::ElementsAre(Field(&NriContainer::id, id))))
      .WillOnce(Return(at_once<Updated>(ContainerUpdates{{id, "0-3"}, {id, ""}, {"gone", "1"}})));
  connect();
  const auto changes = platform_.recorded<CpusetChanged>();
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_EQ(changes[0].cpuset, "0-3");
}

TEST_F(NriTest, OthersAreUpdatedBeforeTheAdjustedContainerExists) {
  const std::string other = start(container("app"));
  connect();
  EXPECT_CALL(plugin_, create_container)
      .WillOnce(Return(at_once<Adjusted>(ContainerAdjustment{"0-1", {{"A", "1"}}, {{other, "2-7"}}})));
  const std::string id = *create(container("app"));
  EXPECT_EQ(std::get<CpusetChanged>(platform_.records.rbegin()[1]).cpuset, "2-7");
  EXPECT_EQ(std::get<ContainerCreated>(platform_.records.back()).cpuset, "0-1");
  EXPECT_EQ(std::get<ContainerCreated>(platform_.records.back()).env.at("A"), "1");

  const testing::InSequence in_order;
  EXPECT_CALL(plugin_, stop_container(Field(&NriContainer::id, id)));
  EXPECT_CALL(plugin_, remove_container(Field(&NriContainer::id, id)));
  runtime_->remove_container(id);
  platform_.loop.run_for(20ms);
}

TEST_F(NriTest, ARefusalFailsTheCreation) {
  connect();
  EXPECT_CALL(plugin_, create_container)
      .WillOnce(Return(at_once<Adjusted>(plugin::RpcError{plugin::RpcCode::Unknown, "mine"})));
  EXPECT_THAT(create(container("app")).error().message,
              HasSubstr("NRI adjustment for container: rpc error: code = Unknown desc = mine"));
  EXPECT_TRUE(runtime_->pod("uid")->containers.empty());
}

TEST_F(NriTest, TwoPluginsMayNotBothPin) {
  connect();
  connect();
  ON_CALL(plugin_, create_container).WillByDefault([](const auto&) {
    return at_once<Adjusted>(ContainerAdjustment{"1", {}, {}});
  });
  EXPECT_THAT(create(container("app")).error().message, HasSubstr("both tried to set CPUSetCPUs"));
}

TEST_F(NriTest, TwoPluginsMayNotSetOneVariableUnlessTheLaterRemovesIt) {
  connect();
  connect();
  ContainerAdjustment adjustment{.env = {{"SHARED", "1"}}};
  ON_CALL(plugin_, create_container).WillByDefault([&](const auto&) { return at_once<Adjusted>(adjustment); });
  EXPECT_THAT(create(container("app")).error().message, HasSubstr("both tried to set Env SHARED"));
  adjustment.removed.env = {"SHARED"};
  EXPECT_TRUE(create(container("app")));
}

TEST_F(NriTest, AReplyMayNotUpdateTheContainerThatIsCreated) {
  connect();
  EXPECT_CALL(plugin_, create_container).WillOnce([](const NriContainer& created) {
    return at_once<Adjusted>(ContainerAdjustment{.updates = {{created.id, "1"}}});
  });
  EXPECT_THAT(create(container("app")).error().message, HasSubstr("during creation"));
}

TEST_F(NriTest, TwoUpdatesOfOneCpusetClashUnlessOneMayFail) {
  const std::string other = start(container("app"));
  connect();
  ContainerAdjustment adjustment{.updates = {{other, "1"}, {other, "2"}}};
  ON_CALL(plugin_, create_container).WillByDefault([&](const auto&) { return at_once<Adjusted>(adjustment); });
  EXPECT_THAT(create(container("app")).error().message, HasSubstr("both tried to set CPUSetCPUs"));
  adjustment.updates[1].ignore_failure = true;
  EXPECT_TRUE(create(container("app")));
  EXPECT_THAT(platform_.recorded<CpusetChanged>(), testing::ElementsAre(Field(&CpusetChanged::cpuset, "1")));
}

TEST_F(NriTest, APluginSeesResourcesLabelsAndMountsAndChangesThem) {
  sandbox_ = add_sandbox(
      R"({metadata: {namespace: team, name: big, uid: a-b}, status: {qosClass: Burstable}, spec: {containers: [
      {name: main, resources: {requests: {cpu: 500m, memory: 8Gi}, limits: {cpu: 2, memory: 8Gi}}}]}})");
  ASSERT_TRUE(
      host_.disk().put("/etc/cdi/card.yaml",
                       "{cdiVersion: 0.5.0, kind: a.com/card, devices: [{name: a, containerEdits: {env: [CARD=a]}}]}"));
  connect();
  NriContainer seen;
  EXPECT_CALL(plugin_, create_container).WillOnce([&seen](const NriContainer& created) {
    seen = created;
    return at_once<Adjusted>(ContainerAdjustment{.mounts = {{"/new", "bind", "/opt", {"rbind"}}},
                                                 .cdi_devices = {"a.com/card=a"},
                                                 .removed = {.env = {"OLD"}, .mounts = {"/old"}}});
  });
  ASSERT_TRUE(create({.name = "main", .image = "app", .env = {{"OLD", "1"}}, .mounts = {{"/old", "/tmp", true}}}));
  EXPECT_THAT(seen.resources, testing::FieldsAre(512, 200'000, 100'000, 8LL << 30, std::nullopt, testing::_));
  EXPECT_EQ(seen.oom_score_adjustment, 750);
  EXPECT_EQ(seen.cgroup_parent, "/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-poda_b.slice");
  EXPECT_EQ(seen.labels.at("io.kubernetes.pod.name"), "big");
  EXPECT_EQ(seen.mounts.back(), (plugin::NriMount{"/old", "bind", "/tmp", {"rbind", "rprivate", "ro"}}));

  const ContainerCreated created = platform_.recorded<ContainerCreated>().back();
  EXPECT_THAT(created.env, testing::ElementsAre(testing::Pair("CARD", "a")));
  EXPECT_THAT(created.mounts, testing::ElementsAre(testing::Pair("/new", "/opt")));
}

TEST_F(NriTest, APluginHearsOfAPodsWholeLifeAndMayRefuseItsStart) {
  using enum plugin::NriEvent;
  std::vector<plugin::NriEvent> heard;
  std::optional<plugin::NriEvent> refused;
  ON_CALL(plugin_, wants).WillByDefault(Return(true));
  ON_CALL(plugin_, create_container).WillByDefault([](const auto&) {
    return at_once<Adjusted>(ContainerAdjustment());
  });
  ON_CALL(plugin_, on_event).WillByDefault([&](plugin::NriEvent event, const auto&) {
    heard.push_back(event);
    return at_once(event == refused ? RpcResult<>(plugin::RpcError{plugin::RpcCode::Unknown, "no"}) : RpcResult<>());
  });
  connect();
  const std::string first = std::exchange(sandbox_, add_sandbox("{metadata: {name: other, uid: other}}"));
  start(container("app"));
  runtime_->remove_sandbox(std::exchange(sandbox_, first));
  platform_.loop.run_for(50ms);
  EXPECT_THAT(heard, testing::ElementsAre(RunPodSandbox, PostCreateContainer, StartContainer, PostStartContainer,
                                          StopPodSandbox, RemovePodSandbox));

  refused = StartContainer;
  EXPECT_THAT(platform_.run(runtime_->start_container(kubelet_, *create(container("app")))).error().message,
              HasSubstr("NRI container start failed"));
  EXPECT_EQ(latest().reason, "StartError");
  refused = RunPodSandbox;
  const kube::Pod pod = kube::Object(plugin::from_yaml("{metadata: {name: third, uid: third}}"));
  EXPECT_THAT(platform_.run(runtime_->run_sandbox(kubelet_, pod, 0)).error().message,
              HasSubstr("NRI RunPodSandbox failed"));
  EXPECT_EQ(runtime_->pod("third"), nullptr);
}

TEST_F(NriTest, AContainerRemembersThePluginThatMissedItUntilThatIsBack) {
  connect();
  running_.clear();
  start(container("app"));
  EXPECT_THAT(latest().missed_nri_plugins, testing::ElementsAre("test"));
  connect();
  EXPECT_THAT(latest().missed_nri_plugins, testing::IsEmpty());
}

TEST_F(NriTest, AHungPluginIsDroppedAndTheContainerIsMadeWithoutIt) {
  connect();
  EXPECT_CALL(plugin_, create_container).WillOnce(Return(never_answer()));
  start(container("app"));
  start(container("app"));
  EXPECT_THAT(ending_, HasSubstr("DeadlineExceeded"));
}

TEST_F(NriTest, AFailedSynchronizeEndsTheConnection) {
  EXPECT_CALL(plugin_, synchronize)
      .WillOnce(Return(at_once<Updated>(plugin::RpcError{plugin::RpcCode::Unknown, "clash"})));
  connect();
  EXPECT_THAT(ending_, HasSubstr("clash"));
}

TEST_F(NriTest, AContainerNeedsTheSocketMounted) {
  programs_["plugin"] = program();
  start(container("plugin"));
  EXPECT_EQ(ending_, "dial unix /var/run/nri/nri.sock: connect: no such file or directory");
}

}  // namespace
}  // namespace fauxlet::fakes::runtime
