#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/kube/pod.hpp"
#include "fauxlet/kube/resource.hpp"

// What counts against a ResourceQuota. Admission and the controller must agree on it.
namespace fauxlet::fakes {

extern const kube::Resource kResourceQuotas;

/// The qualified name of the resource whose objects use up an entry of `hard`; empty if none do.
std::string resource_counted_by(std::string_view entry);

/// What the object uses, under the names of a quota's entries.
kube::ResourceList quota_usage(const kube::Resource& resource, const kube::Object& object);

/// Whether every scope of the quota takes the object.
bool is_in_quota_scope(const kube::Object& quota, const kube::Resource& resource, const kube::Object& object);

/// The counterpart of `Pod::requests`.
kube::ResourceList pod_limits(const kube::Pod& pod);

}  // namespace fauxlet::fakes
