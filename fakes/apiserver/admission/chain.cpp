#include <fmt/format.h>

#include <cstddef>

#include "fakes/apiserver/admission/plugins.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fakes/platform/finding_kinds.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

template <class Write>
struct BuiltinPlugin {
  /// As kube-apiserver's flags name it. Empty for a step that cannot be switched off.
  std::string_view name;
  kube::ApiResult<> (*admit)(Write&, WriteContext&);
};

constexpr BuiltinPlugin<admission::Attributes> kMutatingPlugins[] = {
    {"NamespaceLifecycle",
     [](admission::Attributes& write, WriteContext& context) { return guard_namespace_life_cycle(write, context); }},
    {"LimitRanger", apply_limit_defaults},
    {"ServiceAccount", admit_service_account},
    {"TaintNodesByCondition", taint_new_node},
    {"Priority", resolve_priority},
    {"DefaultTolerationSeconds", tolerate_brief_node_failures},
    {"DefaultStorageClass", give_default_storage_class},
    {"StorageObjectInUseProtection", protect_storage_object},
    {"RuntimeClass", apply_runtime_class},
    {"DefaultIngressClass", give_default_ingress_class},
    {"", name_requester},
};

constexpr BuiltinPlugin<const admission::Attributes> kValidatingPlugins[] = {
    {"LimitRanger", enforce_limit_ranges},
    {"PodSecurity", enforce_pod_security},
    {"Priority", guard_default_priority_class},
    {"PersistentVolumeClaimResize", guard_claim_growth},
    {"CertificateApproval", guard_approval},
    {"CertificateSigning", guard_signing},
    {"CertificateSubjectRestriction", guard_requested_subject},
    {"", require_workload_of_group},
};

template <class Write, std::size_t Count>
kube::ApiResult<> run_plugins(const BuiltinPlugin<Write> (&plugins)[Count], Write& write, WriteContext& context) {
  for (const BuiltinPlugin<Write>& plugin : plugins) {
    if (!context.settings.runs_plugin(plugin.name)) continue;
    if (auto verdict = plugin.admit(write, context); !verdict) return verdict;
  }
  return {};
}

/// Reports an object that would change what a real API server does.
void report_ignored_object(const admission::Attributes& write, WriteContext& context) {
  if (write.operation != admission::Operation::Create || write.dry_run || write.resource.group.empty()) return;
  const auto is = [&](std::string_view plural, std::string_view group) {
    return write.resource.plural == plural && write.resource.group == group;
  };
  const auto stored_but = [&](std::string_view consequence) {
    return fmt::format("{} {} is stored, but {}", write.resource.kind, write.key.str(), consequence);
  };
  if (is("mutatingadmissionpolicybindings", "admissionregistration.k8s.io"))
    context.platform.record(NotModelled{stored_but("its policy changes no object")});
  if (is("validatingadmissionpolicies", "admissionregistration.k8s.io") && write.object.spec().has("auditAnnotations"))
    context.platform.record(Noticed{&kNoEffect, stored_but("there is no audit log for its auditAnnotations")});
  if (is("apiservices", "apiregistration.k8s.io") && write.object.spec().has("service"))
    context.platform.record(Noticed{&kNoEffect, stored_but("its API is not served")});
  if (is("servicecidrs", "networking.k8s.io"))
    context.platform.record(Noticed{&kNoEffect, stored_but("no Service gets an address from it")});
}

}  // namespace

kube::ApiError forbid(const admission::Attributes& write, std::string_view why) {
  const std::string& name = write.key.name.empty() ? write.object.name() : write.key.name;
  return refusal::forbidden(write.resource, name.empty() ? write.object.metadata()["generateName"].str() : name, why);
}

kube::ApiResult<> run_mutating_admission(admission::Attributes& write, WriteContext& context) {
  return run_plugins(kMutatingPlugins, write, context);
}

kube::ApiResult<> run_validating_admission(const admission::Attributes& write, WriteContext& context) {
  kube::ApiResult<> verdict = run_plugins(kValidatingPlugins, write, context);
  if (verdict) report_ignored_object(write, context);
  return verdict;
}

}  // namespace fauxlet::fakes::apiserver
