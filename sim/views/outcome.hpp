#pragma once

#include <compare>
#include <string>
#include <vector>

namespace fauxlet::sim {

class Cluster;

/// One thing that is true of a cluster, in words that leave out generated names, UIDs, times and equal choices.
struct Fact {
  /// The kind, such as "Pod", or "File".
  std::string kind;
  /// Which one: its name, or for a generated one its owner.
  std::string subject;
  std::string state;

  auto operator<=>(const Fact&) const = default;
};

/// What two runs of one scenario should agree on at their end, whatever befell them on the way. Sorted.
std::vector<Fact> outcome_of(Cluster& cluster);

}  // namespace fauxlet::sim
