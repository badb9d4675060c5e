#pragma once

#include "sim/check/calls.hpp"
#include "sim/check/claims.hpp"
#include "sim/check/listener.hpp"

namespace fauxlet::sim::check {

/// All that a check works with.
struct Trial {
  Trial(Runner& runner, const Target& target, const Listener& listener, Story& story)
      : context(runner, target, story),
        driver(context),
        calls(context, driver),
        claims(context, driver),
        heard(listener) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() = default;

  CheckContext context;
  Driver driver;
  Calls calls;
  Claims claims;
  const Listener& heard;
};

}  // namespace fauxlet::sim::check
