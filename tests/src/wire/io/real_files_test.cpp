#include "src/wire/io/real_files.hpp"

#include <gmock/gmock.h>

#include "fakes/host/disk.hpp"
#include "fauxlet/core/text.hpp"
#include "tests/support/real_world.hpp"

namespace fauxlet::wire {
namespace {

std::vector<std::string> story_of(Files& files, const std::string& root) {
  const auto type = [&](const char* path) { return std::to_string(static_cast<int>(files.type(root + path))); };
  return {outcome(files.read(root + "/a/f")),
          outcome(files.write(root + "/a/f", "early")),
          outcome(files.list(root + "/a")),
          outcome(files.make_directories(root + "/a/b")),
          outcome(files.write(root + "/a/f", "a longer text")),
          outcome(files.write(root + "/a/f", "short")),
          outcome(files.read(root + "/a")),
          outcome(files.write(root + "/a", "text")),
          outcome(files.make_directories(root + "/a/f/g")),
          outcome(files.rename(root + "/a/none", root + "/a/e")),
          outcome(files.rename(root + "/a/f", root + "/a/e")),
          must(files.read(root + "/a/e")),
          outcome(files.copy(root + "/a/none", root + "/a/b/c")),
          outcome(copy_atomically(files, root + "/a/e", root + "/a/b/c")),
          must(files.read(root + "/a/b/c")),
          join(must(files.list(root + "/a")), " "),
          type("/a") + type("/a/e") + type("/a/f"),
          outcome(files.remove(root + "/a")),
          outcome(files.remove(root + "/a")),
          type("/a")};
}

TEST(RealFiles, AnswerAsTheSimulatedDiskDoes) {
  const ScratchFolder folder;
  RealFiles real;
  fakes::host::Disk simulated;
  must(simulated.make_directories(folder.path()));
  EXPECT_THAT(story_of(real, folder.path()), testing::ElementsAreArray(story_of(simulated, folder.path())));
}

TEST(RealFiles, ReadWhatHasNoSizeAndRemoveALinkButNotItsTarget) {
  const ScratchFolder folder;
  RealFiles files;
  EXPECT_THAT(must(files.read("/proc/self/status")), testing::HasSubstr("Pid:"));
  EXPECT_EQ(files.type("/dev/null"), FileType::CharDevice);
  folder.write("target/kept", "text");
  std::filesystem::create_directory_symlink(folder / "target", folder / "link");
  EXPECT_EQ(files.type(folder / "link"), FileType::Directory);
  must(files.remove(folder / "link"));
  EXPECT_EQ(must(files.read(folder / "target/kept")), "text");
}

}  // namespace
}  // namespace fauxlet::wire
