#pragma once

#include <string_view>

#include "fauxlet/kube/resource.hpp"

namespace fauxlet::fakes {

inline const kube::Resource kAttributesClasses{"storage.k8s.io", "v1", "volumeattributesclasses",
                                               "VolumeAttributesClass", false};

/// Admission gives it to every class, and a controller takes it off a deleted one that nothing uses.
inline constexpr std::string_view kAttributesClassProtection = "kubernetes.io/vac-protection";

}  // namespace fauxlet::fakes
