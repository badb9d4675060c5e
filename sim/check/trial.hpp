#pragma once

#include "sim/check/calls.hpp"
#include "sim/check/claims.hpp"
#include "sim/check/listener.hpp"

namespace fauxlet::sim::check {

/// All that a check works with.
struct Trial {
  Trial(Stage& stage, const Target& target, const Listener& listener, Story& story)
      : bench(stage, target, story), driver(bench), calls(bench, driver), claims(bench, driver), heard(listener) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() = default;

  Bench bench;
  Driver driver;
  Calls calls;
  Claims claims;
  const Listener& heard;
};

}  // namespace fauxlet::sim::check
