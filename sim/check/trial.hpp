#pragma once

#include <map>
#include <set>
#include <string>

#include "sim/check/calls.hpp"
#include "sim/check/claims.hpp"

namespace fauxlet::sim::check {

/// By component, the requests that the API server has forbidden and not allowed since: "list pods".
using Denials = std::map<std::string, std::set<std::string>, std::less<>>;

/// All that a check works with.
struct Trial {
  Trial(Stage& stage, const Target& target, const Denials& denied)
      : bench(stage, target), driver(bench), calls(bench, driver), claims(bench, driver), denials(denied) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() = default;

  Bench bench;
  Driver driver;
  Calls calls;
  Claims claims;
  /// Since the cluster began.
  const Denials& denials;
};

}  // namespace fauxlet::sim::check
