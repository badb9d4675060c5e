#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "src/admission/scc/policy.hpp"

namespace fauxlet::admission::scc {
namespace {

constexpr std::array kSafeSysctls{"kernel.shm_rmid_forced", "net.ipv4.ip_local_port_range", "net.ipv4.tcp_syncookies",
                                  "net.ipv4.ping_group_range", "net.ipv4.ip_unprivileged_port_start"};

/// As an SCC's `volumes` spells it.
std::string volume_type(const Json& volume) {
  for (const auto& [key, source] : volume.members()) {
    if (key == "cephfs") return "cephFS";
    if (key == "storageos") return "storageOS";
    if (key == "vsphereVolume") return "vsphere";
    if (key != "name") return key;
  }
  return "emptyDir";
}

/// The volume that every pod gets for its service account.
bool is_token_volume(const Json& volume) {
  const auto is_standard = [](const Json& source) {
    return source.has("serviceAccountToken") || source.has("downwardAPI") ||
           source["configMap"]["name"] == "kube-root-ca.crt";
  };
  return volume.has("projected") && volume["name"].str().starts_with("kube-api-access-") &&
         std::ranges::all_of(volume["projected"]["sources"].items(), is_standard);
}

/// As an SCC's `seccompProfiles` spells it.
std::string seccomp_name(const Json& profile) {
  if (profile["type"] == "Localhost") return "localhost/" + profile["localhostProfile"].str();
  return profile["type"] == "Unconfined" ? "unconfined" : "runtime/default";
}

/// The order of a level's categories means nothing.
std::vector<std::string> level_parts(const std::string& level) {
  std::vector<std::string> parts = split(replace_all(level, ":", ","), ',');
  std::ranges::sort(parts);
  return parts;
}

bool any_contains(const std::vector<IdRange>& ranges, const Json& id) {
  return ranges.empty() ||
         std::ranges::any_of(ranges, [&](const IdRange& each) { return each.contains(id.integer()); });
}

class Inspection {
 public:
  Inspection(const kube::Pod& pod, const Policy& policy) : pod_(pod), policy_(policy), scc_(policy.scc) {}

  std::vector<std::string> run() && {
    check_pod();
    for (std::size_t i = 0; i < pod_.spec()["volumes"].size(); ++i) {
      path_ = fmt::format("spec.volumes[{}]", i);
      check_volume(pod_.spec()["volumes"].item(i));
    }
    for (const std::string_view list : {"initContainers", "containers"}) {
      for (std::size_t i = 0; i < pod_.spec()[list].size(); ++i) {
        path_ = fmt::format("spec.{}[{}].securityContext.", list, i);
        check_container(pod_.spec()[list].item(i));
      }
    }
    return std::move(found_);
  }

 private:
  void object(std::string_view field, std::string_view value, std::string_view reason) {
    found_.push_back(fmt::format("{}{}: Invalid value: {}: {}", path_, field, value, reason));
  }

  void check_pod() {
    // The odd punctuation is OpenShift's.
    path_ = fmt::format("provider {}: .spec.securityContext.", scc_.name());
    const Json& context = pod_.spec()["securityContext"];
    if (context.has("fsGroup")) check_groups("fsGroup", Json::list({context["fsGroup"]}), policy_.fs_groups);
    check_groups("supplementalGroups", context["supplementalGroups"], policy_.supplemental_groups);
    check_se_linux(context["seLinuxOptions"]);
    check_host_namespaces();
    for (std::size_t i = 0; i < context["sysctls"].size(); ++i)
      check_sysctl(i, context["sysctls"].item(i)["name"].str());
    check_seccomp(context["seccompProfile"]);
  }

  void check_container(const Json& container) {
    const Json& context = container["securityContext"];
    check_user(effective(pod_, container, "runAsUser"), effective(pod_, container, "runAsNonRoot"));
    check_se_linux(effective(pod_, container, "seLinuxOptions"));
    check_seccomp(context["seccompProfile"]);
    if (context["privileged"].boolean() && !scc_.allows("allowPrivilegedContainer"))
      object("privileged", "true", "Privileged containers are not allowed");
    for (const Json& added : context["capabilities"]["add"].items()) {
      if (!scc_.lists("allowedCapabilities", added.str()) && !scc_["defaultAddCapabilities"].contains(added))
        object("capabilities.add", added.dump(), "capability may not be added");
    }
    for (const Json& port : container["ports"].items()) {
      if (port["hostPort"].integer() != 0 && !scc_.allows("allowHostPorts"))
        object("hostPort", port["hostPort"].dump(), "Host ports are not allowed to be used");
    }
    check_host_namespaces();
    if (!context["readOnlyRootFilesystem"].boolean() && scc_.allows("readOnlyRootFilesystem"))
      object("readOnlyRootFilesystem", "false", "ReadOnlyRootFilesystem must be set to true");
    if (context["allowPrivilegeEscalation"].boolean() && !scc_["allowPrivilegeEscalation"].boolean(true))
      object("allowPrivilegeEscalation", "true", "Allowing privilege escalation for containers is not allowed");
  }

