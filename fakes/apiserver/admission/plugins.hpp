#pragma once

#include <string_view>

#include "fakes/apiserver/kind_rules.hpp"

namespace fauxlet::fakes::apiserver {

// Each plugin picks the writes that concern it.

/// Keeps the system's namespaces, and lets nothing be created in one that is missing or terminating.
kube::ApiResult<> guard_namespace_life_cycle(const admission::Attributes& write, WriteContext& context);
/// Gives a new pod its account, that account's token and its pull secrets.
kube::ApiResult<> admit_service_account(admission::Attributes& write, WriteContext& context);
kube::ApiResult<> resolve_priority(admission::Attributes& write, WriteContext& context);
kube::ApiResult<> guard_default_priority_class(const admission::Attributes& write, WriteContext& context);
/// Gives a new pod the overhead and the placement of its RuntimeClass.
kube::ApiResult<> apply_runtime_class(admission::Attributes& write, WriteContext& context);
/// A new PodGroup of Kubernetes 1.36 may name only a template that exists.
kube::ApiResult<> require_workload_of_group(const admission::Attributes& write, WriteContext& context);
kube::ApiResult<> taint_new_node(admission::Attributes& write, WriteContext& context);
kube::ApiResult<> tolerate_brief_node_failures(admission::Attributes& write, WriteContext& context);
kube::ApiResult<> apply_limit_defaults(admission::Attributes& write, WriteContext& context);
kube::ApiResult<> enforce_limit_ranges(const admission::Attributes& write, WriteContext& context);
/// Gives a new Ingress without a class the newest default one.
kube::ApiResult<> give_default_ingress_class(admission::Attributes& write, WriteContext& context);
/// Writes into a new CertificateSigningRequest who makes it.
kube::ApiResult<> name_requester(admission::Attributes& write, WriteContext& context);
kube::ApiResult<> guard_approval(const admission::Attributes& write, WriteContext& context);
kube::ApiResult<> guard_signing(const admission::Attributes& write, WriteContext& context);
kube::ApiResult<> guard_requested_subject(const admission::Attributes& write, WriteContext& context);
kube::ApiResult<> give_default_storage_class(admission::Attributes& write, WriteContext& context);
/// Gives a new PersistentVolume or claim its finalizer.
kube::ApiResult<> protect_storage_object(admission::Attributes& write, WriteContext& context);
kube::ApiResult<> guard_claim_growth(const admission::Attributes& write, WriteContext& context);
kube::ApiResult<> enforce_pod_security(const admission::Attributes& write, WriteContext& context);

inline bool creates(const admission::Attributes& write, const kube::Resource& resource) {
  return write.operation == admission::Operation::Create && write.resource == resource && write.subresource.empty();
}

/// True for a creation or an update of the object itself.
inline bool writes(const admission::Attributes& write, const kube::Resource& resource) {
  return write.operation != admission::Operation::Delete && write.resource == resource && write.subresource.empty();
}

/// A 403 that names the object, or its `generateName` while it has no name.
kube::ApiError forbid(const admission::Attributes& write, std::string_view why);

}  // namespace fauxlet::fakes::apiserver
