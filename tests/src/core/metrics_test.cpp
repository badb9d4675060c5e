#include "fauxlet/core/metrics.hpp"

#include <gtest/gtest.h>

namespace fauxlet {
namespace {

TEST(Metrics, CountersAndGaugesAreWrittenAsPrometheusReadsThem) {
  Metrics metrics;
  metrics.counter("calls_total", "Calls.").add(1, {{"result", "a \"b\"\n"}, {"node", "n1"}});
  metrics.counter("calls_total", "Calls.").add(2, {{"result", "a \"b\"\n"}, {"node", "n1"}});
  metrics.gauge("free", "Free.").set(0.5);
  EXPECT_EQ(metrics.text(), R"(# HELP calls_total Calls.
# TYPE calls_total counter
calls_total{node="n1",result="a \"b\"\n"} 3
# HELP free Free.
# TYPE free gauge
free 0.5
)");
}

TEST(Metrics, HistogramBucketsAreCumulative) {
  Metrics metrics;
  Histogram& sizes = metrics.histogram("size", "Sizes.", {1, 4});
  for (const double value : {1, 3, 9}) sizes.observe(value);
  EXPECT_EQ(metrics.text(), R"(# HELP size Sizes.
# TYPE size histogram
size_bucket{le="1"} 1
size_bucket{le="4"} 2
size_bucket{le="+Inf"} 3
size_sum 13
size_count 3
)");
}

}  // namespace
}  // namespace fauxlet
