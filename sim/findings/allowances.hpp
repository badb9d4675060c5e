#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/input/field.hpp"

namespace fauxlet::sim {

/// This is the one invariant that can be allowed, since a heartbeat in a status cannot be told from an endless loop.
inline constexpr std::string_view kConverges = "converges";

/// Accepts the findings or notes of one name whose message holds a text.
struct Allowance {
  std::string name;
  /// An empty text accepts them all.
  std::string text;

  /// Gives the item of `allows` that means this.
  Json to_json() const;
};

/// Lists what `allows` may name.
std::vector<std::string> allowable_names();

/// Reads a scenario's `allows`. Throws InputError.
std::vector<Allowance> read_allowances(const Field& allows);
/// Reads the values of `--allow`, each NAME or NAME=TEXT. Throws InputError.
std::vector<Allowance> read_allow_flags(const std::vector<std::string>& flags);

bool is_allowed(const std::vector<Allowance>& allowances, std::string_view name, std::string_view message);

/// Gives the line of a failure that tells how to accept it.
std::string how_to_allow(const Allowance& allowance);

}  // namespace fauxlet::sim
