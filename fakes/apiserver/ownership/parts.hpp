#pragma once

#include "fakes/apiserver/ownership/field_set.hpp"
#include "fakes/apiserver/schema/schema.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"

// A schema divides a value into parts that can have different owners: members, and the items of sets and keyed lists.
namespace fauxlet::fakes::apiserver {

/// The places that an applied configuration speaks of.
FieldSet places_in(const Json& configuration, const Schema& schema);

struct Difference {
  /// Added, or with another value.
  FieldSet changed;
  FieldSet removed;
};

Difference difference_between(const Json& before, const Json& after, const Schema& schema);

/// Refuses undeclared members, and list items whose keys are missing or repeated.
Result<> check_configuration(const Json& configuration, const Schema& schema);

/// The live value with the configuration laid over it.
Json overlay(const Json& live, const Json& configuration, const Schema& schema);

/// Without the places in `given_up` that are not in `owned`.
Json prune(const Json& value, const FieldSet& given_up, const FieldSet& owned, const Schema& schema);

}  // namespace fauxlet::fakes::apiserver
