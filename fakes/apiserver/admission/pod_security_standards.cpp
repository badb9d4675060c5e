#include "fakes/apiserver/admission/pod_security_standards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <set>
#include <string_view>

#include "fakes/apiserver/kinds/checks/formats.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

using Finding = std::optional<Violation>;
using Culprits = std::vector<std::string>;
using Offences = std::set<std::string>;
using Offends = std::function<bool(const Json&)>;

struct Suspect {
  const Json& annotations;
  const Json& spec;
  int version;

  bool is_exempt_windows() const { return version >= 25 && spec["os"]["name"] == "windows"; }
};

std::string counted(std::string_view noun, std::size_t count) {
  return fmt::format("{}{}", noun, count == 1 ? "" : "s");
}

template <class Texts>
std::string in_quotes(const Texts& texts) {
  return '"' + join(texts, "\", \"") + '"';
}

// `containers "a", "b"`
template <class Texts>
std::string listed(std::string_view noun, const Texts& texts) {
  return counted(noun, texts.size()) + " " + in_quotes(texts);
}

std::string_view verb_use(const Culprits& culprits) { return culprits.size() == 1 ? "uses" : "use"; }

Culprits containers_where(const Suspect& pod, const Offends& offends) {
  Culprits names;
  for_each_container(pod.spec, [&](const Json& container) {
    if (offends(container)) names.push_back(container["name"].str());
  });
  return names;
}

Culprits contexts_where(const Suspect& pod, const Offends& offends) {
  return containers_where(pod, [&](const Json& container) { return offends(container["securityContext"]); });
}

// Who has such a security context: `pod`, `container "a"`, or both.
Culprits setters_where(const Suspect& pod, const Offends& offends) {
  Culprits setters;
  if (offends(pod.spec["securityContext"])) setters.emplace_back("pod");
  const Culprits containers = contexts_where(pod, offends);
  if (!containers.empty()) setters.push_back(listed("container", containers));
  return setters;
}

Finding blame_containers(std::string_view reason, const Culprits& containers, std::string_view rule) {
  if (containers.empty()) return std::nullopt;
  return Violation{std::string(reason), fmt::format("{} {}", listed("container", containers), rule)};
}

Finding blame_setters(std::string_view reason, const Culprits& setters, std::string_view rule) {
  if (setters.empty()) return std::nullopt;
  return Violation{std::string(reason), fmt::format("{} {}", join(setters, " and "), rule)};
}

// For a setting that the pod may make on behalf of its containers.
Finding blame_unset(const Suspect& pod, std::string_view reason, std::string_view setting, std::string_view rule) {
  if (pod.spec["securityContext"].has(setting)) return std::nullopt;
  Finding found =
      blame_containers(reason, contexts_where(pod, [&](const Json& context) { return !context.has(setting); }), rule);
  if (found) found->detail.insert(0, "pod or ");
  return found;
}

Offends is_unconfined(std::string_view profile, Offences& types) {
  return [profile, &types](const Json& context) {
    const std::string& type = context[profile]["type"].str();
    if (!context.has(profile) || is_one_of(type, {"RuntimeDefault", "Localhost"})) return false;
    types.insert(type);
    return true;
  };
}

Finding app_armor(const Suspect& pod) {
  Offences types;
  Culprits setters = setters_where(pod, is_unconfined("appArmorProfile", types));
  Culprits values(types.begin(), types.end());
  for (const auto& [key, value] : pod.annotations.members()) {
    const bool confined = value.empty() || value == "runtime/default" || value.str().starts_with("localhost/");
    if (key.starts_with(kAppArmorAnnotationPrefix) && !confined) values.push_back(key + "=" + quote(value.str()));
  }
  if (values.size() > types.size()) setters.push_back(counted("annotation", values.size() - types.size()));
  return blame_setters(counted("forbidden AppArmor profile", values.size()), setters,
                       "must not set AppArmor profile type to " + in_quotes(values));
}

Finding added_capabilities(const Suspect& pod, std::string_view reason, Choices allowed) {
  Offences added;
  const Culprits containers = contexts_where(pod, [&](const Json& context) {
    bool offends = false;
    for (const Json& capability : context["capabilities"]["add"].items()) {
      if (is_one_of(capability.str(), allowed)) continue;
      added.insert(capability.str());
      offends = true;
    }
    return offends;
  });
  return blame_containers(reason, containers,
                          fmt::format("must not include {} in securityContext.capabilities.add", in_quotes(added)));
}

Finding default_capabilities(const Suspect& pod) {
  return added_capabilities(pod, "non-default capabilities",
                            {"AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD",
                             "NET_BIND_SERVICE", "SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT"});
}

Finding host_namespaces(const Suspect& pod) {
  Culprits shared;
  for (const std::string_view field : {"hostNetwork", "hostPID", "hostIPC"}) {
    if (pod.spec[field].boolean()) shared.push_back(fmt::format("{}=true", field));
  }
  if (shared.empty()) return std::nullopt;
  return Violation{"host namespaces", join(shared, ", ")};
}

