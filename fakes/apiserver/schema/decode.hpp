#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fakes/apiserver/schema/schema.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::fakes::apiserver {

struct Decoded {
  Json value;
  /// The paths of the members that were dropped: "spec.containers[0].imagee".
  std::vector<std::string> unknown_fields;
};

/// The value as Go would write it after reading it into its type: without unknown members, nulls and omitted zeros,
/// with the members that are always there, and with canonical quantities and times. Fails on a wrong type.
///
/// `known` is a value that has been decoded before, or null. What the two share is not looked at, and what needs
/// no change stays shared.
Result<Decoded> decode(const Json& value, const Schema& schema, const Json& known, int minor_version);

/// What Go writes for a value that was never set. Without a version, it has the members of all.
Json zero_value(const Schema& schema, std::optional<int> minor_version = std::nullopt);

}  // namespace fauxlet::fakes::apiserver
