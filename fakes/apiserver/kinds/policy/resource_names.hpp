#pragma once

#include <string_view>

#include "fakes/apiserver/kinds/checks/part.hpp"
#include "fauxlet/core/text.hpp"

// The names that quotas and limit ranges may use without a domain.
namespace fauxlet::fakes::apiserver {

inline bool is_counted_resource(std::string_view name) {
  return is_one_of(name, {"configmaps", "persistentvolumeclaims", "pods", "replicationcontrollers", "resourcequotas",
                          "secrets", "services", "services.loadbalancers", "services.nodeports"});
}

/// "cpu" for "requests.cpu" and "limits.cpu".
inline std::string_view without_side(std::string_view name) {
  return name.starts_with("requests.") || name.starts_with("limits.") ? name.substr(name.find('.') + 1) : name;
}

inline bool is_standard_quota_resource(std::string_view name) {
  return is_counted_resource(name) || is_one_of(without_side(name), {"cpu", "ephemeral-storage", "memory"}) ||
         name == "requests.storage" || name.starts_with("hugepages-") || name.starts_with("requests.hugepages-");
}

inline void check_resource_name(const Part& place, std::string_view name) {
  if (place.must_be(formats::qualified_name, name) && !contains(name, "/") && name != "storage" &&
      !is_standard_quota_resource(name)) {
    place.invalid(name, "must be a standard resource type or fully qualified");
  }
}

}  // namespace fauxlet::fakes::apiserver
