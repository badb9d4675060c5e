#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "fakes/scheduler/allocator/inventory.hpp"
#include "fauxlet/core/random.hpp"
#include "fauxlet/kube/claim.hpp"

namespace fauxlet::fakes::scheduler {

/// A small allocation problem on node "here", in plain numbers, with rules that share no code with the allocator.
struct Puzzle {
  static constexpr int kCounterTotal = 4;
  static constexpr int kCapacity = 6;

  struct Unit {
    std::size_t pool = 0;
    int colour = 0;
    std::optional<int> numa;
    bool on_this_node = true;
    bool outdated = false;
    bool tainted = false;
    bool tainted_by_rule = false;
    int counters = 0;
    bool shareable = false;
    /// Requests round up to an even number, and default to 2.
    bool stepped = false;
    /// For a shareable unit, the capacity that others consume; otherwise nonzero if it is allocated.
    int held = 0;
  };
  struct Way {
    std::string name;
    /// 0 for all.
    int count = 1;
    std::optional<int> colour;
    std::optional<int> capacity;
    bool admin = false;
    bool tolerant = false;
  };
  struct Want {
    std::size_t claim = 0;
    std::string name;
    std::vector<Way> ways;
  };
  struct Rule {
    std::size_t claim = 0;
    bool distinct = false;
    std::vector<std::string> requests;
  };
  /// For one want: which of its ways, and which units.
  struct Choice {
    std::size_t way = 0;
    std::vector<std::size_t> units;
  };
  using Solution = std::vector<Choice>;

  static Puzzle random(Random& random);

  void publish(Inventory& inventory) const;
  std::vector<kube::ResourceClaim> claims() const;
  Solution read(const std::vector<Json>& allocations) const;

  /// Also judges the choices for the first few wants alone.
  bool allows(const Solution& solution) const;
  /// Tries every combination, the first want's ways in order.
  std::optional<Solution> brute_force() const;

  std::vector<Unit> units;
  std::vector<Want> wants;
  std::vector<Rule> rules;
};

}  // namespace fauxlet::fakes::scheduler
