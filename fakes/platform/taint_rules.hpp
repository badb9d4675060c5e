#pragma once

#include <string>
#include <string_view>

#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes {

/// Whether a DeviceTaintRule taints this device. `class_named` finds a DeviceClass, and `passes` says whether the
/// device meets a list of CEL selectors; only Kubernetes 1.34 lets a rule have either.
template <class FindClass, class Passes>
bool taint_rule_selects(const kube::Object& rule, const kube::DeviceId& id, FindClass class_named, Passes passes) {
  const Json& selector = rule.spec()["deviceSelector"];
  const auto admits = [&](std::string_view field, const std::string& value) {
    return !selector.has(field) || selector[field] == value;
  };
  if (selector.is_null() || !admits("driver", id.driver) || !admits("pool", id.pool) || !admits("device", id.device))
    return false;
  if (selector.has("deviceClassName")) {
    const kube::Object named = class_named(selector["deviceClassName"].str());
    if (!named || !passes(named.spec()["selectors"])) return false;
  }
  return passes(selector["selectors"]);
}

}  // namespace fauxlet::fakes
