#include <gtest/gtest.h>

#include <filesystem>

#include "sim/input/field.hpp"
#include "sim/input/files.hpp"
#include "tests/fuzz/targets.hpp"

namespace fauxlet::fuzz {
namespace {

TEST(FuzzInputs, TheGoodAreTakenAndTheBadAreRefusedWithoutACrash) {
  for (const auto& [name, target] : targets()) {
    int good = 0;
    for (const auto& entry : std::filesystem::directory_iterator("tests/fuzz/inputs/" + name)) {
      const bool is_good = !entry.path().filename().string().starts_with("bad-");
      EXPECT_EQ(target(*sim::read_file(entry.path())), is_good) << entry.path();
      good += is_good ? 1 : 0;
    }
    EXPECT_GT(good, 0) << name;
  }
}

}  // namespace
}  // namespace fauxlet::fuzz
