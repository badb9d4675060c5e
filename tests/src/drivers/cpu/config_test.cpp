#include "src/drivers/cpu/config.hpp"

#include "tests/support/mock_seams.hpp"

namespace fauxlet::drivers::cpu {
namespace {

Result<Config> configure(std::vector<std::string> args, const std::string& file = "") {
  fakes::host::Disk disk;
  EXPECT_TRUE(disk.put("/config.yaml", file));
  args.insert(args.begin(), "--config=/config.yaml");
  return load_config(args, disk);
}

TEST(CpuConfig, FlagsOverrideTheFileWhichOverridesTheDefaults) {
  EXPECT_EQ(configure({})->unit, Unit::NumaNode);
  const auto config = configure({"-group-by", "socket", "--expose-pcie-roots", "--bind-address=127.0.0.1:9"},
                                "{apiVersion: v1alpha1, groupBy: machine, reservedCPUs: 0-1}");
  EXPECT_EQ(config->unit, Unit::Socket);
  EXPECT_EQ(config->reserved.str(), "0-1");
  EXPECT_TRUE(config->expose_pcie_roots);
  EXPECT_EQ(config->port, 9);
  EXPECT_TRUE(configure({"--reserved-cpus="}, "reservedCPUs: 0-1")->reserved.empty());
}

TEST(CpuConfig, ABadFileStopsStartup) {
  const std::pair<const char*, const char*> cases[] = {
      {"apiVersion: v2", "unsupported apiVersion"},
      {"groupby: socket", "the nearest is \"groupBy\""},
      {"bindAddress: ':1'", "unknown key"},
      {"groupBy: rack", "not by \"rack\""},
      {"cpuDeviceMode: [grouped]", "must be a string"},
      {"publishNodeAllocatableResourceMapping: sure", "must be a boolean"},
      {"reservedCPUs: 3-1", "invalid cpuset"},
      {"- a", "expected a map"},
  };
  for (const auto& [file, wanted] : cases)
    EXPECT_THAT(plugin::verdict(configure({}, file)), testing::HasSubstr(wanted));
}

TEST(CpuConfig, ABadFlagStopsStartup) {
  const std::pair<std::string, const char*> cases[] = {
      {"--cpu-mode=x", "unknown flag"},
      {"--group-by", "needs a value"},
      {"stray", "unexpected argument"},
      {"--expose-pcie-roots=2", "true or false"},
      {"--bind-address=8080", "[HOST]:PORT"},
      {"--kubelet-root-dir=", "absolute"},
      {"--kubelet-root-dir=/" + std::string(73, 'k'), "too long"},
      {"--config=/none", "no such file"},
  };
  for (const auto& [flag, wanted] : cases) EXPECT_THAT(plugin::verdict(configure({flag})), testing::HasSubstr(wanted));
  EXPECT_TRUE(configure({"--kubelet-root-dir=/" + std::string(72, 'k')}));
}

}  // namespace
}  // namespace fauxlet::drivers::cpu
