#include <gmock/gmock.h>

#include "fakes/host/file_view.hpp"
#include "tests/fakes/host/test_platform.hpp"

namespace fauxlet::fakes::host {
namespace {

TEST(Permissions, LinkedCodeThatIsNotRootChangesOnlyWhatIsItsOwn) {
  TestPlatform platform;
  Disk disk;
  ASSERT_TRUE(disk.put("/data/roots", "text"));
  ASSERT_TRUE(disk.make_directories("/data/given"));
  disk.permissions().give("/data/given", 1000, std::nullopt);
  FileView files(platform, "n1", disk, {{"/host", "/data"}}, {.user = 1000});

  EXPECT_EQ(files.write("/host/roots", "").error().message, "open /host/roots: permission denied");
  EXPECT_EQ(files.make_directories("/host/a/b").error().message, "mkdir /host/a: permission denied");
  EXPECT_FALSE(files.remove("/host/roots"));
  EXPECT_TRUE(files.make_directories("/host/given/a/b"));
  EXPECT_TRUE(files.write("/host/given/a/b/c", "text"));
  EXPECT_FALSE(files.rename("/host/given/a/b/c", "/host/c"));

  ASSERT_TRUE(disk.remove("/data/given"));
  ASSERT_TRUE(disk.make_directories("/data/given"));
  EXPECT_FALSE(files.write("/host/given/c", ""));
}

TEST(MemoryLinks, AreFollowedExceptAtTheEndOfARemovalAndMayLoop) {
  Disk disk;
  ASSERT_TRUE(disk.put("/devices/gpu/vendor", "old"));
  ASSERT_TRUE(disk.make_link("/class/card", "../devices/gpu"));
  ASSERT_TRUE(disk.write("/class/card/vendor", "new"));
  EXPECT_EQ(disk.read("/devices/gpu/vendor").value_or(""), "new");
  EXPECT_THAT(disk.find("/class/card", FileType::Regular), testing::ElementsAre("/class/card/vendor"));
  ASSERT_TRUE(disk.remove("/class/card"));
  EXPECT_EQ(disk.type("/devices/gpu/vendor"), FileType::Regular);

  ASSERT_TRUE(disk.make_link("/loop", "/loop"));
  EXPECT_EQ(disk.type("/loop"), FileType::Missing);
  EXPECT_FALSE(disk.write("/loop", ""));
  EXPECT_FALSE(disk.put("/loop/file", ""));
}

}  // namespace
}  // namespace fauxlet::fakes::host
