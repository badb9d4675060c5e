#include "src/drivers/cpu/picker.hpp"

#include <gtest/gtest.h>

#include <string>

#include "fauxlet/core/random.hpp"
#include "tests/src/drivers/cpu/machine.hpp"

namespace fauxlet::drivers::cpu {
namespace {

std::string pick(std::string_view free, std::size_t count) {
  const auto picked = pick_cpus(topology_of(kTwoSockets), cpus(free), count);
  return picked ? picked->str() : picked.error().message;
}

TEST(CpuPicker, TakesTheLargestWholeUnitsFirst) {
  EXPECT_EQ(pick("1-15", 8), "4-7,12-15");
  EXPECT_EQ(pick("0-15", 10), "0-4,8-12");
}

TEST(CpuPicker, AnOddCountSplitsTheLastCore) {
  EXPECT_EQ(pick("0-15", 1), "0");
  EXPECT_EQ(pick("0-15", 3), "0-1,8");
}

TEST(CpuPicker, FillsPartUsedUnitsFirst) {
  EXPECT_EQ(pick("0-3,6-11,14-15", 2), "6,14");
  EXPECT_EQ(pick("1-3,8-11", 1), "8");
}

TEST(CpuPicker, WholeCoresComeFromTheirOwnSocket) { EXPECT_EQ(pick("1-3,8-11", 4), "1-2,9-10"); }

TEST(CpuPicker, SaysHowManyAreLacking) {
  EXPECT_EQ(pick("0-2", 4), "not enough cpus available to satisfy request: requested=4, available=3");
}

TEST(CpuPicker, AlwaysPicksExactlyTheCountFromTheFree) {
  Random random(7);
  for (const fakes::host::Topology shape : {kTwoSockets, {1, 4, 8, 4}, {4, 2, 3, 1}}) {
    const Topology topology = topology_of(shape);
    for (int round = 0; round < 100; ++round) {
      CpuSet free;
      for (const int cpu : topology.all) {
        if (random.chance(0.8)) free.add(cpu);
      }
      const std::size_t count = random.below(free.size() + 1);
      const CpuSet picked = *pick_cpus(topology, free, count);
      EXPECT_EQ(picked.size(), count) << free.str();
      EXPECT_TRUE(free.includes(picked)) << free.str();
    }
  }
}

}  // namespace
}  // namespace fauxlet::drivers::cpu
