#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "sim/chaos/rewrite.hpp"
#include "sim/scenario/scenario.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

class Includes : public testing::Test {
 protected:
  Includes() { std::filesystem::create_directories(folder_ / "shared"); }
  ~Includes() override { std::filesystem::remove_all(folder_); }

  void write(const std::string& name, const std::string& body) const {
    std::ofstream(folder_ / name) << "apiVersion: fauxlet/v1\nkind: Scenario\n" << body;
  }
  Scenario read(const std::string& name) const { return read_scenario(Field::read(folder_ / name).at(0), systems_); }

  std::string refusal_of(const std::string& name) const {
    try {
      read(name);
    } catch (const InputError& error) {
      return std::filesystem::path(error.place.file).filename().string() + ":" + std::to_string(error.place.line) +
             ": " + error.message;
    }
    return "";
  }

  std::vector<System> systems_;
  std::filesystem::path folder_ = std::filesystem::path(testing::TempDir()) / ("includes-" + std::to_string(getpid()));
};

TEST_F(Includes, BringSettingsAndStepsWithTheirOwnPaths) {
  std::ofstream(folder_ / "shared/map.yaml") << "{apiVersion: v1, kind: ConfigMap, metadata: {name: shared}}";
  write("shared/base.yaml",
        "cluster: {nodes: 3, claimAdmission: live}\ndrivers: [{name: a.io}]\nsteps: [{apply: map.yaml}]");
  write("shared/more.yaml", "include: base.yaml\nsteps: [{wait: 1s}]");
  write("test.yaml",
        "include: [shared/base.yaml, shared/more.yaml]\ncluster: {nodes: 2}\ndrivers: [{name: b.io}]\n"
        "steps: [{expect: {object: {kind: ConfigMap, metadata: {name: shared}}}}]");
  const Scenario scenario = read("test.yaml");
  const Scenario rewritten = read_scenario(scenario.source.with(with_faults(scenario, {.steps = 3}, 0)), systems_);
  for (const Scenario* each : {&scenario, &rewritten}) {
    EXPECT_EQ(each->steps.size(), 3);
    EXPECT_EQ(each->cluster.nodes.size(), 2);
    EXPECT_EQ(each->cluster.plugins.size(), 2);
    EXPECT_EQ(each->cluster.claim_admission, fakes::kubelet::ClaimAdmission::Live);
  }
  EXPECT_TRUE(play(scenario, {}).passed());
}

TEST_F(Includes, AreRefusedWhereTheMistakeStands) {
  write("test.yaml", "include: shared/base.yaml\nsteps: []");
  EXPECT_THAT(refusal_of("test.yaml"), testing::StartsWith("test.yaml:3: there is no file"));
  write("shared/base.yaml", "steps: []\ncluster: {node: 3}");
  EXPECT_THAT(refusal_of("test.yaml"), testing::StartsWith("base.yaml:4: unknown key"));
  write("shared/base.yaml", "include: ../test.yaml\nsteps: []");
  EXPECT_THAT(refusal_of("test.yaml"), testing::EndsWith("includes itself"));
}

}  // namespace
}  // namespace fauxlet::sim
