#include "src/drivers/cpu/pinner.hpp"

#include "tests/src/drivers/cpu/machine.hpp"
#include "tests/support/mock_seams.hpp"

namespace fauxlet::drivers::cpu {
namespace {

using plugin::ContainerUpdate;
using plugin::NriContainer;
using testing::ElementsAre;
using testing::HasSubstr;

/// The ID's first letter is the container's name, so "a1" and "a2" are instances of one container.
NriContainer instance(const std::string& id, const std::map<std::string, std::string>& claims = {}) {
  NriContainer container{{"sandbox", "default", "pod", "pod-uid"}, id, id.substr(0, 1), {{"HOME", "/"}}};
  for (const auto& [uid, cpuset] : claims) container.env["DRA_CPUSET_" + uid] = cpuset;
  return container;
}

class CpuPinner : public testing::Test, protected plugin::MockedProcess {
 protected:
  auto create(NriContainer container) { return run(pinner_.create_container(std::move(container))); }
  std::string refusal(NriContainer container) { return create(std::move(container)).error().description; }

  Ledger ledger_{cpus("0-7"), {{"x", {cpus("0-1"), {}}}, {"y", {cpus("2"), {}}}}};
  Pinner pinner_{executor, ledger_};
};

TEST_F(CpuPinner, OnlyAClaimsFirstContainerNarrowsTheSharedOnes) {
  EXPECT_EQ(create(instance("s1"))->cpuset, "3-7");
  const auto first = create(instance("p1", {{"x", "0-1"}, {"y", "2"}}));
  EXPECT_EQ(first->cpuset, "0-2");
  EXPECT_THAT(first->updates, ElementsAre(ContainerUpdate{"s1", "3-7"}));
  EXPECT_TRUE(run(pinner_.stop_container(instance("p1")))->empty());
  EXPECT_TRUE(create(instance("p2", {{"x", "0-1"}, {"y", "2"}}))->updates.empty());
}

TEST_F(CpuPinner, ARefusedContainerOwnsNothing) {
  ASSERT_TRUE(create(instance("a1", {{"y", "2"}})));
  EXPECT_THAT(refusal(instance("b1", {{"x", "0-1"}, {"y", "2"}})), HasSubstr("already bound to pod"));
  EXPECT_THAT(refusal(instance("b1", {{"x", "0-3"}})), HasSubstr("cpuset mismatch"));
  EXPECT_THAT(refusal(instance("b1", {{"z", "5"}})), HasSubstr("is not prepared by this driver"));
  EXPECT_THAT(refusal(instance("b1", {{"x", "all"}})), HasSubstr("invalid cpuset"));
  EXPECT_TRUE(create(instance("c1", {{"x", "0-1"}})));
}

TEST_F(CpuPinner, ASharedContainerIsForgottenOnlyByItsLatestId) {
  for (const char* id : {"s1", "s2", "t1"}) ASSERT_TRUE(create(instance(id)));
  for (const char* id : {"s1", "t1"}) ASSERT_TRUE(run(pinner_.remove_container(instance(id))));
  EXPECT_THAT(create(instance("p1", {{"y", "2"}}))->updates, ElementsAre(ContainerUpdate{"s2", "3-7"}));
}

TEST_F(CpuPinner, WithoutAPoolASharedContainerIsRefused) {
  ledger_.usable = cpus("0-2");
  EXPECT_THAT(refusal(instance("s1")), HasSubstr("no CPU is left"));
}

TEST_F(CpuPinner, SynchronizeTrustsOnlyWhatWasPrepared) {
  const auto updates =
      run(pinner_.synchronize({instance("m1", {{"x", "junk"}}), instance("f1", {{"z", "7"}, {"y", "2-7"}}),
                               instance("p1", {{"x", "0-1"}, {"z", "7"}})}));
  EXPECT_THAT(*updates, ElementsAre(ContainerUpdate{"f1", "3-7"}, ContainerUpdate{"p1", "0-1"}));
  EXPECT_THAT(refusal(instance("q1", {{"x", "0-1"}})), HasSubstr("already bound"));
  EXPECT_TRUE(create(instance("q1", {{"y", "2"}})));
}

TEST_F(CpuPinner, SynchronizeFailsIfTwoClaimsHaveOneCpu) {
  ledger_.claims["z"].cpus = cpus("1-2");
  EXPECT_FALSE(run(pinner_.synchronize({instance("a1", {{"x", "0-1"}}), instance("b1", {{"z", "1-2"}})})));
}

}  // namespace
}  // namespace fauxlet::drivers::cpu
