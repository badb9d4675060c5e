#include <gtest/gtest.h>

#include "fakes/apiserver/http/tables/cells.hpp"

namespace fauxlet::fakes::apiserver::http::tables {
namespace {

TEST(Tables, AnAgeLosesDetailAsItGrows) {
  EXPECT_EQ(human_duration(-2s), "<invalid>");
  EXPECT_EQ(human_duration(119s), "119s");
  EXPECT_EQ(human_duration(120s), "2m");
  EXPECT_EQ(human_duration(9min + 59s), "9m59s");
  EXPECT_EQ(human_duration(179min + 59s), "179m");
  EXPECT_EQ(human_duration(7h + 5min), "7h5m");
  EXPECT_EQ(human_duration(47h + 5min), "47h");
  EXPECT_EQ(human_duration(49h), "2d1h");
  EXPECT_EQ(human_duration(24h * 731), "2y1d");
}

}  // namespace
}  // namespace fauxlet::fakes::apiserver::http::tables
