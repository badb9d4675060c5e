#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/input/field.hpp"

namespace fauxlet::sim {

/// A part of the end state that faults may change. In each text `*` is a wildcard.
struct IgnoredPart {
  std::string kind;
  std::string name;
  /// Empty for whole objects.
  std::string field;

  /// An empty `path` asks about the object as a whole.
  bool covers(std::string_view object_kind, std::string_view object_name, std::string_view path) const;
};

/// What a scenario says under `chaos`.
struct ChaosSettings {
  bool allowed = true;
  std::vector<IgnoredPart> ignored;
};

/// Throws InputError.
ChaosSettings read_chaos_settings(const Field& chaos);

}  // namespace fauxlet::sim
