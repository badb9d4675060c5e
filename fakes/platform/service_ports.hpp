#pragma once

#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes {

/// The number that a Service's `targetPort` stands for in this pod; 0 if the pod has no port of that name.
inline int target_port(const kube::Pod& pod, const Json& target) {
  if (!target.is_string()) return static_cast<int>(target.integer());
  for (const Json& container : pod.all_containers()) {
    const Json& named = container["ports"].item_with("name", target.str());
    if (!named.is_null()) return static_cast<int>(named["containerPort"].integer());
  }
  return 0;
}

}  // namespace fauxlet::fakes