Finding host_paths(const Suspect& pod) {
  Culprits volumes;
  for (const Json& volume : pod.spec["volumes"].items()) {
    if (volume.has("hostPath")) volumes.push_back(volume["name"].str());
  }
  if (volumes.empty()) return std::nullopt;
  return Violation{"hostPath volumes", listed("volume", volumes)};
}

Finding host_ports(const Suspect& pod) {
  Offences ports;
  const Culprits containers = containers_where(pod, [&](const Json& container) {
    bool offends = false;
    for (const Json& port : container["ports"].items()) {
      if (port["hostPort"].integer() == 0) continue;
      ports.insert(port["hostPort"].dump());
      offends = true;
    }
    return offends;
  });
  return blame_containers(
      "hostPort", containers,
      fmt::format("{} {} {}", verb_use(containers), counted("hostPort", ports.size()), join(ports, ", ")));
}

Finding probed_hosts(const Suspect& pod) {
  Offences hosts;
  Culprits containers = containers_where(pod, [&](const Json& container) {
    bool offends = false;
    const auto inspect = [&](const Json& handler) {
      for (const std::string_view action : {"httpGet", "tcpSocket"}) {
        if (handler[action]["host"].empty()) continue;
        hosts.insert(handler[action]["host"].str());
        offends = true;
      }
    };
    for (const std::string_view probe : kProbes) inspect(container[probe]);
    for (const std::string_view hook : kLifecycleHooks) inspect(container["lifecycle"][hook]);
    return offends;
  });
  std::ranges::sort(containers);
  constexpr std::string_view kReason = "probe or lifecycle host";
  return blame_containers(kReason, containers, fmt::format("{} {}", verb_use(containers), listed(kReason, hosts)));
}

Finding privileged_containers(const Suspect& pod) {
  return blame_containers("privileged",
                          contexts_where(pod, [](const Json& context) { return context["privileged"].boolean(); }),
                          "must not set securityContext.privileged=true");
}

Finding proc_mounts(const Suspect& pod) {
  Offences types;
  const Culprits containers = contexts_where(pod, [&](const Json& context) {
    if (!context.has("procMount") || context["procMount"] == "Default") return false;
    types.insert(context["procMount"].str());
    return true;
  });
  return blame_containers("procMount", containers, "must not set securityContext.procMount to " + in_quotes(types));
}

Finding selinux_options(const Suspect& pod) {
  Offences types;
  bool sets_user = false;
  bool sets_role = false;
  const Culprits setters = setters_where(pod, [&](const Json& context) {
    const Json& options = context["seLinuxOptions"];
    const std::string& type = options["type"].str();
    const bool usual = is_one_of(type, {"", "container_t", "container_init_t", "container_kvm_t"}) ||
                       (pod.version >= 31 && type == "container_engine_t");
    if (!usual) types.insert(type);
    sets_user |= !options["user"].empty();
    sets_role |= !options["role"].empty();
    return !usual || !options["user"].empty() || !options["role"].empty();
  });
  Culprits faults;
  if (!types.empty()) faults.push_back(listed("type", types));
  if (sets_user) faults.emplace_back("user may not be set");
  if (sets_role) faults.emplace_back("role may not be set");
  return blame_setters("seLinuxOptions", setters,
                       "set forbidden securityContext.seLinuxOptions: " + join(faults, "; "));
}

Finding unconfined_seccomp(const Suspect& pod) {
  Offences types;
  const Culprits setters = setters_where(pod, is_unconfined("seccompProfile", types));
  return blame_setters("seccompProfile", setters,
                       "must not set securityContext.seccompProfile.type to " + in_quotes(types));
}

bool is_safe_sysctl(std::string_view name, int version) {
  return is_one_of(name, {"kernel.shm_rmid_forced", "net.ipv4.ip_local_port_range", "net.ipv4.tcp_syncookies",
                          "net.ipv4.ping_group_range", "net.ipv4.ip_unprivileged_port_start"}) ||
         (version >= 27 && name == "net.ipv4.ip_local_reserved_ports") ||
         (version >= 29 && is_one_of(name, {"net.ipv4.tcp_keepalive_time", "net.ipv4.tcp_fin_timeout",
                                            "net.ipv4.tcp_keepalive_intvl", "net.ipv4.tcp_keepalive_probes"})) ||
         (version >= 32 && is_one_of(name, {"net.ipv4.tcp_rmem", "net.ipv4.tcp_wmem"}));
}

Finding unsafe_sysctls(const Suspect& pod) {
  Culprits names;
  for (const Json& sysctl : pod.spec["securityContext"]["sysctls"].items()) {
    if (!is_safe_sysctl(sysctl["name"].str(), pod.version)) names.push_back(sysctl["name"].str());
  }
  if (names.empty()) return std::nullopt;
  return Violation{"forbidden sysctls", join(names, ", ")};
}

Finding host_processes(const Suspect& pod) {
  const auto offends = [](const Json& context) { return context["windowsOptions"]["hostProcess"].boolean(); };
  return blame_setters("hostProcess", setters_where(pod, offends),
                       "must not set securityContext.windowsOptions.hostProcess=true");
}

