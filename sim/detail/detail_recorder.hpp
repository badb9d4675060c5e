#pragma once

#include "reports/run_detail.hpp"
#include "sim/detail/pod_chains.hpp"
#include "sim/detail/timeline_recorder.hpp"

namespace fauxlet::sim {

/// Makes a run's detail of its trace.
class DetailRecorder {
 public:
  void observe(const TraceEntry& entry) {
    timeline_.observe(entry);
    pods_.observe(entry);
  }

  reports::RunDetail detail() const {
    reports::RunDetail detail{.timeline = timeline_.timeline(), .pods = pods_.most_telling()};
    detail.pods_left_out = pods_.count() - detail.pods.size();
    return detail;
  }

 private:
  TimelineRecorder timeline_;
  PodChains pods_;
};

}  // namespace fauxlet::sim
