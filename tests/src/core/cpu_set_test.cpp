#include "fauxlet/core/cpu_set.hpp"

#include <gtest/gtest.h>

#include "fauxlet/core/random.hpp"

namespace fauxlet {
namespace {

TEST(CpuSet, IsWrittenInShortestForm) {
  EXPECT_EQ(CpuSet::parse("8,0-2,3,2,10-11\n")->str(), "0-3,8,10-11");
  EXPECT_EQ(CpuSet::parse("")->str(), "");
}

TEST(CpuSet, RefusesWhatIsNoList) {
  for (const char* text : {"a", "1,", "3-1", "-1", "1-2-3", "0-99999999999", "1 2"}) {
    EXPECT_FALSE(CpuSet::parse(text)) << text;
  }
}

TEST(CpuSet, SurvivesTextAndObeysSetAlgebra) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    CpuSet left;
    CpuSet right;
    for (int cpu = 0; cpu < 20; ++cpu) {
      if (random.chance(0.5)) left.add(cpu);
      if (random.chance(0.5)) right.add(cpu);
    }
    EXPECT_EQ(*CpuSet::parse(left.str()), left);
    EXPECT_EQ((left - right) | (left & right), left);
    EXPECT_EQ((left | right).size(), left.size() + right.size() - (left & right).size());
    EXPECT_EQ(left.includes(right), (right - left).empty());
  }
}

}  // namespace
}  // namespace fauxlet
