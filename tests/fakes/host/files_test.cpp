#include "fakes/host/commands.hpp"
#include "fakes/host/host.hpp"
#include "tests/fakes/host/test_platform.hpp"

namespace fauxlet::fakes::host {
namespace {

using plugin::verdict;
using testing::ElementsAre;
using testing::Return;

TEST(Disk, ListsOnlyChildrenHoweverTheyAreNamed) {
  Disk disk;
  for (const char* path : {"/d/a/x", "/d/a-b", "/d/a.c/y/z", "/d/a0", "/d-e/f"}) ASSERT_TRUE(disk.put(path, ""));
  EXPECT_THAT(*disk.list("/d"), ElementsAre("a", "a-b", "a.c", "a0"));
  ASSERT_TRUE(disk.remove("/d/a"));
  EXPECT_THAT(*disk.list("/d/"), ElementsAre("a-b", "a.c", "a0"));
  EXPECT_THAT(*disk.list("/"), ElementsAre("d", "d-e"));
}

TEST(Disk, FailsAsGoDoes) {
  Disk disk;
  ASSERT_TRUE(disk.put("/d/file", "x"));
  EXPECT_EQ(verdict(disk.read("/nope")), "open /nope: no such file or directory");
  EXPECT_EQ(verdict(disk.read("/d")), "read /d: is a directory");
  EXPECT_EQ(verdict(disk.write("/nope/file", "")), "open /nope/file: no such file or directory");
  EXPECT_EQ(verdict(disk.make_directories("/d/file/sub")), "mkdir /d/file/sub: not a directory");
  EXPECT_EQ(verdict(disk.rename("/d", "/d/sub")), "rename /d /d/sub: invalid argument");
}

TEST(Disk, RenamesWholeTrees) {
  Disk disk;
  ASSERT_TRUE(disk.put("/a/b/c", "x"));
  ASSERT_TRUE(disk.rename("/a", "/z"));
  EXPECT_EQ(*disk.read("/z/b/c"), "x");
  EXPECT_EQ(disk.type("/a"), FileType::Missing);
}

class HostFiles : public testing::Test {
 protected:
  static NodeSpec spec() {
    NodeSpec node;
    node.name = "n1";
    node.topology = Topology{2, 4, 4, 2};
    node.files = {{"/var/run/cdi/a.json", "run"}, {"/etc/a", "etc"}, {"/sys/devices/system/cpu/smt/control", "off"}};
    return node;
  }
  std::string sysfs(const std::string& path) { return *host_.disk().read("/sys/devices/system/" + path); }

  TestPlatform platform_;
  Host host_{platform_, spec()};
};

TEST_F(HostFiles, ARebootEmptiesRunAndChangesBootIdAndKernel) {
  EXPECT_EQ(*host_.disk().read("/run/cdi/a.json"), "run");
  const std::string boot = host_.boot_id();
  host_.set_next_kernel("6.9.0");
  EXPECT_EQ(run_command(host_, host_.files(), {"/bin/uname", "-r"}).output, "6.1.0\n");
  host_.power_off();
  host_.power_on();
  EXPECT_THAT(*host_.disk().list("/var/run"), ElementsAre());
  EXPECT_EQ(*host_.disk().read("/etc/a"), "etc");
  EXPECT_NE(host_.boot_id(), boot);
  EXPECT_EQ(run_command(host_, host_.files(), {"uname", "-r"}).output, "6.9.0\n");
}

TEST_F(HostFiles, AnUnknownCommandIsReported) {
  EXPECT_EQ(run_command(host_, host_.files(), {"nvidia-smi"}).exit_code, 127);
  EXPECT_THAT(platform_.recorded<NotModelled>().at(0).what, testing::HasSubstr("nvidia-smi"));
}

TEST_F(HostFiles, SysfsFollowsTheTopologyUnlessAFileOverridesIt) {
  EXPECT_EQ(sysfs("cpu/online"), "0-15\n");
  EXPECT_EQ(sysfs("cpu/cpu14/topology/physical_package_id"), "1\n");
  EXPECT_EQ(sysfs("cpu/cpu14/topology/core_id"), "2\n");
  EXPECT_EQ(sysfs("cpu/cpu14/topology/thread_siblings_list"), "6,14\n");
  EXPECT_EQ(sysfs("cpu/cpu14/node3/cpulist"), "6-7,14-15\n");
  EXPECT_EQ(sysfs("cpu/smt/control"), "off");
}

TEST(Topology, MustMakeAMachine) {
  EXPECT_TRUE((Topology{2, 1, 4, 2}.validate()));
  EXPECT_FALSE((Topology{0, 0, 4, 1}.validate()));
  EXPECT_FALSE((Topology{2, 3, 3, 1}.validate()));
  EXPECT_FALSE((Topology{1 << 20, 0, 1 << 20, 1 << 20}.validate()));
}

TEST_F(HostFiles, AViewReachesTheNodeOnlyThroughItsMounts) {
  FileView view(platform_, "n1", host_.disk(), {{"/host", "/", true}, {"/host/specs", "/var/run/cdi", false}});
  EXPECT_EQ(*view.read("/host/etc/a"), "etc");
  EXPECT_EQ(verdict(view.write("/host/etc/a", "")), "open /host/etc/a: read-only file system");
  EXPECT_EQ(verdict(view.read("/host/specs/b.json")), "open /host/specs/b.json: no such file or directory");
  EXPECT_EQ(view.type("/host/specs/../../etc/a"), FileType::Missing);

  ASSERT_TRUE(write_atomically(view, "/host/specs/b.json", "mounted"));
  ASSERT_TRUE(write_atomically(view, "/var/run/cdi/c.json", "private"));
  EXPECT_THAT(*host_.disk().list("/run/cdi"), ElementsAre("a.json", "b.json"));
  EXPECT_EQ(*view.private_files().read("/var/run/cdi/c.json"), "private");
  EXPECT_THAT(verdict(view.rename("/var/run/cdi/c.json", "/host/specs/c.json")), testing::HasSubstr("cross-device"));
}

TEST_F(HostFiles, WriteFaultsAreAskedWithTheNodesPath) {
  FileView view(platform_, "n1", host_.disk(), {{"/specs", "/var/run/cdi", false}});
  EXPECT_CALL(platform_.mock_faults, on_write("n1", "/run/cdi/a.json")).WillRepeatedly(Return("disk full"));
  EXPECT_EQ(verdict(view.write("/specs/a.json", "new")), "open /specs/a.json: disk full");
  EXPECT_EQ(verdict(view.remove("/specs/a.json")), "remove /specs/a.json: disk full");
  EXPECT_EQ(*view.read("/specs/a.json"), "run");
}

}  // namespace
}  // namespace fauxlet::fakes::host
