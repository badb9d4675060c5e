#include "fakes/host/modprobe.hpp"

#include "fakes/host/open_devices.hpp"
#include "fauxlet/core/text.hpp"
#include "tests/fakes/host/test_platform.hpp"

namespace fauxlet::fakes::host {
namespace {

class KernelModules : public testing::Test {
 protected:
  CommandResult modprobe(const std::string& arguments) {
    return run_command(host, own_files, split("modprobe " + arguments, ' '));
  }

  std::string loaded() {
    std::vector<std::string> names;
    for (const std::string& line : split(trim(*host.disk().read("/proc/modules")), '\n'))
      names.push_back(split(line, ' ').front());
    return join(names, " ");
  }

  TestPlatform platform;
  Host host{platform, {.name = "n1"}};
  Disk own_files;
};

TEST_F(KernelModules, SoftDependenciesAreLoadedDeeplyAndRemovedShallowly) {
  ASSERT_TRUE(own_files.put("/etc/modprobe.d/a.conf", "softdep a pre: b\nsoftdep b pre: c\nsoftdep c pre: a\n"));
  EXPECT_EQ(modprobe("-vd /tmp/opt a").output, "insmod c.ko\ninsmod b.ko\ninsmod a.ko\n");
  EXPECT_EQ(loaded(), "a b c");
  EXPECT_EQ(modprobe("-r a").exit_code, 0);
  EXPECT_EQ(loaded(), "c");
}

TEST_F(KernelModules, ASecondLoadChangesNothing) {
  modprobe("my-gpu queues=1");
  EXPECT_EQ(modprobe("my_gpu queues=2").exit_code, 0);
  EXPECT_EQ(*host.disk().read("/sys/module/my_gpu/parameters/queues"), "1\n");
  EXPECT_EQ(modprobe("--first-time my_gpu").exit_code, 1);
}

TEST_F(KernelModules, AModuleIsInUseWhileItsDeviceIsOpen) {
  modprobe("gpu");
  Subscription holding = host.state<OpenDevices>().hold({{"/dev/card", "/dev/gpu", false}}, {});
  EXPECT_EQ(modprobe("-r gpu").errors, "modprobe: FATAL: Module gpu is in use.\n");
  holding.cancel();
  EXPECT_EQ(modprobe("-r gpu").exit_code, 0);
  EXPECT_EQ(host.disk().type("/dev/gpu"), FileType::Missing);
}

TEST_F(KernelModules, APowerCutRemovesAll) {
  modprobe("-a one two");
  EXPECT_EQ(loaded(), "two one");
  host.power_off();
  EXPECT_EQ(loaded(), "");
}

TEST_F(KernelModules, AnUnknownOptionIsReported) {
  EXPECT_EQ(modprobe("--show-depends a").exit_code, 1);
  EXPECT_EQ(platform.recorded<NotModelled>().size(), 1U);
  EXPECT_EQ(modprobe("-r").exit_code, 1);
}

}  // namespace
}  // namespace fauxlet::fakes::host
