#include "fauxlet/controllers/module.hpp"
#include "src/controllers/module/context.hpp"
#include "tests/src/controllers/module/objects.hpp"

namespace fauxlet::controllers::module {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Return;

auto exits_with(int code) {
  return
      [code](const std::vector<std::string>& /*arguments*/) { return plugin::at_once(CommandResult{code, "", "why"}); };
}

class ModulePrograms : public testing::Test, protected plugin::MockedProcess {
 protected:
  int run_kmod(const std::string& action, const std::string& config) {
    EXPECT_TRUE(files.disk.put("/config.yaml", config));
    process.args = {"kmod", action, "/config.yaml"};
    return run(run_worker(process));
  }
};

TEST_F(ModulePrograms, TheWorkerRemovesInTreeModulesThatExistAndThenLoads) {
  ASSERT_TRUE(files.disk.put("/host/lib/modules/6.1.0/kernel/net/old.ko.zst", ""));
  const testing::InSequence in_order;
  EXPECT_CALL(commands, run(ElementsAre("modprobe", "-rv", "old"))).WillOnce(exits_with(0));
  EXPECT_CALL(commands, run(ElementsAre("modprobe", "-vd", "/tmp/opt", "-f", "a", "x=1"))).WillOnce(exits_with(0));
  EXPECT_EQ(run_kmod("load", R"({kernelVersion: 6.1.0, inTreeModulesToRemove: [old, ol], modprobe: {
      dirName: /opt, moduleName: a, parameters: [x=1], args: {load: [-f], unload: [-q]}}})"),
            0);
}

TEST_F(ModulePrograms, TheWorkerRemovesItsOwnFirmwareOnlyAfterTheUnload) {
  for (const char* path : {"/tmp/fw/a/1.bin", "/lib/firmware/a/1.bin", "/lib/firmware/a/other.bin"})
    ASSERT_TRUE(files.disk.put(path, ""));
  const std::string config =
      "{modprobe: {dirName: /opt, moduleName: a, modulesLoadingOrder: [a, b], firmwarePath: /fw}}";
  EXPECT_CALL(commands, run(ElementsAre("modprobe", "-rvd", "/tmp/opt", "a", "b")))
      .WillOnce(exits_with(1))
      .WillOnce(exits_with(0));
  EXPECT_EQ(run_kmod("unload", config), 1);
  EXPECT_THAT(log, HasSubstr("modprobe exited with 1: why"));
  EXPECT_THAT(*files.list("/lib/firmware/a"), ElementsAre("1.bin", "other.bin"));
  EXPECT_EQ(run_kmod("unload", config), 0);
  EXPECT_THAT(*files.list("/lib/firmware/a"), ElementsAre("other.bin"));
}

TEST_F(ModulePrograms, TheWorkerLoadsNothingWithoutItsFirmware) {
  ASSERT_TRUE(files.disk.put("/tmp/fw/1.bin", ""));
  EXPECT_CALL(files, write).WillOnce(Return(Error{"no space left on device"}));
  EXPECT_EQ(run_kmod("load", "{modprobe: {moduleName: a, firmwarePath: /fw}}"), 1);
  EXPECT_THAT(log, HasSubstr("no space left"));
}

TEST_F(ModulePrograms, TheWorkerRefusesBadInput) {
  EXPECT_EQ(run_kmod("reload", "{modprobe: {}}"), 1);
  EXPECT_THAT(log, HasSubstr("usage:"));
  EXPECT_EQ(run_kmod("load", "["), 1);
  EXPECT_THAT(log, HasSubstr("is no YAML map"));
}

TEST_F(ModulePrograms, TheExampleDriverExitsIfItsPortIsTaken) {
  process.env["HEALTHCHECK_PORT"] = "51515";
  EXPECT_CALL(ports, listen(51515, _)).WillOnce([](int, const PortService&) {
    return Error{"address already in use"};
  });
  EXPECT_CALL(links, serve).Times(0);
  EXPECT_EQ(run(run_example_driver(process)), 1);
  EXPECT_THAT(log, HasSubstr("address already in use"));
}

TEST_F(ModulePrograms, TheOperatorNeedsAWorkerImage) {
  EXPECT_EQ(run(run_operator(process)), 1);
  EXPECT_THAT(log, HasSubstr("RELATED_IMAGE_WORKER"));
}

TEST_F(ModulePrograms, AFailedWriteStopsNoOtherAndIsRetried) {
  ON_CALL(api, respond).WillByDefault(Return(plugin::answer_with(Json::map())));
  EXPECT_CALL(api, respond).Times(testing::AnyNumber());
  EXPECT_CALL(api, respond(plugin::is_request(kube::Verb::Create, kube::kDaemonSets)))
      .WillOnce(Return(kube::ApiError{500, "InternalError", "etcd is unwell", {}}));
  EXPECT_CALL(api, respond(plugin::is_request(kube::Verb::Delete, kube::kPods)))
      .WillOnce(Return(kube::ApiError{404, "NotFound", "already gone", {}}));
  Context context(executor, api, "worker", true);
  Plan plan;
  plan.create(kube::kDaemonSets, kube::Object(kube::kDaemonSets, {"default", "a"}));
  plan.remove(kube::kPods, kube::Object(kube::kPods, {"default", "b"}));
  EXPECT_EQ(run(context.carry_out(plan, {})).failure, "cannot create DaemonSet default/a: etcd is unwell");
}

}  // namespace
}  // namespace fauxlet::controllers::module
