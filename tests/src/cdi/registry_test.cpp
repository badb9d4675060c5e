#include "fauxlet/cdi/registry.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>

#include "fakes/host/disk.hpp"

namespace fauxlet::cdi {
namespace {

using Outcome = Resolution::Outcome;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class CdiRegistry : public testing::Test {
 protected:
  void put(const std::string& path, const std::string& text) {
    ASSERT_TRUE(disk_.put(path, text));
    registry_.read_file(disk_, path);
  }
  void define(const std::string& path, std::string_view edits) {
    put(path,
        fmt::format("{{cdiVersion: 0.6.0, kind: acme.com/gpu, devices: [{{name: a, containerEdits: {}}}]}}", edits));
  }
  Resolution resolve() const { return registry_.resolve("acme.com/gpu=a"); }
  Result<Container> inject(Container container = {}) const {
    return registry_.inject(container, {"acme.com/gpu=a"}, disk_);
  }

  fakes::host::Disk disk_;
  Registry registry_;
};

TEST_F(CdiRegistry, TheDynamicDirectoryHidesTheStaticOneUntilItsFileGoes) {
  define("/var/run/cdi/gpu.json", "{env: [FROM=run]}");
  define("/etc/cdi/gpu.json", "{env: [FROM=etc]}");
  EXPECT_THAT(inject()->env, ElementsAre(Pair("FROM", "run")));

  ASSERT_TRUE(disk_.remove("/var/run/cdi"));
  registry_.read_file(disk_, "/var/run/cdi/gpu.json");
  EXPECT_THAT(inject()->env, ElementsAre(Pair("FROM", "etc")));
}

TEST_F(CdiRegistry, AConflictInEitherDirectorySpoilsTheDevice) {
  define("/etc/cdi/one.json", "{env: [A=1]}");
  define("/etc/cdi/two.yaml", "{env: [A=2]}");
  define("/var/run/cdi/three.json", "{env: [A=3]}");
  EXPECT_EQ(resolve().outcome, Outcome::Conflict);
  EXPECT_THAT(resolve().files, ElementsAre("/etc/cdi/one.json", "/etc/cdi/two.yaml"));
  EXPECT_EQ(inject().error().message, "unresolvable CDI devices acme.com/gpu=a");
}

TEST_F(CdiRegistry, AnInvalidFileIsBlamedOnlyForItsOwnDevices) {
  define("/etc/cdi/gpu.json", "{}");
  EXPECT_EQ(resolve().outcome, Outcome::Invalid);
  EXPECT_THAT(resolve().files, ElementsAre("/etc/cdi/gpu.json"));
  EXPECT_THAT(resolve().rule, HasSubstr("empty device edits"));
  EXPECT_EQ(registry_.resolve("acme.com/gpu=b").outcome, Outcome::Missing);
  EXPECT_EQ(registry_.resolve("acme.com/nic=a").outcome, Outcome::Missing);
}

TEST_F(CdiRegistry, ATruncatedOrMisnamedFileIsBlamedToo) {
  put("/etc/cdi/gpu.json", R"({"kind": "acme.com/gpu", "devices": [)");
  define("/etc/cdi/gpu.yml", "{env: [A=1]}");
  EXPECT_THAT(resolve().files, ElementsAre("/etc/cdi/gpu.json", "/etc/cdi/gpu.yml"));
}

TEST_F(CdiRegistry, SubdirectoriesAreNotRead) {
  define("/etc/cdi/more/gpu.json", "{env: [A=1]}");
  registry_.read_all(disk_);
  EXPECT_EQ(resolve().outcome, Outcome::Missing);
}

TEST_F(CdiRegistry, AMalformedIdSaysSo) {
  EXPECT_THAT(registry_.resolve("gpu0").rule, HasSubstr("vendor/class=name"));
  EXPECT_EQ(resolve().rule, "");
}

TEST_F(CdiRegistry, SpecWideEditsApplyOnceAndBeforeTheDevices) {
  put("/etc/cdi/gpu.yaml", R"(
    cdiVersion: 0.6.0
    kind: acme.com/gpu
    containerEdits: {env: [MODE=spec, DRIVER=550]}
    devices: [{name: a, containerEdits: {env: [MODE=a=1]}}, {name: b, containerEdits: {env: [B=1]}}])");
  const auto container = registry_.inject({{{"MODE", "pod"}}, {}, {}}, {"acme.com/gpu=a", "acme.com/gpu=b"}, disk_);
  EXPECT_THAT(container->env, ElementsAre(Pair("B", "1"), Pair("DRIVER", "550"), Pair("MODE", "a=1")));
}

TEST_F(CdiRegistry, ADeviceNodeWithoutNumbersMustExistOnTheNode) {
  define("/etc/cdi/gpu.json", "{deviceNodes: [{path: /dev/gpu, hostPath: /dev/real}]}");
  EXPECT_THAT(inject().error().message, HasSubstr("failed to stat CDI host device \"/dev/real\""));
  put("/dev/real", "");
  EXPECT_THAT(inject({{}, {}, {"/dev/gpu"}})->device_nodes, ElementsAre("/dev/gpu"));
}

}  // namespace
}  // namespace fauxlet::cdi
