#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/chaos/injection.hpp"

namespace fauxlet::sim {

/// One single fault that a run gives room for.
struct FaultPlace {
  Injection fault;
  /// The number of steps up to the end of its phase.
  std::size_t phase_end = 0;
  /// How many further occasions it stands for, since they are alike.
  std::uint64_t alike = 0;
  /// Its rank among the places of its run.
  std::uint64_t order = 0;

  /// For the way to a worker.
  std::string encode() const;
  static FaultPlace decode(std::string_view text);
};

/// Lists the faults of the code that runs in containers or, if none of it uses the API or is called, of all components.
/// The kinds that most often find something come first.
std::vector<FaultPlace> fault_places(const Scenario& scenario, const Survey& survey);

}  // namespace fauxlet::sim