Finding privilege_escalation(const Suspect& pod) {
  if (pod.is_exempt_windows()) return std::nullopt;
  const auto offends = [](const Json& context) { return context["allowPrivilegeEscalation"].boolean(true); };
  return blame_containers("allowPrivilegeEscalation != false", contexts_where(pod, offends),
                          "must set securityContext.allowPrivilegeEscalation=false");
}

Finding any_capabilities(const Suspect& pod) {
  if (pod.is_exempt_windows()) return std::nullopt;
  constexpr std::string_view kReason = "unrestricted capabilities";
  const auto keeps_some = [](const Json& context) { return !context["capabilities"]["drop"].contains("ALL"); };
  Finding kept = blame_containers(kReason, contexts_where(pod, keeps_some),
                                  R"(must set securityContext.capabilities.drop=["ALL"])");
  Finding added = added_capabilities(pod, kReason, {"NET_BIND_SERVICE"});
  if (kept && added) kept->detail += "; " + added->detail;
  return kept ? kept : added;
}

Finding volume_types(const Suspect& pod) {
  Culprits volumes;
  Offences types;
  for (const Json& volume : pod.spec["volumes"].items()) {
    for (const auto& [type, source] : volume.members()) {
      if (is_one_of(type, {"name", "configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "image",
                           "persistentVolumeClaim", "projected", "secret"})) {
        continue;
      }
      volumes.push_back(volume["name"].str());
      types.insert(type);
    }
  }
  if (volumes.empty()) return std::nullopt;
  return Violation{"restricted volume types", fmt::format("{} {} {}", listed("volume", volumes), verb_use(volumes),
                                                          listed("restricted volume type", types))};
}

Finding may_run_as_root(const Suspect& pod) {
  constexpr std::string_view kReason = "runAsNonRoot != true";
  const Culprits setters =
      setters_where(pod, [](const Json& context) { return !context["runAsNonRoot"].boolean(true); });
  if (!setters.empty()) return blame_setters(kReason, setters, "must not set securityContext.runAsNonRoot=false");
  return blame_unset(pod, kReason, "runAsNonRoot", "must set securityContext.runAsNonRoot=true");
}

Finding root_user(const Suspect& pod) {
  const auto offends = [](const Json& context) { return context["runAsUser"].integer(-1) == 0; };
  return blame_setters("runAsUser=0", setters_where(pod, offends), "must not set runAsUser=0");
}

Finding missing_seccomp(const Suspect& pod) {
  if (pod.is_exempt_windows()) return std::nullopt;
  if (Finding unconfined = unconfined_seccomp(pod)) return unconfined;
  return blame_unset(pod, "seccompProfile", "seccompProfile",
                     R"(must set securityContext.seccompProfile.type to "RuntimeDefault" or "Localhost")");
}

struct Control {
  Finding (*inspect)(const Suspect&);
  SecurityStandard::Level level;
  int since = 0;
  /// From this version on, the restricted level has a stricter control instead.
  std::optional<int> superseded = std::nullopt;
};

constexpr auto kBaseline = SecurityStandard::Level::Baseline;
constexpr auto kRestricted = SecurityStandard::Level::Restricted;

// In the order in which Kubernetes reports them.
constexpr std::array<Control, 18> kControls = {{
    {app_armor, kBaseline},
    {default_capabilities, kBaseline, 0, 22},
    {host_namespaces, kBaseline},
    {host_paths, kBaseline, 0, 0},
    {host_ports, kBaseline},
    {probed_hosts, kBaseline, 34},
    {privileged_containers, kBaseline},
    {proc_mounts, kBaseline},
    {selinux_options, kBaseline},
    {unconfined_seccomp, kBaseline, 19, 19},
    {unsafe_sysctls, kBaseline},
    {host_processes, kBaseline},
    {privilege_escalation, kRestricted, 8},
    {any_capabilities, kRestricted, 22},
    {volume_types, kRestricted},
    {may_run_as_root, kRestricted},
    {root_user, kRestricted, 23},
    {missing_seccomp, kRestricted, 19},
}};

}  // namespace

std::string SecurityStandard::str() const {
  const std::string_view name = level == kRestricted ? "restricted" : level == kBaseline ? "baseline" : "privileged";
  return minor_version == kLatest ? fmt::format("{}:latest", name) : fmt::format("{}:v1.{}", name, minor_version);
}

std::vector<Violation> find_violations(const SecurityStandard& standard, const Json& pod) {
  const Suspect suspect{pod["metadata"]["annotations"], pod["spec"], standard.minor_version};
  std::vector<Violation> violations;
  for (const Control& control : kControls) {
    if (control.level > standard.level || suspect.version < control.since) continue;
    if (standard.level == kRestricted && control.superseded && suspect.version >= *control.superseded) continue;
    if (Finding found = control.inspect(suspect)) violations.push_back(std::move(*found));
  }
  return violations;
}

}  // namespace fauxlet::fakes::apiserver
