#include "fakes/apiserver/kinds/pod/defaults.hpp"

#include <algorithm>

#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"
#include "fakes/apiserver/kinds/pod/image_names.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr int kDefaultFileMode = 0644;

void default_handler(Json& handler) {
  edit_member(handler, "httpGet", [](Json& get) {
    default_if_zero(get, "path", "/");
    default_if_zero(get, "scheme", "HTTP");
  });
  edit_member(handler, "grpc", [](Json& grpc) { default_if_absent(grpc, "service", ""); });
}

void default_probe(Json& probe) {
  default_handler(probe);
  default_if_zero(probe, "timeoutSeconds", 1);
  default_if_zero(probe, "periodSeconds", 10);
  default_if_zero(probe, "successThreshold", 1);
  default_if_zero(probe, "failureThreshold", 3);
}

void default_downward_source(Json& source) {
  edit_member(source, "fieldRef", [](Json& ref) { default_if_zero(ref, "apiVersion", "v1"); });
  edit_member(source, "resourceFieldRef", [](Json& ref) { default_if_absent(ref, "divisor", "0"); });
}

void round_requirements(Json& resources) {
  round_resource_list(resources, "limits");
  round_resource_list(resources, "requests");
}

void default_container(Json& container) {
  if (container["imagePullPolicy"].empty()) {
    container.set("imagePullPolicy", is_latest_image(container["image"].str()) ? "Always" : "IfNotPresent");
  }
  default_if_zero(container, "terminationMessagePath", "/dev/termination-log");
  default_if_zero(container, "terminationMessagePolicy", "File");
  if (!container.has("resources")) container.set("resources", Json::map());
  edit_member(container, "resources", round_requirements);
  edit_each(container, "ports", [](Json& port) { default_if_zero(port, "protocol", "TCP"); });
  edit_each(container, "env", [](Json& variable) { edit_member(variable, "valueFrom", default_downward_source); });
  for (const std::string_view probe : kProbes) edit_member(container, probe, default_probe);
  edit_member(container, "lifecycle", [](Json& lifecycle) {
    for (const std::string_view hook : kLifecycleHooks) edit_member(lifecycle, hook, default_handler);
  });
}

void default_downward_items(Json& source) { edit_each(source, "items", default_downward_source); }

void default_projection(Json& source) {
  edit_member(source, "downwardAPI", default_downward_items);
  edit_member(source, "serviceAccountToken", [](Json& token) { default_if_absent(token, "expirationSeconds", 3600); });
}

void default_volume(Json& volume) {
  if (volume.size() == (volume.has("name") ? 1U : 0U)) volume.set("emptyDir", Json::map());
  for (const std::string_view source : {"configMap", "secret", "downwardAPI", "projected"}) {
    edit_member(volume, source, [](Json& files) { default_if_absent(files, "defaultMode", kDefaultFileMode); });
  }
  default_volume_sources(volume);
  edit_member(volume, "downwardAPI", default_downward_items);
  edit_member(volume, "projected", [](Json& projected) { edit_each(projected, "sources", default_projection); });
  if (volume["ephemeral"].has("volumeClaimTemplate"))
    default_volume_claim_spec(volume.edit_at({"ephemeral", "volumeClaimTemplate", "spec"}));
}

void request_limits(Json& resources) {
  const Json limits = resources["limits"];
  for (const auto& [name, limit] : limits.members()) {
    if (!resources["requests"].has(name)) resources.edit("requests").set(name, limit);
  }
}

// A pod with limits of its own requests what its containers do, and failing that its limits.
void default_pod_level_requests(Json& spec) {
  if (spec["resources"]["limits"].empty()) return;
  const Json limits = spec["resources"]["limits"];
  for (const auto& [name, amount] : container_requests(spec)) {
    if (is_cpu_or_memory(name) && !spec["resources"]["requests"].has(name)) {
      spec.set_at({"resources", "requests", name}, amount.str());
    }
  }
  for (const auto& [name, limit] : limits.members()) {
    if (is_cpu_or_memory(name) || is_huge_pages(name))
      default_if_absent(spec.edit_at({"resources", "requests"}), name, limit);
  }
}

void open_ports_on_host(Json& container) {
  edit_each(container, "ports", [](Json& port) {
    if (port["containerPort"].integer() != 0) default_if_zero(port, "hostPort", port["containerPort"].integer());
  });
}

