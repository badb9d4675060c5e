#include "src/drivers/cpu/preparer.hpp"

#include <fmt/format.h>

#include "tests/src/drivers/cpu/machine.hpp"
#include "tests/support/mock_seams.hpp"

namespace fauxlet::drivers::cpu {
namespace {

using testing::HasSubstr;

class CpuPreparer : public testing::Test, protected plugin::MockedProcess {
 protected:
  void use(Unit unit) { inventory_ = take_inventory(topology_of(kTwoSockets), {.unit = unit, .reserved = cpus("15")}); }

  /// The CPUs that the claim then holds, or the error.
  std::string prepare(const std::string& uid, std::string_view device, std::string_view amount,
                      std::string_view config = "") {
    const kube::Object claim(plugin::from_yaml(
        fmt::format("{{metadata: {{name: c, uid: {}}}, status: {{allocation: {{devices: {{config: [{}], results: ["
                    "{{request: r, driver: dra.cpu, device: {}, consumedCapacity: {{dra.cpu/cpu: {}}}}}]}}}}}}}}",
                    uid, config, device, amount)));
    const auto devices = run(preparer_.prepare(claim));
    return devices ? ledger_.claims.at(uid).cpus.str() : devices.error().message;
  }
  static std::string cpuset_config(std::string_view cpuset, std::string_view source = "FromClaim") {
    return fmt::format(
        "{{source: {}, opaque: {{driver: dra.cpu, parameters: {{apiVersion: v1alpha1, cpuConfig: {{cpuset: "
        "'{}'}}}}}}}}",
        source, cpuset);
  }

  Inventory inventory_ = take_inventory(topology_of(kTwoSockets), {});
  Ledger ledger_{cpus("0-14"), {}};
  Monitor monitor_{ledger_, 1};
  Preparer preparer_{executor, files, inventory_, ledger_, monitor_};
};

TEST_F(CpuPreparer, WritesOneSpecWhoseOnlyEditIsTheCpuset) {
  EXPECT_EQ(prepare("u-1", "cpudevnuma001", "'2'"), "4,12");
  EXPECT_EQ(plugin::from_yaml(*files.read("/var/run/cdi/dra.k8s.io-cpu_claim-u-1.json")),
            plugin::from_yaml("{cdiVersion: 0.8.0, kind: dra.k8s.io/cpu, "
                              "devices: [{name: claim-u-1, containerEdits: {env: ['DRA_CPUSET_u-1=4,12']}}]}"));
}

TEST_F(CpuPreparer, AClaimWithoutItsDevicesSucceedsWithNothing) {
  EXPECT_CALL(files, write).Times(0);
  const kube::Object claim(plugin::from_yaml("status: {allocation: {devices: {results: [{driver: other}]}}}"));
  EXPECT_TRUE(run(preparer_.prepare(claim))->empty());
}

TEST_F(CpuPreparer, AFailedWriteHoldsNothingNewAndLosesNothingOld) {
  prepare("old", "cpudevnuma000", "'2'");
  EXPECT_CALL(files, write).WillRepeatedly(testing::Return(Error{"disk full"}));
  EXPECT_THAT(prepare("new", "cpudevnuma000", "'2'"), HasSubstr("disk full"));
  EXPECT_THAT(prepare("old", "cpudevnuma000", "'2'"), HasSubstr("disk full"));
  EXPECT_EQ(ledger_.held().str(), "0,8");
}

TEST_F(CpuPreparer, CpusAreFreedOnlyOnceTheirSpecIsGone) {
  prepare("a", "cpudevnuma000", "'2'");
  EXPECT_CALL(files, remove).WillOnce(testing::Return(Error{"busy"})).WillRepeatedly(testing::DoDefault());
  EXPECT_FALSE(run(preparer_.unprepare({"", "c", "a"})));
  EXPECT_EQ(ledger_.held().size(), 2U);
  EXPECT_TRUE(run(preparer_.unprepare({"", "c", "a"})));
  EXPECT_TRUE(ledger_.claims.empty());
  EXPECT_TRUE(run(preparer_.unprepare({"", "c", "unknown"})));
}

TEST_F(CpuPreparer, RecoveryTakesWhatItCanRead) {
  prepare("a", "cpudevnuma000", "'2'");
  ASSERT_TRUE(files.disk.put("/var/run/cdi/dra.k8s.io-cpu_claim-torn.json", "{"));
  ledger_.claims.clear();
  preparer_.recover();
  EXPECT_EQ(ledger_.claims.size(), 1U);
  EXPECT_THAT(log, HasSubstr("claim torn"));
  EXPECT_EQ(prepare("b", "cpudevnuma000", "'2'"), "1,9");
}

TEST_F(CpuPreparer, ASingleCpuMustExistBeFreeAndStayTheSame) {
  use(Unit::Cpu);
  EXPECT_EQ(prepare("a", "cpudev001", "null"), "8");
  EXPECT_EQ(prepare("a", "cpudev001", "null"), "8");
  EXPECT_THAT(prepare("a", "cpudev002", "null"), HasSubstr("already prepared with CPUs 8"));
  EXPECT_THAT(prepare("b", "cpudev001", "null"), HasSubstr("CPUs 8 are already allocated"));
  EXPECT_THAT(prepare("b", "cpudev099", "null"), HasSubstr("no such device"));
}

TEST_F(CpuPreparer, InMachineModeTheClaimsOneConfigNamesTheCpus) {
  use(Unit::Machine);
  const auto prepare_two = [this](const std::string& config) { return prepare("b", "cpudevmachine", "'2'", config); };
  EXPECT_EQ(prepare("a", "cpudevmachine", "'2'", cpuset_config("2-3")), "2-3");
  EXPECT_THAT(prepare_two(""), HasSubstr("but 0 do"));
  EXPECT_THAT(prepare_two(cpuset_config("4-5") + "," + cpuset_config("6-7")), HasSubstr("but 2 do"));
  EXPECT_THAT(prepare_two(cpuset_config("4-5", "FromClass")), HasSubstr("not from its class"));
  EXPECT_THAT(prepare_two("{source: FromClaim, opaque: {driver: dra.cpu, parameters: {}}}"), HasSubstr("must read"));
  EXPECT_THAT(prepare_two(cpuset_config("4-6")), HasSubstr("has 3 CPUs"));
  EXPECT_THAT(prepare_two(cpuset_config("15-16")), HasSubstr("15-16 are offline or reserved"));
  EXPECT_THAT(prepare_two(cpuset_config("3-4")), HasSubstr("CPUs 3 are already allocated"));
}

}  // namespace
}  // namespace fauxlet::drivers::cpu
