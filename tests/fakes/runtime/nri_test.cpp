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
  EXPECT_THAT(create(container("app")).error().message, HasSubstr("both tried to set CPU pinning"));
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
