#include "src/admission/scc/policy.hpp"

#include <set>
#include <utility>

namespace fauxlet::admission::scc {
namespace {

std::vector<IdRange> group_ranges(const Constraints& scc, std::string_view field, const Allotment& allotment) {
  if (scc.strategy(field) != "MustRunAs") return {};
  std::vector<IdRange> ranges;
  for (const Json& range : scc[field]["ranges"].items())
    ranges.push_back({range["min"].integer(), range["max"].integer()});
  return ranges.empty() ? allotment.groups : ranges;
}

void fill(Json& holder, std::string_view field, const Json& value) {
  if (!value.is_null() && !holder["securityContext"].has(field)) holder.set_at({"securityContext", field}, value);
}

Json lowest(const std::vector<IdRange>& ranges) { return ranges.empty() ? Json() : Json(ranges.front().min); }

Json default_seccomp_profile(const Constraints& scc) {
  constexpr std::string_view kLocal = "localhost/";
  for (const std::string& name : scc["seccompProfiles"].strings()) {
    if (name == "*") continue;
    if (name.starts_with(kLocal))
      return Json::map({{"localhostProfile", name.substr(kLocal.size())}, {"type", "Localhost"}});
    return Json::map({{"type", name == "unconfined" ? "Unconfined" : "RuntimeDefault"}});
  }
  return {};
}

void fill_capabilities(Json& container, const Constraints& scc) {
  const Json own = container["securityContext"]["capabilities"];
  const auto extend = [&](std::string_view list, const Json& names, const Json& except) {
    const std::vector<std::string> present = own[list].strings();
    std::set<std::string> all(present.begin(), present.end());
    const auto before = all.size();
    for (const Json& name : names.items()) {
      if (!except.contains(name)) all.insert(name.str());
    }
    if (all.size() > before) container.set_at({"securityContext", "capabilities", list}, Json::list_from(all));
  };
  extend("add", scc["defaultAddCapabilities"], own["drop"]);
  extend("drop", scc["requiredDropCapabilities"], Json());
}

void fill_container(Json& container, const kube::Pod& pod, const Policy& policy) {
  const Constraints& scc = policy.scc;
  if (effective(pod, container, "runAsUser").is_null()) {
    fill(container, "runAsUser", lowest(policy.users));
    if (scc.strategy("runAsUser") == "MustRunAsNonRoot" && effective(pod, container, "runAsNonRoot").is_null())
      fill(container, "runAsNonRoot", true);
  }
  fill_capabilities(container, scc);
  if (scc.allows("readOnlyRootFilesystem")) fill(container, "readOnlyRootFilesystem", true);
  fill(container, "allowPrivilegeEscalation", scc["defaultAllowPrivilegeEscalation"]);
  if (!scc["allowPrivilegeEscalation"].boolean(true)) fill(container, "allowPrivilegeEscalation", false);
}

}  // namespace

Result<Policy> Policy::of(const Constraints& scc, const Allotment& allotment) {
  Policy policy{.scc = scc,
                .fs_groups = group_ranges(scc, "fsGroup", allotment),
                .supplemental_groups = group_ranges(scc, "supplementalGroups", allotment)};
  const Json& user = scc["runAsUser"];
  if (scc.strategy("runAsUser") == "MustRunAs") {
    if (!user.has("uid")) return Error{"MustRunAs requires a UID"};
    policy.users = {{user["uid"].integer(), user["uid"].integer()}};
  } else if (scc.strategy("runAsUser") == "MustRunAsRange") {
    const IdRange own{user["uidRangeMin"].integer(), user["uidRangeMax"].integer()};
    policy.users = {user.has("uidRangeMin") && user.has("uidRangeMax") ? own : allotment.users};
  }
  if (scc.strategy("seLinuxContext") == "MustRunAs") {
    policy.se_linux = scc["seLinuxContext"]["seLinuxOptions"];
    if (policy.se_linux["level"].empty()) policy.se_linux.set("level", allotment.level);
  }
  return policy;
}

kube::Pod with_defaults(kube::Pod pod, const Policy& policy) {
  Json spec = pod.spec();
  fill(spec, "fsGroup", lowest(policy.fs_groups));
  if (!policy.supplemental_groups.empty())
    fill(spec, "supplementalGroups", Json::list({lowest(policy.supplemental_groups)}));
  fill(spec, "seLinuxOptions", policy.se_linux);
  fill(spec, "seccompProfile", default_seccomp_profile(policy.scc));
  for (const std::string_view list : {"initContainers", "containers"}) {
    if (spec[list].empty()) continue;
    for (Json& container : spec.edit(list).edit_items()) fill_container(container, pod, policy);
  }
  pod.edit().set("spec", std::move(spec));
  return pod;
}

const Json& effective(const kube::Pod& pod, const Json& container, std::string_view field) {
  const Json& own = container["securityContext"][field];
  return own.is_null() ? pod.spec()["securityContext"][field] : own;
}

}  // namespace fauxlet::admission::scc
