#include "fauxlet/controllers/lvm.hpp"
#include "src/controllers/lvm/api.hpp"
#include "src/controllers/lvm/lvm_tools.hpp"
#include "src/controllers/lvm/lvmd_config.hpp"
#include "tests/support/mock_seams.hpp"

namespace fauxlet::controllers::lvm {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::HasSubstr;

class LvmNode : public testing::Test, protected plugin::MockedProcess {
 protected:
  void expect_command(const std::string& name, const CommandResult& result) {
    EXPECT_CALL(commands, run(testing::Contains(name))).WillOnce([result](auto&&) { return plugin::at_once(result); });
  }
  Json saved_classes() { return plugin::from_yaml(*files.read(kLvmdConfigPath))["device-classes"]; }
};

TEST_F(LvmNode, TakesOnlyWholeBlankWritableDisks) {
  expect_command("lsblk", {0, R"({"blockdevices": [
      {"name": "/dev/sdf", "type": "disk", "size": 9, "ro": false, "fstype": null},
      {"name": "/dev/sda", "type": "disk", "size": 9, "ro": false, "fstype": null, "children": [{"name": "/dev/sda1"}]},
      {"name": "/dev/sdb", "type": "disk", "size": 9, "ro": false, "fstype": null},
      {"name": "/dev/sdc", "type": "disk", "size": 9, "ro": true, "fstype": null},
      {"name": "/dev/sdd", "type": "disk", "size": 9, "ro": false, "fstype": "LVM2_member"},
      {"name": "/dev/sde", "type": "disk", "size": 0, "ro": false, "fstype": null},
      {"name": "/dev/sdg", "type": "disk", "size": 9, "ro": false, "mountpoint": "/data"},
      {"name": "/dev/sdh", "type": "disk", "size": 9, "ro": false, "pttype": "gpt"},
      {"name": "/dev/sdi", "type": "disk", "size": 9, "ro": false, "maj:min": "8:128"},
      {"name": "/dev/sdj", "type": "disk", "size": 9, "ro": false},
      {"name": "/dev/sr0", "type": "rom", "size": 9, "ro": false, "fstype": null}]})",
                           ""});
  ASSERT_TRUE(write_atomically(files, "/proc/1/mountinfo", "20 1 8:128 / / rw - ext4 /dev/root rw\n"));
  ASSERT_TRUE(files.make_directories("/sys/block/sdj/holders/dm-0"));
  EXPECT_THAT(*run(list_blank_disks(commands, files)), ElementsAre("/dev/sdb", "/dev/sdf"));
}

TEST_F(LvmNode, FailedOrGarbledReportIsNotTakenForNoGroups) {
  expect_command("vgs", {5, "", "  locked\n"});
  EXPECT_EQ(plugin::verdict(run(list_volume_groups(commands))), "vgs exited with 5: locked");
  expect_command("vgs", {0, "WARNING", ""});
  EXPECT_THAT(plugin::verdict(run(list_volume_groups(commands))), HasSubstr("has no list"));
}

TEST_F(LvmNode, ConfigIsWrittenAsideAndOnlyWhenItChanges) {
  EXPECT_CALL(files, write("/etc/topolvm/lvmd.yaml.tmp", _)).Times(2);
  for (const std::vector<std::string>& groups : {std::vector<std::string>{}, {"b"}, {"b"}, {"a", "b"}, {"a"}})
    ASSERT_TRUE(save_device_classes(files, groups));
  EXPECT_EQ(
      saved_classes(),
      plugin::from_yaml("[{name: b, volume-group: b, default: true}, {name: a, volume-group: a, default: false}]"));
}

TEST_F(LvmNode, FaultyConfigIsMended) {
  for (const char* text : {"{{", "7", "device-classes: [{name: a, default: true}, {name: b, default: true}]"}) {
    ASSERT_TRUE(files.disk.put(kLvmdConfigPath, text));
    ASSERT_TRUE(save_device_classes(files, {"a", "b"}));
    EXPECT_EQ(saved_classes().item(0)["default"], true) << text;
    EXPECT_EQ(saved_classes().item(1)["default"], false) << text;
  }
}

TEST_F(LvmNode, FileCheckerLooksEveryFiveSeconds) {
  process.command = {"/usr/bin/bash", "-c", std::string(kFileCheckerScript)};
  const Time start = loop.now();
  const Timer write = executor.after(11s, Wait::Deadline, [this] { ASSERT_TRUE(files.disk.put(kLvmdConfigPath, "")); });
  EXPECT_EQ(run(lvm::run(process)), 0);
  EXPECT_EQ(loop.now() - start, 15s);
}

TEST_F(LvmNode, ImageRefusesWhatItCannotRun) {
  process.command = {"/usr/bin/bash", "-c", "true"};
  EXPECT_EQ(run(lvm::run(process)), 127);
  process.command = {"/vgmanager"};
  EXPECT_EQ(run(lvm::run(process)), 2);
  EXPECT_THAT(log, HasSubstr("NODE_NAME must be set"));
}

}  // namespace
}  // namespace fauxlet::controllers::lvm
