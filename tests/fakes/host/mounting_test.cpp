#include "fakes/host/mounting.hpp"

#include "fauxlet/core/text.hpp"
#include "tests/fakes/host/test_platform.hpp"

namespace fauxlet::fakes::host {
namespace {

class HostMounts : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(disk_.put("/data/file", "kept"));
    ASSERT_TRUE(disk_.make_directories("/mnt/one"));
    ASSERT_TRUE(disk_.make_directories("/mnt/two"));
  }

  CommandResult shell(const std::string& line) { return run_command(host_, host_.files(), split(line, ' ')); }
  std::string text_at(std::string_view path) { return disk_.read(path).value_or("missing"); }

  TestPlatform platform_;
  Host host_{platform_, {.name = "n1", .disks = {{.name = "sdb", .bytes = 101 << 20}}}};
  Disk& disk_ = host_.disk();
};

TEST_F(HostMounts, BindOfABindOutlivesTheFirstAndCannotBeRemoved) {
  ASSERT_EQ(shell("mount --bind /data /mnt/one").exit_code, 0);
  ASSERT_EQ(shell("mount -o bind /mnt/one /mnt/two").exit_code, 0);
  ASSERT_EQ(shell("umount /mnt/one").exit_code, 0);
  EXPECT_EQ(text_at("/mnt/one/file"), "missing");
  EXPECT_EQ(disk_.remove("/mnt").error().message, "remove /mnt: device or resource busy");
  EXPECT_EQ(text_at("/mnt/two/file"), "kept");
  EXPECT_NE(shell("umount /mnt/one").exit_code, 0);
}

TEST_F(HostMounts, LaterMountHidesTheEarlierAndPowerTakesBoth) {
  ASSERT_EQ(shell("mount --bind /data /mnt/one").exit_code, 0);
  ASSERT_EQ(shell("mount -t tmpfs tmpfs /mnt/one").exit_code, 0);
  EXPECT_EQ(text_at("/mnt/one/file"), "missing");
  ASSERT_TRUE(disk_.write("/mnt/one/secret", "gone"));
  ASSERT_EQ(shell("umount /mnt/one").exit_code, 0);
  EXPECT_EQ(text_at("/mnt/one/file"), "kept");
  EXPECT_THAT(disk_.find("/run", FileType::Regular), testing::IsEmpty());
  host_.power_off();
  host_.power_on();
  EXPECT_NE(shell("mountpoint -q /mnt/one").exit_code, 0);
}

TEST_F(HostMounts, MountThatWouldStayInItsContainerIsRefusedByName) {
  FileView container(platform_, "n1", disk_, {{"/data", "/data"}, {"/pods", "/mnt"}});
  const MountRequest request{.source = "/data", .target = "/pods/one", .bind = true};
  EXPECT_EQ(mount_for(host_, container, request).error(), std::errc::operation_not_permitted);
  EXPECT_THAT(platform_.recorded<NotModelled>().at(0).what, testing::HasSubstr("mountPropagation: Bidirectional"));
}

TEST_F(HostMounts, LogicalVolumeTakesWholeExtentsAndKeepsItsFilesUntilItIsRemoved) {
  ASSERT_EQ(shell("nsenter -m -t 1 /usr/sbin/lvm vgcreate vg /dev/sdb").exit_code, 0);
  ASSERT_EQ(shell("lvcreate -n one -L 57m vg").exit_code, 0);
  EXPECT_THAT(shell("lvcreate -n two --size=41m vg").errors, testing::HasSubstr("(10 extents): 11 required"));
  EXPECT_EQ(plugin::from_yaml(shell("vgs --reportformat json --units b -S vgname=vg -o vg_free,lv_count").output),
            plugin::from_yaml("report: [{vg: [{vg_free: 41943040B, lv_count: '1'}]}]"));
  ASSERT_EQ(shell("mount /dev/vg/one /mnt/one").exit_code, 0);
  ASSERT_TRUE(disk_.write("/mnt/one/table", "rows"));
  EXPECT_THAT(shell("lvremove -f vg/one").errors, testing::HasSubstr("in use"));
  host_.power_off();
  host_.power_on();
  ASSERT_EQ(shell("mount /dev/vg/one /mnt/two").exit_code, 0);
  EXPECT_EQ(text_at("/mnt/two/table"), "rows");
  ASSERT_EQ(shell("umount /mnt/two").exit_code, 0);
  EXPECT_NE(shell("vgremove vg").exit_code, 0);
  ASSERT_EQ(shell("lvremove -f /dev/vg/one").exit_code, 0);
  EXPECT_EQ(text_at(file_system_of("/dev/vg/one") + "/table"), "missing");
  EXPECT_EQ(shell("vgremove vg").exit_code, 0);
}

}  // namespace
}  // namespace fauxlet::fakes::host
