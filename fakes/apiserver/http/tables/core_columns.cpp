#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/http/tables/cells.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::apiserver::http::tables {

namespace {

Json node_state(const Row& row) {
  const Json& ready = row.status()["conditions"].item_with("type", "Ready");
  const std::string state = ready.is_null() ? "Unknown" : ready["status"] == "True" ? "Ready" : "NotReady";
  return row.spec()["unschedulable"].boolean() ? state + ",SchedulingDisabled" : state;
}

Json node_roles(const Row& row) {
  constexpr std::string_view kPrefix = "node-role.kubernetes.io/";
  std::set<std::string> roles;
  for (const auto& [key, value] : row.object["metadata"]["labels"].members()) {
    if (key.starts_with(kPrefix)) roles.insert(key.substr(kPrefix.size()));
    if (key == "kubernetes.io/role" && !value.empty()) roles.insert(value.str());
  }
  return or_else(join(roles, ","));
}

Columns node_columns() {
  return {name_column(),
          {"Status", node_state},
          {"Roles", node_roles},
          age_column(),
          text_column("Version", ".status.nodeInfo.kubeletVersion"),
          wide(text_column("Internal-IP", ".status.addresses[?(@.type=='InternalIP')].address", kNone)),
          wide(text_column("External-IP", ".status.addresses[?(@.type=='ExternalIP')].address", kNone)),
          wide(text_column("OS-Image", ".status.nodeInfo.osImage", "<unknown>")),
          wide(text_column("Kernel-Version", ".status.nodeInfo.kernelVersion", "<unknown>")),
          wide(text_column("Container-Runtime", ".status.nodeInfo.containerRuntimeVersion", "<unknown>"))};
}

Json service_addresses(const Row& row) {
  if (row.spec()["type"] == "ExternalName") return row.spec()["externalName"];
  std::vector<std::string> addresses;
  for (const Json& entry : row.status()["loadBalancer"]["ingress"].items()) {
    addresses.push_back(or_else(entry["ip"].str(), entry["hostname"].str()));
  }
  for (const Json& address : row.spec()["externalIPs"].items()) addresses.push_back(address.str());
  return or_else(join(addresses, ","), row.spec()["type"] == "LoadBalancer" ? "<pending>" : kNone);
}

Json service_ports(const Row& row) {
  std::vector<std::string> ports;
  for (const Json& port : row.spec()["ports"].items()) {
    const std::string on_node = port.has("nodePort") ? ":" + port["nodePort"].dump() : "";
    ports.push_back(fmt::format("{}{}/{}", port["port"].integer(), on_node, port["protocol"].str()));
  }
  return or_else(join(ports, ","));
}

Json endpoint_addresses(const Row& row) {
  constexpr std::size_t kMostShown = 3;
  std::vector<std::string> all;
  for (const Json& subset : row.object["subsets"].items()) {
    const Json ports = subset["ports"].empty() ? Json::list({nullptr}) : subset["ports"];
    for (const Json& port : ports.items()) {
      for (const Json& address : subset["addresses"].items()) {
        all.push_back(address["ip"].str() + (port.is_null() ? "" : ":" + port["port"].dump()));
      }
    }
  }
  if (all.size() <= kMostShown) return or_else(join(all, ","));
  return fmt::format("{} + {} more...", join(std::span(all).first(kMostShown), ","), all.size() - kMostShown);
}

/// An Event's member, by its name in the core group or else in events.k8s.io.
const Json& event_member(const Row& row, std::string_view core, std::string_view other) {
  return row.object.has(core) ? row.object[core] : row.object[other];
}

Json first_seen(const Row& row) {
  const Json& first = event_member(row, "firstTimestamp", "deprecatedFirstTimestamp");
  return time_since(first.is_null() ? row.object["eventTime"] : first, row.now);
}

Json last_seen(const Row& row) {
  const Json& last = row.object.has("series") ? row.object["series"]["lastObservedTime"]
                                              : event_member(row, "lastTimestamp", "deprecatedLastTimestamp");
  return last.is_null() ? first_seen(row) : time_since(last, row.now);
}

Json event_subject(const Row& row) {
  const Json& subject = event_member(row, "involvedObject", "regarding");
  return to_lower(subject["kind"].str()) + (subject["name"].empty() ? "" : "/") + subject["name"].str();
}

Json event_source(const Row& row) {
  const Json& source = event_member(row, "source", "deprecatedSource");
  const std::string component =
      or_else(source["component"].str(), event_member(row, "reportingComponent", "reportingController").str());
  const std::string instance = or_else(source["host"].str(), row.object["reportingInstance"].str());
  return instance.empty() ? component : component + ", " + instance;
}

Json event_count(const Row& row) {
  return row.object["series"]["count"].integer(event_member(row, "count", "deprecatedCount").integer(1));
}

Columns event_columns() {
  return {{"Last Seen", last_seen},
          text_column("Type", ".type"),
          text_column("Reason", ".reason"),
          {"Object", event_subject},
          wide({"Subobject",
                [](const Row& row) { return event_member(row, "involvedObject", "regarding")["fieldPath"].str(); }}),
          wide({"Source", event_source}),
          {"Message", [](const Row& row) { return trim(event_member(row, "message", "note").str()); }},
          wide({"First Seen", first_seen}),
          wide({"Count", event_count}),
          wide(name_column())};
}

Json volume_phase(const Row& row) {
  return kube::Object(row.object).deleting() ? "Terminating" : or_else(row.status()["phase"].str(), "Pending");
}

Cell access_modes(const char* part) {
  return [part](const Row& row) {
    std::vector<std::string> modes;
    for (const auto& [mode, letters] : {std::pair("ReadWriteOnce", "RWO"), std::pair("ReadOnlyMany", "ROX"),
                                        std::pair("ReadWriteMany", "RWX"), std::pair("ReadWriteOncePod", "RWOP")}) {
      if (row.object[part]["accessModes"].contains(mode)) modes.emplace_back(letters);
    }
    return join(modes, ",");
  };
}

Json bound_claim(const Row& row) {
  const Json& claim = row.spec()["claimRef"];
  return kube::Key{claim["namespace"].str(), claim["name"].str()}.str();
}

Columns volume_columns(std::string_view kind) {
  const Column storage_class = text_column("StorageClass", ".spec.storageClassName");
  const Column attributes = text_column("VolumeAttributesClass", ".spec.volumeAttributesClassName", "<unset>");
  const Column mode = wide(text_column("VolumeMode", ".spec.volumeMode", "<unset>"));
  if (kind == "PersistentVolumeClaim") {
    return {name_column(),
            {"Status", volume_phase},
            text_column("Volume", ".spec.volumeName"),
            text_column("Capacity", ".status.capacity.storage"),
            {"Access Modes", access_modes("status")},
            storage_class,
            attributes,
            age_column(),
            mode};
  }
  return {name_column(),
          text_column("Capacity", ".spec.capacity.storage"),
          {"Access Modes", access_modes("spec")},
          text_column("Reclaim Policy", ".spec.persistentVolumeReclaimPolicy"),
          {"Status", volume_phase},
          {"Claim", bound_claim},
          storage_class,
          attributes,
          text_column("Reason", ".status.reason"),
          age_column(),
          mode};
}

}  // namespace

