#pragma once

#include <optional>
#include <string_view>

#include "fakes/platform/features.hpp"
#include "fauxlet/kube/resource.hpp"

// The kinds behind a gate move to another API version with almost every release.
namespace fauxlet::fakes {

/// The version in which this release keeps them, and in which its own components read them.
std::string_view taint_rule_version(int minor_version);
std::string_view pod_group_version(int minor_version);

// None if the cluster does not serve them.
std::optional<kube::Resource> device_taint_rules(const Features& features);
std::optional<kube::Resource> pod_groups(const Features& features);

/// Keeps a PodGroup while it has pods that have not finished.
inline constexpr std::string_view kPodGroupFinalizer = "scheduling.k8s.io/podgroup-protection";

}  // namespace fauxlet::fakes
