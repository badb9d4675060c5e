#include <limits>

#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_seccomp(const Part& profile) {
  if (!profile.present()) return;
  const Part type = profile["type"];
  if (type.require("type is required when seccompProfile is set"))
    type.one_of({"Localhost", "RuntimeDefault", "Unconfined"});
  const Part file = profile["localhostProfile"];
  if (type.str() != "Localhost") {
    if (file.present()) file.invalid(profile.json(), "can only be set when seccomp type is Localhost");
  } else if (file.present()) {
    file.must_be(formats::descending_path);
  } else {
    file.required("must be set when seccomp type is Localhost");
  }
}

void check_app_armor(const Part& profile) {
  if (!profile.present()) return;
  const Part type = profile["type"];
  if (!type.require("type is required when appArmorProfile is set") ||
      !type.one_of({"Localhost", "RuntimeDefault", "Unconfined"}))
    return;
  const Part name = profile["localhostProfile"];
  if (type.str() == "Localhost") {
    name.require("must be set when AppArmor type is Localhost");
    if (trim(name.str()) != name.str()) name.invalid("must not be padded with whitespace");
    name.at_most_bytes(4095);
  } else if (name.present()) {
    name.invalid("can only be set when AppArmor type is Localhost");
  }
}

void check_common_settings(const Part& context) {
  check_id(context["runAsUser"]);
  check_id(context["runAsGroup"]);
  check_seccomp(context["seccompProfile"]);
  check_app_armor(context["appArmorProfile"]);
  check_windows_options(context["windowsOptions"]);
}

bool is_sysctl_name(std::string name) {
  for (char& c : name) {
    if (c == '/') c = '.';
    if (c == '_') c = '-';
  }
  return formats::dns_subdomain(name).empty();
}

bool is_ipc_sysctl(const std::string& dotted) {
  return dotted.starts_with("fs.mqueue.") ||
         is_one_of(dotted, {"kernel.sem", "kernel.msg", "kernel.msgmax", "kernel.msgmnb", "kernel.msgmni", "kernel.shm",
                            "kernel.shmall", "kernel.shmmax", "kernel.shmmni", "kernel.shm_rmid_forced"});
}

void check_sysctls(const Part& sysctls, const Json& spec) {
  sysctls.unique("name");
  for (const Part sysctl : sysctls.items()) {
    const Part name = sysctl["name"];
    if (name.require() && !is_sysctl_name(name.str())) {
      name.invalid(
          R"(must have at most 253 characters and match regex ^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[\./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$)");
    }
    const std::string dotted = replace_all(name.str(), "/", ".");
    if (spec["hostNetwork"].boolean() && dotted.starts_with("net."))
      name.invalid("may not be specified when 'hostNetwork' is true");
    if (spec["hostIPC"].boolean() && is_ipc_sysctl(dotted)) name.invalid("may not be specified when 'hostIPC' is true");
  }
}

}  // namespace

void check_id(const Part& id) { id.between(0, std::numeric_limits<std::int32_t>::max()); }

void check_container_security(const Part& context, const PodScope& pod) {
  if (context.empty()) return;
  check_common_settings(context);
  const Part proc_mount = context["procMount"];
  proc_mount.one_of_if_present({"Default", "Unmasked"});
  if (proc_mount.str() == "Unmasked" && pod.spec["hostUsers"].boolean(true))
    proc_mount.invalid("`hostUsers` must be false to use `Unmasked`");

  const Json& settings = context.json();
  if (settings["allowPrivilegeEscalation"].boolean(true)) return;
  if (settings["privileged"].boolean())
    context.invalid("cannot set `allowPrivilegeEscalation` to false and `privileged` to true");
  if (settings["capabilities"]["add"].contains("CAP_SYS_ADMIN")) {
    context.invalid("cannot set `allowPrivilegeEscalation` to false and `capabilities.Add` CAP_SYS_ADMIN");
  }
}

void check_pod_security(const Part& spec) {
  const Json& settings = spec.json();
  if (settings["shareProcessNamespace"].boolean() && settings["hostPID"].boolean()) {
    spec["securityContext"]["shareProcessNamespace"].invalid(
        true, "ShareProcessNamespace and HostPID cannot both be enabled");
  }
  if (!settings["hostUsers"].boolean(true)) {
    if (settings["hostNetwork"].boolean()) spec["hostNetwork"].forbidden("when `hostUsers` is false");
    if (settings["hostPID"].boolean()) spec["HostPID"].forbidden("when `hostUsers` is false");
    if (settings["hostIPC"].boolean()) spec["HostIPC"].forbidden("when `hostUsers` is false");
    check_each_container(
        spec, [](const Part& container) { container.forbid({"volumeDevices"}, "when `hostUsers` is false"); });
  }

  const Part context = spec["securityContext"];
  if (context.empty()) return;
  check_common_settings(context);
  check_id(context["fsGroup"]);
  for (const Part group : context["supplementalGroups"].items()) check_id(group);
  check_sysctls(context["sysctls"], settings);
  context["fsGroupChangePolicy"].one_of_if_present({"Always", "OnRootMismatch"});
  context["supplementalGroupsPolicy"].one_of_if_present({"Merge", "Strict"});
  context["seLinuxChangePolicy"].one_of_if_present({"Recursive"});
}

}  // namespace fauxlet::fakes::apiserver