  void check_volume(const Json& volume) {
    const std::string type = volume_type(volume);
    if (!scc_.allows_volume(type) && !(is_token_volume(volume) && scc_.allows_volume("secret")))
      object("", quote(type), type + " volumes are not allowed to be used");
    const Json& driver = volume["flexVolume"]["driver"];
    const Json& allowed = scc_["allowedFlexVolumes"];
    if (!driver.is_null() && !allowed.empty() && allowed.item_with("driver", driver.str()).is_null())
      object(".driver", driver.dump(), "Flexvolume driver is not allowed to be used");
  }

  void check_host_namespaces() {
    const auto check = [this](std::string_view field, std::string_view flag, std::string_view what) {
      if (pod_.spec()[field].boolean() && !scc_.allows(flag))
        object(field, "true", fmt::format("Host {} is not allowed to be used", what));
    };
    check("hostNetwork", "allowHostNetwork", "network");
    check("hostPID", "allowHostPID", "PID");
    check("hostIPC", "allowHostIPC", "IPC");
  }

  void check_user(const Json& user, const Json& non_root) {
    if (scc_.strategy("runAsUser") == "MustRunAsNonRoot") {
      if (user.is_null() && !non_root.boolean()) object("runAsNonRoot", "false", "must be true");
      if (user.integer(-1) == 0) object("runAsUser", "0", "running with the root UID is forbidden");
    }
    if (any_contains(policy_.users, user)) return;
    const auto [min, max] = policy_.users.front();
    object("runAsUser", user.dump(),
           scc_.strategy("runAsUser") == "MustRunAs" ? fmt::format("must be: {}", min)
                                                     : fmt::format("must be in the ranges: [{}, {}]", min, max));
  }

  void check_groups(std::string_view field, const Json& groups, const std::vector<IdRange>& ranges) {
    std::vector<std::string> all;
    for (const Json& group : groups.items()) all.push_back(group.dump());
    for (const Json& group : groups.items()) {
      if (!any_contains(ranges, group))
        object(field, "[]int64{" + join(all, ", ") + "}", group.dump() + " is not an allowed group");
    }
  }

  void check_se_linux(const Json& options) {
    if (policy_.se_linux.is_null()) return;
    for (const std::string_view part : {"level", "role", "type", "user"}) {
      const std::string& given = options[part].str();
      const std::string& wanted = policy_.se_linux[part].str();
      if (part == "level" ? level_parts(given) != level_parts(wanted) : given != wanted)
        object(fmt::format("seLinuxOptions.{}", part), quote(given), "must be " + wanted);
    }
  }

  void check_seccomp(const Json& profile) {
    if (profile.is_null()) return;
    const std::string name = seccomp_name(profile);
    const Json& allowed = scc_["seccompProfiles"];
    if (scc_.lists("seccompProfiles", name) || (name == "runtime/default" && allowed.contains("docker/default")))
      return;
    forbid("seccompProfile", allowed.empty()
                                 ? "seccomp may not be set"
                                 : fmt::format("{} is not an allowed seccomp profile. Valid values are [{}]", name,
                                               join(allowed.strings(), " ")));
  }

  void check_sysctl(std::size_t index, const std::string& name) {
    const auto is_in = [&](std::string_view list) {
      return std::ranges::any_of(scc_[list].items(),
                                 [&](const Json& each) { return matches_wildcard(each.str(), name); });
    };
    const std::string field = fmt::format("sysctls[{}]", index);
    if (is_in("forbiddenSysctls")) {
      forbid(field, fmt::format("sysctl {} is not allowed", quote(name)));
    } else if (std::ranges::find(kSafeSysctls, name) == kSafeSysctls.end() && !is_in("allowedUnsafeSysctls")) {
      forbid(field, fmt::format("unsafe sysctl {} is not allowed", quote(name)));
    }
  }

  void forbid(std::string_view field, std::string_view reason) {
    found_.push_back(fmt::format("{}{}: Forbidden: {}", path_, field, reason));
  }

  const kube::Pod& pod_;
  const Policy& policy_;
  const Constraints& scc_;
  /// What stands before the field's name in an objection.
  std::string path_;
  std::vector<std::string> found_;
};

}  // namespace

std::vector<std::string> objections(const kube::Pod& pod, const Policy& policy) {
  return Inspection(pod, policy).run();
}

}  // namespace fauxlet::admission::scc
