#include "fakes/host/storage.hpp"

#include "fauxlet/core/text.hpp"
#include "tests/fakes/host/test_platform.hpp"

namespace fauxlet::fakes::host {
namespace {

class HostStorage : public testing::Test {
 protected:
  CommandResult shell(const std::string& line) { return run_command(host_, host_.files(), split(line, ' ')); }
  Json output_of(const std::string& line) { return plugin::from_yaml(shell(line).output); }

  TestPlatform platform_;
  Host host_{platform_,
             {.name = "n1",
              .disks = {{.name = "sdb", .bytes = 1},
                        {.name = "sdc", .bytes = 2},
                        {.name = "sdd", .filesystem = "xfs"},
                        {.name = "sde", .failing = true}}}};
};

TEST_F(HostStorage, GroupsSurviveAReboot) {
  ASSERT_EQ(shell("vgcreate vg /dev/sdb").exit_code, 0);
  host_.power_off();
  host_.power_on();
  ASSERT_EQ(shell("vgextend vg /dev/sdc").exit_code, 0);
  EXPECT_EQ(output_of("vgs --reportformat json -o vg_name,pv_count"),
            plugin::from_yaml("report: [{vg: [{vg_name: vg, pv_count: '2'}]}]"));
  EXPECT_EQ(output_of("pvs -o pv_name --reportformat json"),
            plugin::from_yaml("report: [{pv: [{pv_name: /dev/sdb}, {pv_name: /dev/sdc}]}]"));
  EXPECT_EQ(output_of("lsblk --json --paths --bytes -o NAME,SIZE,FSTYPE")["blockdevices"].item(1),
            plugin::from_yaml("{name: /dev/sdc, size: 2, fstype: LVM2_member}"));
}

TEST_F(HostStorage, RefusedChangeTakesNoDisk) {
  ASSERT_EQ(shell("vgcreate vg /dev/sdb").exit_code, 0);
  const std::pair<const char*, const char*> cases[] = {
      {"vgcreate vg /dev/sdc", "already exists"},
      {"vgextend other /dev/sdc", "not found"},
      {"vgcreate other /dev/sdc /dev/sdb", "already in volume group 'vg'"},
      {"vgextend vg /dev/sdc /dev/sdd", "xfs signature"},
      {"vgextend vg /dev/sdc /dev/sde", "Error writing device /dev/sde"},
      {"vgextend vg /dev/sdc /dev/sdz", "No device found"}};
  for (const auto& [line, message] : cases) {
    const CommandResult result = shell(line);
    EXPECT_EQ(result.exit_code, 5) << line;
    EXPECT_THAT(result.errors, testing::HasSubstr(message));
  }
  EXPECT_EQ(host_.state<Storage>().devices.at("/dev/sdc").group, "");
}

TEST_F(HostStorage, ContainerWithoutDevSeesNoDisk) {
  Disk container;
  EXPECT_THAT(run_command(host_, container, {"vgcreate", "vg", "/dev/sdb"}).errors,
              testing::HasSubstr("No device found"));
}

TEST_F(HostStorage, OtherArgumentsAreReportedAsNotModelled) {
  for (const char* line : {"vgs -o", "vgs --reportformat json -o vg_uuid", "vgcreate -f vg /dev/sdb"})
    EXPECT_EQ(shell(line).exit_code, 3) << line;
  EXPECT_EQ(platform_.recorded<NotModelled>().size(), 3U);
  for (const char* line : {"lsblk -t", "lsblk -o", "lsblk -o NAME,ZONED"}) EXPECT_EQ(shell(line).exit_code, 1) << line;
  EXPECT_EQ(platform_.recorded<NotModelled>().size(), 6U);
}

TEST_F(HostStorage, LsblkPrintsTablesAndPairs) {
  attach_disk(host_, {.name = "sdf", .bytes = std::int64_t{1536} << 20U});
  EXPECT_EQ(shell("lsblk -o NAME,SIZE,FSTYPE /dev/sdd /dev/sdf").output,
            "NAME SIZE FSTYPE\nsdd    0B xfs\nsdf  1.5G \n");
  EXPECT_EQ(shell("lsblk --pairs -bpoNAME,SIZE,RO /dev/sdb").output, "NAME=\"/dev/sdb\" SIZE=\"1\" RO=\"0\"\n");
  EXPECT_EQ(shell("lsblk -rn --output=kname,type /dev/sdc").output, "sdc disk\n");
  EXPECT_EQ(shell("lsblk /dev/sdz").exit_code, 32);
}

}  // namespace
}  // namespace fauxlet::fakes::host
