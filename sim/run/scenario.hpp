#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "fauxlet/system.hpp"
#include "sim/findings/allowances.hpp"
#include "sim/input/field.hpp"
#include "sim/run/chaos_settings.hpp"
#include "sim/views/expectation.hpp"
#include "sim/world/cluster_spec.hpp"

namespace fauxlet::sim {

class Runner;

/// Reports hold seeds as JSON numbers, which are exact only so far.
inline constexpr std::int64_t kHighestSeed = (std::int64_t{1} << 52) - 1;

/// Plays a step. Throws reports::Failure, whose place may be left empty.
using Action = std::function<void(Runner&)>;

struct Step {
  std::string verb;
  /// Its `name`, or a few words made of its verb and value.
  std::string title;
  /// The step as it was written.
  Field source;
  Action action;
};

/// A scenario that has been checked, and can be played any number of times.
struct Scenario {
  std::string name;
  std::string description;
  Field source;
  ClusterSpec cluster;
  /// Unless the command line gives one.
  std::uint64_t seed = 0;
  ChaosSettings chaos;
  std::vector<std::string> violates;
  std::vector<Allowance> allows;
  /// These keys of `programs` come from `--program` alone.
  std::set<std::string> flagged_programs;
  std::vector<Expectation> always;
  std::vector<Step> steps;
  /// The manifests and files of values that its steps read.
  std::vector<std::string> inputs;
  /// This many of the steps, at their start, come from the scenarios that it includes.
  std::size_t included_steps = 0;
  /// What else it has from them, which `source` holds too.
  Json included_settings;

  /// Adds to `allows`, in the source too, so that a scenario which is made from this one has them.
  void allow(const std::vector<Allowance>& more);
};

/// True if the document is meant as a scenario, though it may be a faulty one.
bool looks_like_scenario(const Json& document);

}  // namespace fauxlet::sim
