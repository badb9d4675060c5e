#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "fakes/apiserver/kind_rules.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/resource.hpp"

namespace fauxlet::fakes::apiserver {

/// Holds a CustomResourceDefinition until its objects are gone.
inline constexpr std::string_view kCleanupFinalizer = "customresourcecleanup.apiextensions.k8s.io";

struct DeletionWishes {
  std::optional<std::int64_t> grace_period;
  /// "Orphan", "Foreground", "Background" or empty.
  std::string propagation;
};

struct DeletionPlan {
  /// What to store first, if it differs from the object.
  kube::Object marked;
  bool removes = false;
};

DeletionPlan plan_deletion(const kube::Resource& resource, const KindRules& rules, const kube::Object& object,
                           const DeletionWishes& wishes, Time now);

/// True for an object that is being deleted, and that neither a finalizer nor a grace period holds.
bool is_released(const kube::Resource& resource, const kube::Object& object);

}  // namespace fauxlet::fakes::apiserver
