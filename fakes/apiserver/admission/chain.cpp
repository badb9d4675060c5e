#include <fmt/format.h>

#include <array>

#include "fakes/apiserver/admission/plugins.hpp"
#include "fakes/apiserver/refusals.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

struct UnmodelledEffect {
  std::string_view plural;
  std::string_view consequence;
};

constexpr std::array<UnmodelledEffect, 3> kUnmodelledEffects = {{
    {"limitranges", "it neither defaults nor limits any pod"},
    {"resourcequotas", "it counts and refuses nothing"},
    {"persistentvolumeclaims", "it gets no default class and is never bound"},
}};

void report_unmodelled_admission(const admission::Attributes& write, WriteContext& context) {
  if (write.operation != admission::Operation::Create || write.dry_run || !write.resource.group.empty()) return;
  if (write.resource == kube::kSecrets && write.object.json()["type"] == "kubernetes.io/service-account-token") {
    context.platform.record(
        NotModelled{fmt::format("Secret {} is stored, but is never filled with a token", write.object.key().str())});
  }
  for (const auto& [plural, consequence] : kUnmodelledEffects) {
    if (write.resource.plural != plural) continue;
    context.platform.record(NotModelled{
        fmt::format("{} {} is stored, but {}", write.resource.kind, write.object.key().str(), consequence)});
  }
}

}  // namespace

kube::ApiError forbid(const admission::Attributes& write, std::string_view why) {
  const std::string& name = write.key.name.empty() ? write.object.name() : write.key.name;
  return refusal::forbidden(write.resource, name.empty() ? write.object.metadata()["generateName"].str() : name, why);
}

kube::ApiResult<> run_mutating_admission(admission::Attributes& write, WriteContext& context) {
  if (auto verdict = guard_namespace_life_cycle(write, context); !verdict) return verdict;
  if (auto verdict = admit_service_account(write, context); !verdict) return verdict;
  taint_new_node(write);
  if (auto verdict = resolve_priority(write, context); !verdict) return verdict;
  tolerate_brief_node_failures(write);
  return apply_runtime_class(write, context);
}

kube::ApiResult<> run_validating_admission(const admission::Attributes& write, WriteContext& context) {
  if (auto verdict = enforce_pod_security(write, context); !verdict) return verdict;
  if (auto verdict = guard_default_priority_class(write, context); !verdict) return verdict;
  if (auto verdict = require_workload_of_group(write, context); !verdict) return verdict;
  report_unmodelled_admission(write, context);
  return {};
}

}  // namespace fauxlet::fakes::apiserver
