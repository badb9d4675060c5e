#pragma once

#include <string>
#include <string_view>

#include "fakes/platform/platform.hpp"
#include "fauxlet/kube/api_error.hpp"
#include "fauxlet/kube/resource.hpp"

/// The API server's refusals, in Kubernetes's words.
namespace fauxlet::fakes::apiserver::refusal {

kube::ApiError bad_request(std::string message);
/// `pods "a" is forbidden: WHY`, or `pods is forbidden: WHY` without a name.
kube::ApiError forbidden(const kube::Resource& resource, std::string_view name, std::string_view why);
kube::ApiError not_found(const kube::Resource& resource, std::string_view name);
/// For a resource or subresource that is not served.
kube::ApiError no_such_path();
kube::ApiError method_not_allowed(std::string message);
kube::ApiError wrong_method();
kube::ApiError already_exists(const kube::Resource& resource, std::string_view name);
/// `Operation cannot be fulfilled on pods "a": WHY`.
kube::ApiError conflict(const kube::Resource& resource, std::string_view name, std::string_view why);
kube::ApiError expired(std::string message);
/// `Internal error occurred: WHY`.
kube::ApiError internal(std::string_view why);
/// A 501 of fauxlet's own, which is also recorded as a finding.
kube::ApiError not_modelled(Platform& platform, std::string_view what);

}  // namespace fauxlet::fakes::apiserver::refusal
