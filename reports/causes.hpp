#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "fauxlet/core/json.hpp"
#include "reports/run_record.hpp"

namespace fauxlet::reports {

/// The runs under faults that failed in one way.
struct Cause {
  static constexpr std::size_t kFaultsKept = 5;

  /// The first of them, which has been shrunk. It has no `detail`.
  RunRecord example;
  std::uint64_t runs = 1;
  /// The faults of a few of the others.
  std::set<std::string> other_faults;
};

/// Keeps the list in the order of the examples, and makes one of two with the same `RunRecord::cause`.
void add_cause(std::vector<Cause>& causes, Cause added);

/// What `--every-fault` has covered.
struct FaultPlaces {
  /// Of these places, `tried` are those at which the fault struck.
  std::uint64_t count = 0;
  std::uint64_t tried = 0;
  /// Further occasions that were passed over, since each is like one of the places.
  std::uint64_t alike = 0;
  /// How often a scenario was played for all this, to learn, to shrink and to confirm too.
  std::uint64_t plays = 0;
  std::set<std::string> not_reached;
  /// The fields that were left out of the verdict, since they differ between runs without faults.
  std::set<std::string> varying;

  bool operator==(const FaultPlaces&) const = default;
  void merge(FaultPlaces other);
  Json to_json() const;
  static FaultPlaces from_json(const Json& json);
};

}  // namespace fauxlet::reports