Columns core_columns(std::string_view kind) {
  if (kind == "Node") return node_columns();
  if (kind == "Event") return event_columns();
  if (kind.starts_with("PersistentVolume")) return volume_columns(kind);
  if (kind == "Namespace") return {name_column(), text_column("Status", ".status.phase"), age_column()};
  if (kind == "Endpoints") return {name_column(), {"Endpoints", endpoint_addresses}, age_column()};
  if (kind == "ServiceAccount") return {name_column(), count_column("Secrets", ".secrets"), age_column()};
  if (kind == "Secret")
    return {name_column(),
            text_column("Type", ".type"),
            {"Data", [](const Row& row) { return row.object["data"].size(); }},
            age_column()};
  if (kind == "ConfigMap") {
    const auto entries = [](const Row& row) { return row.object["data"].size() + row.object["binaryData"].size(); };
    return {name_column(), {"Data", entries}, age_column()};
  }
  if (kind != "Service") return {};
  return {name_column(),
          text_column("Type", ".spec.type"),
          text_column("Cluster-IP", ".spec.clusterIP", kNone),
          {"External-IP", service_addresses},
          {"Port(s)", service_ports},
          age_column(),
          wide({"Selector", [](const Row& row) { return labels_text(row.spec()["selector"]); }})};
}

}  // namespace fauxlet::fakes::apiserver::http::tables
