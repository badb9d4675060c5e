#include "fakes/apiserver/admission/quota.hpp"

#include <fmt/format.h>

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/admission/plugins.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"
#include "fakes/apiserver/kinds/policy/resource_names.hpp"
#include "fakes/common/quota.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

using kube::Quantity;

/// A quota on CPU or memory can be kept only if every container says how much it takes.
std::string unstated_amounts(const kube::Pod& pod, const std::vector<std::string>& entries) {
  if (!pod.spec()["resources"].empty()) return "";
  std::vector<std::string> complaints;
  for (const std::string& entry : entries) {
    if (!is_cpu_or_memory(without_side(entry))) continue;
    std::set<std::string> silent;
    for (const Json& container : pod.all_containers()) {
      if (!container["resources"][entry.starts_with("limits.") ? "limits" : "requests"].has(without_side(entry)))
        silent.insert(container["name"].str());
    }
    if (!silent.empty()) complaints.push_back(fmt::format("{} for: {}", entry, join(silent, ",")));
  }
  return join(complaints, "; ");
}

/// The quota with the write counted in.
Result<kube::Object> with_write_counted(kube::Object quota, const admission::Attributes& write) {
  const Json status = quota.status();
  std::vector<std::string> entries;
  for (const auto& [entry, amount] : status["hard"].members()) {
    if (resource_counted_by(entry) == write.resource.qualified_name()) entries.push_back(entry);
  }
  if (entries.empty() || !is_in_quota_scope(quota, write.resource, write.object)) return quota;
  if (creates(write, kube::kPods)) {
    if (const std::string unstated = unstated_amounts(write.object, entries); !unstated.empty())
      return Error{fmt::format("failed quota: {}: must specify {}", quota.name(), unstated)};
  }

  kube::ResourceList after = quota_usage(write.resource, write.object);
  kube::ResourceList before;
  if (is_in_quota_scope(quota, write.resource, write.old_object))
    before = quota_usage(write.resource, write.old_object);
  std::vector<std::string> requested;
  std::vector<std::string> used;
  std::vector<std::string> limited;
  for (const std::string& entry : entries) {
    if (!status["used"].has(entry))
      return Error{fmt::format("status unknown for quota: {}, resources: {}", quota.name(), join(entries, ","))};
    if (after[entry] <= before[entry]) continue;
    const Quantity growth = after[entry] - before[entry];
    const Quantity total = Quantity::of(status["used"][entry]) + growth;
    quota.edit().set_at({"status", "used", entry}, total.str());
    if (total <= Quantity::of(status["hard"][entry])) continue;
    requested.push_back(entry + "=" + growth.str());
    used.push_back(entry + "=" + status["used"][entry].str());
    limited.push_back(entry + "=" + status["hard"][entry].str());
  }
  if (requested.empty()) return quota;
  return Error{fmt::format("exceeded quota: {}, requested: {}, used: {}, limited: {}", quota.name(),
                           join(requested, ","), join(used, ","), join(limited, ","))};
}

}  // namespace

kube::ApiResult<> charge_quotas(Backend& backend, const admission::Attributes& write) {
  if (!write.resource.namespaced || !write.subresource.empty() || write.resource == kube::kEvents) return {};
  std::vector<kube::Object> charged;
  for (const kube::Object& quota : backend.store.all(kResourceQuotas, write.key.ns)) {
    if (!backend.settings.runs_plugin("ResourceQuota")) return {};
    Result<kube::Object> counted = with_write_counted(quota, write);
    if (!counted) return forbid(write, counted.error().message);
    if (*counted != quota && !write.dry_run) charged.push_back(*std::move(counted));
  }
  for (const kube::Object& quota : charged)
    backend.store.put(kResourceQuotas, {quota, backend.store.of(kResourceQuotas).find(quota.key()).owners});
  return {};
}

}  // namespace fauxlet::fakes::apiserver
