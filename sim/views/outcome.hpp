#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "fauxlet/kube/object.hpp"

namespace fauxlet::sim {

class Cluster;

/// One thing that is true of a cluster, in words that leave out generated names, UIDs, times and equal choices.
struct Fact {
  /// The kind, such as "Pod", or "File".
  std::string kind;
  /// Which one: its name, or for a generated one its owner.
  std::string subject;
  /// The gist in one line, and all that counts.
  std::string state;
  Json whole;
  /// The text of what `whole` has beyond the gist.
  std::string beyond;

  auto operator<=>(const Fact& other) const {
    return std::tie(kind, subject, state, beyond) <=> std::tie(other.kind, other.subject, other.state, other.beyond);
  }
  bool operator==(const Fact& other) const { return (*this <=> other) == 0; }
};

/// A map from the path of each field, such as "status.conditions[Ready].status", to its value.
Json fields_of(const Fact& fact);

/// Events and Leases, which are written all the time and are no part of any outcome.
bool is_bookkeeping(const kube::Resource& resource);
std::string without_uids(std::string text, std::string_view replacement = "UID");

/// What two runs of one scenario should agree on at their end, whatever befell them on the way. Sorted.
std::vector<Fact> outcome_of(Cluster& cluster);

}  // namespace fauxlet::sim
