#pragma once

#include <vector>
#include "fakes/platform/features.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/resource.hpp"

namespace fauxlet::fakes::apiserver {

inline const kube::Resource kAdmissionPolicies{"admissionregistration.k8s.io", "v1", "validatingadmissionpolicies",
                                               "ValidatingAdmissionPolicy", false};

/// The `status.typeChecking` of a ValidatingAdmissionPolicy: where its validations do not fit the kinds that it names.
Json type_check_policy(const Json& spec, const std::vector<kube::Object>& definitions, const Features& features);

}  // namespace fauxlet::fakes::apiserver
