#pragma once

#include "fauxlet/core/ports.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::admission {

/// On a namespace that must not be deleted yet.
inline constexpr const char* kContainsModulesLabel = "kmm.node.k8s.io/contains-modules";
inline constexpr int kFirstMinorWithDra = 34;

/// The first rule that the Module breaks. `old` is none for a new one.
Result<> validate_module(const kube::Object& module, const kube::Object& old, int minor_version);

/// Answers an AdmissionReview of a Module, or of a namespace's deletion.
HttpResponse review_for_modules(const HttpRequest& request, int minor_version);

}  // namespace fauxlet::admission
