#pragma once

#include "sim/check/calls.hpp"
#include "sim/check/claims.hpp"
#include "sim/check/listener.hpp"
#include "sim/check/pods.hpp"

namespace fauxlet::sim::check {

/// All that a check works with.
struct Trial {
  Trial(Runner& runner, const Target& target, const Listener& listener, Story& story)
      : context(runner, target, story),
        driver(context),
        calls(context, driver),
        claims(context, driver),
        pods(context),
        heard(listener) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() = default;

  CheckContext context;
  Driver driver;
  Calls calls;
  Claims claims;
  Pods pods;
  const Listener& heard;
};

/// Demands what a claim that was prepared by an earlier process may count on, and unprepares it.
void demand_continuity(Trial& trial, const Claim& claim, const Devices& devices, const std::string& when);

}  // namespace fauxlet::sim::check
