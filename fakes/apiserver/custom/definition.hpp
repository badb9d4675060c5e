#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>
#include <vector>

#include "fakes/apiserver/field_errors.hpp"
#include "fakes/apiserver/kind_rules.hpp"
#include "fakes/apiserver/served.hpp"

namespace fauxlet::fakes::apiserver {

/// What the spec of a CustomResourceDefinition comes to.
struct Definition {
  /// The faults of its schemas.
  FieldErrors errors;
  /// Those that are served, the preferred one first.
  std::vector<ServedPointer> versions;
  /// Of the storage version, whether or not it is served.
  ServedPointer storage;
};

/// Does the work once a thread for each spec, since every run of a scenario installs the same ones.
Definition compile_definition(const Json& spec);

/// Higher for what Kubernetes prefers: v2, v1, v1beta2, v1beta1, v1alpha1, then any other name.
std::tuple<int, std::int64_t, std::int64_t> version_rank(std::string_view name);

/// The rules for CustomResourceDefinitions themselves.
const KindRules& definition_rules();

}  // namespace fauxlet::fakes::apiserver
