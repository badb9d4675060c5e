#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/http/tables/cells.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/object.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::apiserver::http::tables {

namespace {

Column switch_column(std::string name, std::vector<std::string> path) {
  return {std::move(name),
          [path = std::move(path)](const Row& row) {
            const Json* value = &row.object;
            for (const std::string& step : path) value = &(*value)[step];
            return value->boolean();
          },
          "boolean"};
}

Json claim_state(const Row& row) {
  std::vector<std::string> states;
  if (kube::Object(row.object).deleting()) states.emplace_back("deleted");
  if (row.status().has("allocation")) {
    states.emplace_back("allocated");
    if (!row.status()["reservedFor"].empty()) states.emplace_back("reserved");
  }
  return or_else(join(states, ","), "pending");
}

Columns dra_columns(std::string_view kind) {
  if (kind == "DeviceClass" || kind == "ResourceClaimTemplate") return between_name_and_age({});
  if (kind == "ResourceClaim") return between_name_and_age({{"State", claim_state}});
  if (kind == "ResourceSlice") {
    return between_name_and_age({text_column("Node", ".spec.nodeName"), text_column("Driver", ".spec.driver"),
                                 text_column("Pool", ".spec.pool.name")});
  }
  if (kind != "DeviceTaintRule") return {};
  return between_name_and_age(
      {text_column("Key", ".spec.taint.key"),
       text_column("Value", ".spec.taint.value"),
       text_column("Effect", ".spec.taint.effect"),
       {"TimeAdded", [](const Row& row) { return time_since(row.spec()["taint"]["timeAdded"], row.now); }}});
}

Column subjects_column(const char* name, const char* kind) {
  return wide({name, [kind](const Row& row) {
                 std::vector<std::string> names;
                 for (const Json& subject : row.object["subjects"].items()) {
                   if (subject["kind"] != kind) continue;
                   names.push_back(kube::Key{subject["namespace"].str(), subject["name"].str()}.str());
                 }
                 return join(names, ", ");
               }});
}

Json granted_role(const Row& row) {
  return fmt::format("{}/{}", row.object["roleRef"]["kind"].str(), row.object["roleRef"]["name"].str());
}

Json policy_parameter_kind(const Row& row) {
  const Json& kind = row.spec()["paramKind"];
  return kind.is_null() ? "<unset>" : fmt::format("{}/{}", kind["apiVersion"].str(), kind["kind"].str());
}

Json policy_parameter(const Row& row) {
  const Json& reference = row.spec()["paramRef"];
  if (reference.is_null()) return "<unset>";
  if (reference["name"].empty()) return selector_text(reference["selector"]);
  return fmt::format("{}/{}", or_else(reference["namespace"].str(), "*"), reference["name"].str());
}

Columns policy_columns(std::string_view kind) {
  if (kind.ends_with("RoleBinding")) {
    return between_name_and_age({{"Role", granted_role}},
                                {subjects_column("Users", "User"), subjects_column("Groups", "Group"),
                                 subjects_column("ServiceAccounts", "ServiceAccount")});
  }
  if (kind.ends_with("WebhookConfiguration")) return between_name_and_age({count_column("Webhooks", ".webhooks")});
  if (kind == "ValidatingAdmissionPolicy") {
    return between_name_and_age(
        {count_column("Validations", ".spec.validations"), {"ParamKind", policy_parameter_kind}});
  }
  if (kind == "ValidatingAdmissionPolicyBinding") {
    return between_name_and_age({text_column("PolicyName", ".spec.policyName"), {"ParamRef", policy_parameter}});
  }
  if (kind == "NetworkPolicy") {
    return between_name_and_age(
        {{"Pod-Selector", [](const Row& row) { return selector_text(row.spec()["podSelector"]); }}});
  }
  if (kind != "PodDisruptionBudget") return {};
  return between_name_and_age({text_column("Min Available", ".spec.minAvailable", "N/A"),
                               text_column("Max Unavailable", ".spec.maxUnavailable", "N/A"),
                               number_column("Allowed Disruptions", ".status.disruptionsAllowed")});
}

Json storage_class_name(const Row& row) {
  const kube::Object object(row.object);
  return object.name() + (kube::is_default_class(object) ? " (default)" : "");
}

Columns storage_columns(std::string_view kind) {
  if (kind == "CSINode") return between_name_and_age({count_column("Drivers", ".spec.drivers")});
  if (kind == "CSIDriver") {
    return between_name_and_age({switch_column("AttachRequired", {"spec", "attachRequired"}),
                                 switch_column("PodInfoOnMount", {"spec", "podInfoOnMount"}),
                                 switch_column("StorageCapacity", {"spec", "storageCapacity"}),
                                 list_column("TokenRequests", ".spec.tokenRequests[*].audience", "<unset>"),
                                 switch_column("RequiresRepublish", {"spec", "requiresRepublish"}),
                                 list_column("Modes", ".spec.volumeLifecycleModes[*]", kNone)});
  }
  if (kind == "VolumeAttachment") {
    return between_name_and_age(
        {text_column("Attacher", ".spec.attacher"), text_column("PV", ".spec.source.persistentVolumeName"),
         text_column("Node", ".spec.nodeName"), switch_column("Attached", {"status", "attached"})});
  }
  if (kind != "StorageClass") return {};
  Columns columns =
      between_name_and_age({text_column("Provisioner", ".provisioner"), text_column("ReclaimPolicy", ".reclaimPolicy"),
                            text_column("VolumeBindingMode", ".volumeBindingMode"),
                            switch_column("AllowVolumeExpansion", {"allowVolumeExpansion"})});
  columns.front().cell = storage_class_name;
  return columns;
}

}  // namespace

Columns cluster_columns(std::string_view kind) {
  for (const auto columns_of : {dra_columns, policy_columns, storage_columns}) {
    if (Columns columns = columns_of(kind); !columns.empty()) return columns;
  }
  if (kind == "Lease") return between_name_and_age({text_column("Holder", ".spec.holderIdentity")});
  if (kind == "RuntimeClass") return between_name_and_age({text_column("Handler", ".handler")});
  if (kind == "EndpointSlice") {
    return between_name_and_age({text_column("AddressType", ".addressType"),
                                 list_column("Ports", ".ports[*].port", "<unset>"),
                                 list_column("Endpoints", ".endpoints[*].addresses[*]", "<unset>")});
  }
  if (kind == "Ingress") {
    return between_name_and_age({text_column("Class", ".spec.ingressClassName", kNone),
                                 list_column("Hosts", ".spec.rules[*].host", "*"),
                                 list_column("Address", ".status.loadBalancer.ingress[*].ip"),
                                 {"Ports", [](const Row& row) { return row.spec().has("tls") ? "80, 443" : "80"; }}});
  }
  if (kind != "PriorityClass") return {};
  return between_name_and_age({number_column("Value", ".value"), switch_column("Global-Default", {"globalDefault"})},
                              {text_column("PreemptionPolicy", ".preemptionPolicy")});
}

}  // namespace fauxlet::fakes::apiserver::http::tables