void drop_image_volumes(Json& spec) {
  const Json volumes = spec["volumes"];
  for (const Json& volume : volumes.items()) {
    if (!volume.has("image")) continue;
    const auto names_it = [&](const Json& entry) { return entry["name"] == volume["name"]; };
    std::erase_if(spec.edit("volumes").edit_items(), names_it);
    edit_containers(spec,
                    [&](Json& container) { std::erase_if(container.edit("volumeMounts").edit_items(), names_it); });
  }
}

}  // namespace

void round_resource_list(Json& owner, std::string_view key) {
  constexpr int kNanosPerMilli = 1'000'000;
  edit_values(owner, key, [](Json& value) {
    const kube::Quantity amount = kube::Quantity::of(value);
    if (amount.nanos() % kNanosPerMilli != 0) value = kube::Quantity::from_milli(amount.milli_value()).str();
  });
}

void default_volume_sources(Json& holder) {
  edit_member(holder, "hostPath", [](Json& source) { default_if_absent(source, "type", ""); });
  edit_member(holder, "iscsi", [](Json& source) { default_if_zero(source, "iscsiInterface", "default"); });
  edit_member(holder, "rbd", [](Json& source) {
    default_if_zero(source, "pool", "rbd");
    default_if_zero(source, "user", "admin");
    default_if_zero(source, "keyring", "/etc/ceph/keyring");
  });
  edit_member(holder, "scaleIO", [](Json& source) {
    default_if_zero(source, "storageMode", "ThinProvisioned");
    default_if_zero(source, "fsType", "xfs");
  });
  edit_member(holder, "azureDisk", [](Json& source) {
    default_if_absent(source, "cachingMode", "ReadWrite");
    default_if_absent(source, "kind", "Shared");
    default_if_absent(source, "fsType", "ext4");
    default_if_absent(source, "readOnly", false);
  });
}

void default_volume_claim_spec(Json& spec) {
  default_if_absent(spec, "volumeMode", "Filesystem");
  edit_member(spec, "resources", round_requirements);
}

void default_pod_spec(Json& spec) {
  edit_containers(spec, default_container);
  edit_each(spec, "volumes", default_volume);
  default_if_zero(spec, "dnsPolicy", "ClusterFirst");
  default_if_zero(spec, "restartPolicy", "Always");
  default_if_zero(spec, "schedulerName", "default-scheduler");
  default_if_absent(spec, "terminationGracePeriodSeconds", 30);
  if (!spec.has("securityContext")) spec.set("securityContext", Json::map());
  round_resource_list(spec, "overhead");
  edit_member(spec, "resources", round_requirements);

  // `serviceAccount` is an old name of the same field.
  const Json account = spec[spec["serviceAccountName"].empty() ? "serviceAccount" : "serviceAccountName"];
  if (account.empty() || spec["serviceAccount"] == spec["serviceAccountName"]) return;
  spec.set("serviceAccountName", account);
  spec.set("serviceAccount", account);
}

void default_spec_of_pod(Json& spec) {
  default_pod_spec(spec);
  edit_containers(spec, [](Json& container) { edit_member(container, "resources", request_limits); });
  default_pod_level_requests(spec);
  default_if_absent(spec, "enableServiceLinks", true);
  if (spec["hostNetwork"].boolean()) edit_containers(spec, open_ports_on_host);
  if (spec["terminationGracePeriodSeconds"].integer() < 0) spec.set("terminationGracePeriodSeconds", 1);
}

void drop_gated_pod_fields(Json& spec) {
  erase_members(spec, {"hostnameOverride"});
  drop_image_volumes(spec);
  edit_each(spec, "containers", [](Json& container) { erase_members(container, {"restartPolicy"}); });
  edit_each(spec, "initContainers", [](Json& container) {
    if (!kube::is_sidecar(container)) erase_members(container, {"restartPolicy"});
  });
  edit_each(spec, "volumes", [](Json& volume) {
    edit_member(volume, "projected", [](Json& projected) {
      edit_each(projected, "sources",
                [](Json& source) { erase_members(source, {"clusterTrustBundle", "podCertificate"}); });
    });
  });
  edit_containers(spec, [](Json& container) {
    erase_members(container, {"restartPolicyRules"});
    edit_each(container, "env", [](Json& variable) {
      edit_member(variable, "valueFrom", [](Json& source) { erase_members(source, {"fileKeyRef"}); });
    });
    if (!container["lifecycle"].has("stopSignal")) return;
    container.erase_at({"lifecycle", "stopSignal"});
    if (container["lifecycle"].empty()) container.erase("lifecycle");
  });
}

}  // namespace fauxlet::fakes::apiserver
