// The test itself plays the outside program, with this machine's own calls on the node's folder.

#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include "fakes/host/host.hpp"
#include "tests/fakes/host/real/live_platform.hpp"

namespace fauxlet::fakes::host {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Return;

std::string text_at(const fs::path& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

void write_at(const fs::path& path, const std::string& text) { std::ofstream(path) << text; }

class RealFolder : public testing::Test {
 protected:
  RealFolder() {
    disk.observe([this](const std::string& path, FileType /*before*/, FileType after) {
      if (!is_within(path, "/run") && !is_within(path, "/tmp")) return;
      if (after == FileType::Missing) {
        noticed.erase(path);
      } else {
        noticed.insert(path);
      }
    });
  }

  fs::path share(const std::string& path) {
    const auto shared = host.share(path);
    EXPECT_TRUE(shared) << shared.error().message;
    return *shared;
  }

  LivePlatform platform;
  Host host{platform,
            {.name = "n1", .topology = Topology{.sockets = 2, .cores = 2}, .files = {{"/etc/motd", "hello"}}}};
  Disk& disk = host.disk();
  std::set<std::string> noticed;
};

TEST_F(RealFolder, AFileThatIsClosedAfterItsRenameIsNotOverwritten) {
  const fs::path folder = share("/etc");
  int overwrites = 0;
  disk.observe([&overwrites](const std::string& path, FileType before, FileType after) {
    if (path == "/etc/motd" && before == after) ++overwrites;
  });
  {
    std::ofstream draft(folder / "draft");
    draft << "new" << std::flush;
    fs::rename(folder / "draft", folder / "motd");
  }
  disk.catch_up();
  EXPECT_EQ(overwrites, 0);
  write_at(folder / "motd", "newer");
  disk.catch_up();
  EXPECT_GT(overwrites, 0);
}

TEST(VirtualHost, HasNothingToShare) {
  TestPlatform platform;
  Host host(platform, {.name = "n1"});
  EXPECT_THAT(host.share("/").error().message, HasSubstr("a world of virtual time has no real folders"));
}

TEST_F(RealFolder, TakesOverWhatTheDiskHeld) {
  ASSERT_TRUE(disk.put("/var/run/secret", "1"));
  ASSERT_TRUE(disk.set_mode("/run/secret", 0400));
  EXPECT_FALSE(disk.real());
  const fs::path root = share("/");
  EXPECT_TRUE(disk.real());
  EXPECT_EQ(text_at(root / "etc/motd"), "hello");
  EXPECT_EQ(text_at(root / "var/run/secret"), "1");
  EXPECT_EQ(fs::status(root / "run/secret").permissions(), fs::perms::owner_read);
  EXPECT_EQ(disk.type("/dev/null"), FileType::CharDevice);
  EXPECT_EQ(share("/var/run/secret"), root / "run/secret");
  EXPECT_EQ(host.share("/missing").error().message, "stat /missing: no such file or directory");
}

TEST_F(RealFolder, SysfsHasItsFilesAndLinks) {
  const fs::path system = share("/sys") / "devices/system";
  EXPECT_EQ(text_at(system / "cpu/online"), "0-3\n");
  EXPECT_TRUE(fs::is_symlink(system / "cpu/cpu2/node1"));
  EXPECT_EQ(text_at(system / "cpu/cpu2/node1/cpulist"), "2-3\n");
  EXPECT_EQ(text_at(system / "node/node1/cpu3/topology/physical_package_id"), "1\n");
  EXPECT_EQ(text_at(system / "node/node1/distance"), "20 10\n");
}

TEST_F(RealFolder, EachNodeHasItsOwnEvenUnderOneName) {
  Host namesake(platform, {.name = "n1"});
  EXPECT_NE(share("/").string(), namesake.share("/").value_or(""));
  EXPECT_EQ(namesake.disk().type("/etc/motd"), FileType::Missing);
}

TEST_F(RealFolder, NoticesWhatAProgramChanges) {
  const fs::path run = share("/run");
  fs::create_directories(run / "cdi/deep");
  write_at(run / "cdi/deep/spec.tmp", "{}");
  fs::rename(run / "cdi/deep/spec.tmp", run / "cdi/deep/spec.json");
  ASSERT_TRUE(platform.run_until([&] { return noticed.contains("/run/cdi/deep/spec.json"); }));
  EXPECT_EQ(disk.read("/var/run/cdi/deep/spec.json").value_or(""), "{}");

  fs::rename(run / "cdi", run / "moved");
  disk.catch_up();
  write_at(run / "moved/deep/other.json", "");
  disk.catch_up();
  EXPECT_THAT(noticed,
              ElementsAre("/run/moved", "/run/moved/deep", "/run/moved/deep/other.json", "/run/moved/deep/spec.json"));
  fs::remove_all(run / "moved");
  EXPECT_TRUE(platform.run_until([&] { return noticed.empty(); }));
}

TEST_F(RealFolder, NoticesChangesThatTheKernelHadNoRoomToReport) {
  const int room = std::stoi(text_at("/proc/sys/fs/inotify/max_queued_events"));
  if (room > 100'000) GTEST_SKIP() << "inotify's queue is too long to fill";
  const fs::path run = share("/run");
  write_at(run / "gone", "");
  std::ofstream first(run / "first");
  std::ofstream second(run / "second");
  disk.catch_up();
  // Equal events in a row would count as one.
  for (int count = 0; count <= room; ++count) (count % 2 == 0 ? first : second) << 'x' << std::flush;
  fs::remove(run / "gone");
  fs::create_directories(run / "late/later");
  disk.catch_up();
  EXPECT_THAT(noticed, ElementsAre("/run/first", "/run/late", "/run/late/later", "/run/second"));
}

TEST_F(RealFolder, NoLinkOrDotsLeadOutOfIt) {
  const fs::path root = share("/");
  const fs::path beside = fs::path(platform.folder().value_or("")) / "beside";
  fs::create_directory(beside);
  write_at(beside / "secret", "mine");
  fs::create_directory_symlink(beside, root / "tmp/absolute");
  fs::create_directory_symlink(fs::relative(beside, root / "tmp"), root / "tmp/relative");
  fs::create_symlink(beside / "secret", root / "tmp/file");

  for (const std::string way : {"/tmp/absolute", "/tmp/relative", "/../../beside"}) {
    SCOPED_TRACE(way);
    EXPECT_FALSE(disk.read(way + "/secret"));
    EXPECT_FALSE(disk.list(way));
    EXPECT_FALSE(host.share(way));
    EXPECT_FALSE(disk.set_mode(way + "/secret", 0));
    EXPECT_FALSE(disk.rename(way + "/secret", "/tmp/taken"));
    EXPECT_FALSE(disk.write(way + "/secret", "theirs"));
    EXPECT_TRUE(disk.remove(way + "/secret"));
  }
  EXPECT_FALSE(disk.read("/tmp/file"));
  EXPECT_FALSE(disk.write("/tmp/file", "theirs"));
  EXPECT_THAT(disk.find("/tmp", FileType::Regular), ElementsAre());
  EXPECT_TRUE(disk.remove("/tmp"));
  EXPECT_FALSE(fs::exists(root / "tmp"));
  EXPECT_EQ(text_at(beside / "secret"), "mine");
}

TEST_F(RealFolder, AnAbsoluteLinkMeansAPathOfTheNode) {
  const fs::path root = share("/");
  fs::create_directory_symlink("/etc", root / "tmp/settings");
  EXPECT_EQ(disk.read("/tmp/settings/motd").value_or(""), "hello");
  EXPECT_EQ(share("/tmp/settings/motd"), root / "etc/motd");
}

TEST_F(RealFolder, NothingInItMakesAReaderWaitOrSwell) {
  const fs::path tmp = share("/tmp");
  ASSERT_EQ(::mkfifo((tmp / "pipe").c_str(), 0600), 0);
  fs::create_symlink("loop", tmp / "loop");
  write_at(tmp / "huge", "");
  fs::resize_file(tmp / "huge", std::uintmax_t{1} << 30U);
  EXPECT_EQ(disk.read("/tmp/pipe").error().message, "read /tmp/pipe: not a regular file");
  EXPECT_FALSE(disk.read("/tmp/loop"));
  EXPECT_THAT(disk.read("/tmp/huge").error().message, HasSubstr("file too large"));
  EXPECT_TRUE(disk.write("/tmp/pipe", "a file now"));
  EXPECT_EQ(text_at(tmp / "pipe"), "a file now");
}

TEST_F(RealFolder, ARebootEmptiesRunWhateverItsModes) {
  const fs::path root = share("/");
  fs::create_directories(root / "run/cdi");
  write_at(root / "run/cdi/spec.json", "{}");
  fs::permissions(root / "run/cdi", fs::perms::none);
  write_at(root / "var/lib/checkpoint", "kept");
  host.power_off();
  host.power_on();
  EXPECT_TRUE(fs::is_empty(root / "run"));
  EXPECT_EQ(disk.read("/var/lib/checkpoint").value_or(""), "kept");
}

/// The model is the disk in memory.
TEST_F(RealFolder, AnswersAsADiskInMemoryDoes) {
  share("/tmp");
  Disk model;
  ASSERT_TRUE(model.make_directories("/tmp"));
  Random& random = platform.executor().random();
  const auto any_path = [&] {
    std::string path = "/tmp";
    for (auto depth = random.below(3) + 1; depth > 0; --depth) path += random.below(2) == 0 ? "/a" : "/b";
    return path;
  };
  const auto verdict = [](const auto& result) { return result ? "ok" : result.error().message; };
  for (int step = 0; step < 1500; ++step) {
    const std::string path = any_path();
    const std::string other = any_path();
    const auto action = random.below(7);
    const auto act = [&](Disk& on) -> std::string {
      if (action == 0) return verdict(on.write(path, other));
      if (action == 1) return verdict(on.make_directories(path));
      if (action == 2) return verdict(on.rename(path, other));
      if (action == 3) return verdict(on.remove(path));
      if (action == 4)
        return verdict(on.make_special(path, other.ends_with('a') ? FileType::Socket : FileType::BlockDevice));
      if (action == 5) return verdict(on.list(path));
      return on.read(path).value_or(verdict(on.read(path)));
    };
    SCOPED_TRACE(fmt::format("step {}: action {} on {} and {}", step, action, path, other));
    ASSERT_EQ(act(disk), act(model));
    std::set<std::string> all;
    for (const FileType type : {FileType::Regular, FileType::Directory, FileType::Socket, FileType::BlockDevice}) {
      const std::vector<std::string> found = model.find("/tmp", type);
      ASSERT_EQ(disk.find("/tmp", type), found);
      all.insert(found.begin(), found.end());
    }
    all.erase("/tmp");
    ASSERT_EQ(noticed, all);
  }
}

}  // namespace
}  // namespace fauxlet::fakes::host
