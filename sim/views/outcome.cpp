#include "sim/views/outcome.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "fauxlet/kube/node.hpp"
#include "sim/views/storage_outcome.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

/// A container that has restarted this often is in a loop, and may be found at any point of it.
constexpr std::int64_t kRestartsOfALoop = 5;
constexpr std::string_view kUidShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

/// The first UID within a text, or nothing.
std::string_view find_uid(std::string_view text) {
  const auto fits = [](char letter, char form) {
    return form == '-' ? letter == '-' : std::isxdigit(static_cast<unsigned char>(letter)) != 0;
  };
  const auto found = std::ranges::search(text, kUidShape, fits);
  return {found.begin(), found.end()};
}

/// Leaves out UIDs, times, messages and generations, and the order of lists.
Json timeless(const Json& value) {
  if (value.is_string()) return parse_time(value.str()) ? "TIME" : without_uids(value.str());
  if (value.is_list()) {
    std::multimap<std::string, Json> sorted;
    for (const Json& item : value.items()) {
      const Json plain = timeless(item);
      sorted.emplace(plain.dump(), plain);
    }
    Json items = Json::list();
    for (const auto& [text, item] : sorted) items.push(item);
    return items;
  }
  if (!value.is_map()) return value;
  Json members = Json::map();
  for (const auto& [key, member] : value.members()) {
    if (!member.empty() && key != "message" && key != "observedGeneration")
      members.set(without_uids(key), timeless(member));
  }
  return members;
}

Json container_state(const History& history, const kube::Pod& pod, const std::string& name) {
  const Json& status = pod.container_status(name);
  if (status["restartCount"].integer() >= kRestartsOfALoop) return "restarting";
  if (!status["state"].has("running")) return "not running";
  const History::Container* known = history.container(pod.uid(), name);
  const std::size_t devices = known != nullptr && known->created ? known->created->cdi_devices.size() : 0;
  return devices == 0 ? "running" : fmt::format("running with {} CDI device{}", devices, devices == 1 ? "" : "s");
}

Json pod_state(const History& history, const kube::Pod& pod) {
  Json state = Json::map({{"phase", pod.phase()}, {"bound", !pod.node_name().empty()}});
  if (pod.controller()["kind"] == "DaemonSet") state.set("node", pod.node_name());
  for (const Json& container : pod.containers()) {
    state.set_at({"containers", container["image"].str()}, container_state(history, pod, container["name"].str()));
  }
  return state;
}

Json workload_state(const kube::Object& workload) {
  Json state = Json::map({{"images", Json::list()}});
  for (const Json& container : workload.spec()["template"]["spec"]["containers"].items())
    state.edit("images").push(container["image"]);
  for (const std::string_view count :
       {"desiredNumberScheduled", "updatedNumberScheduled", "replicas", "updatedReplicas", "succeeded"}) {
    state.set(count, workload.status()[count]);
  }
  return state;
}

/// Many labels have no value and say all by being there, which `timeless` would take for nothing.
Json labels_that_count(Cluster& cluster, const kube::Resource& resource, const kube::Object& object) {
  Json labels;
  for (const auto& [key, value] : object.labels().members()) {
    if (resource != kube::kNodes || !is_abandoned_topology_label(cluster, object, key))
      labels.set(without_uids(key), timeless(value));
  }
  return labels;
}

/// Gives none for a kind of which all counts.
std::optional<Json> gist_of(const History& history, const kube::Resource& resource, const kube::Object& object) {
  if (resource == kube::kPods) return pod_state(history, object);
  if (const std::optional<Json> state = storage_state(object)) return *state;
  if (resource == kube::kDaemonSets || resource == kube::kDeployments || resource == kube::kJobs)
    return workload_state(object);
  if (resource == kube::kResourceClaims) {
    const kube::ResourceClaim claim = object;
    return Json::map({{"devices", claim.devices().size()}, {"consumers", claim.consumers().size()}});
  }
  if (resource == kube::kResourceSlices) {
    const kube::ResourceSlice slice = object;
    return Json::map({{"driver", slice.driver()}, {"pool", slice.pool()}, {"devices", slice.devices().size()}});
  }
  if (resource == kube::kServices || resource == kube::kCustomResourceDefinitions) return Json::map();
  // Each run makes its own certificate authority.
  if (resource == kube::kConfigMaps && object.name() == "kube-root-ca.crt") return Json::map();
  return std::nullopt;
}

Json body_of(const kube::Resource& resource, const kube::Object& object) {
  if (resource == kube::kNodes)
    return Json::map({{"ready", kube::Node(object).ready()}, {"taints", object.spec()["taints"]}});
  Json body = object.json();
  // A report may show the fact, and so it must not hold the values.
  if (resource == kube::kSecrets) body.set("data", fmt::format("{:x}", stable_hash(timeless(body["data"]).dump())));
  for (const std::string_view key : {"apiVersion", "kind", "metadata"}) body.erase(key);
  // These statuses tell how things went: generated names, and what one life of a controller saw.
  if (resource == kube::kDeviceTaintRules || resource.qualified_name() == "podgroups.scheduling.k8s.io")
    body.erase("status");
  return body;
}

Json state_of(Cluster& cluster, const kube::Resource& resource, const kube::Object& object) {
  const std::optional<Json> gist = gist_of(cluster.history(), resource, object);
  Json state = timeless(gist ? *gist : body_of(resource, object));
  if (const Json labels = gist ? Json() : labels_that_count(cluster, resource, object); !labels.empty())
    state.set("labels", labels);
  if (object.deleting()) state.set("deleting", true);
  return state;
}

/// What an operator decides about the objects that it makes. Kubernetes's own annotations tell of the way.
Json beyond_the_gist(const kube::Resource& resource, const kube::Object& object) {
  if (resource == kube::kPods || resource == kube::kResourceClaims || resource == kube::kResourceSlices) return {};
  Json metadata = Json::map({{"finalizers", object.metadata()["finalizers"]}});
  for (const auto& [key, value] : object.metadata()["annotations"].members()) {
    if (!contains(key, "kubernetes.io/") && resource != kube::kSecrets) metadata.set_at({"annotations", key}, value);
  }
  for (const Json& owner : object.metadata()["ownerReferences"].items()) metadata.edit("owners").push(owner["kind"]);
  Json more = Json::map({{"metadata", timeless(metadata)}});
  if (resource == kube::kDaemonSets || resource == kube::kDeployments) more.set("spec", object.spec());
  if (resource == kube::kServices) {
    more.set("spec", Json::map({{"selector", object.spec()["selector"]}, {"type", object.spec()["type"]}}));
    for (const Json& port : object.spec()["ports"].items()) more.edit_at({"spec", "ports"}).push(port["port"]);
  }
  return more;
}

void add_fields(const Json& value, const std::string& path, Json& fields) {
  if (!value.is_map() && !value.is_list()) fields.set(path, value);
  for (const auto& [key, member] : value.members()) add_fields(member, path.empty() ? key : path + "." + key, fields);
  std::set<std::string> labels;
  for (const Json& item : value.items()) {
    // An item goes by its name or type where it has one, so that it keeps its path when the list changes.
    std::string label = item[item.has("name") ? "name" : "type"].str();
    if (label.empty() || labels.contains(label)) label += std::to_string(labels.size());
    labels.insert(label);
    add_fields(item, fmt::format("{}[{}]", path, label), fields);
  }
}

/// Records of the way rather than of its end: a lagging controller may skip a revision, or replace a pod.
bool is_history(const kube::Resource& resource, const kube::Object& object) {
  // These repeat what is said of the pods, with addresses that differ from run to run.
  if (resource.kind == "Endpoints" || resource.kind == "EndpointSlice") return true;
  // Helm keeps one of these for each attempt, with its times.
  if (resource == kube::kSecrets && object.json()["type"] == "helm.sh/release.v1") return true;
  return is_storage_history(resource) || resource == kube::kReplicaSets ||
         (resource == kube::kPods && kube::Pod(object).finished() && !object.controller().is_null());
}

std::string subject_name(const kube::Object& object) {
  if (const std::optional<std::string> subject = storage_subject(object)) return *subject;
  const std::string ns = object.ns().empty() ? "" : object.ns() + "/";
  if (!object.metadata().has("generateName")) return ns + object.name();
  const Json& owner = object.controller();
  return ns + (owner.is_null() ? object.metadata()["generateName"].str() + "*" : "* of a " + owner["kind"].str());
}

void add_object_facts(Cluster& cluster, std::vector<Fact>& facts) {
  for (const kube::Resource& resource : cluster.objects().discovery().resources) {
    if (is_bookkeeping(resource) || resource == kube::kControllerRevisions) continue;
    for (const kube::Object& object : cluster.objects().peek_all(resource)) {
      if (is_history(resource, object)) continue;
      Fact fact{.kind = resource.kind, .subject = subject_name(object), .whole = state_of(cluster, resource, object)};
      fact.state = to_flow_yaml(fact.whole);
      if (const Json more = timeless(beyond_the_gist(resource, object)); !more.empty()) {
        fact.beyond = more.dump();
        for (const auto& [key, value] : more.members()) fact.whole.set(key, value);
      }
      facts.push_back(std::move(fact));
    }
  }
}

void add_file_facts(Cluster& cluster, const std::string& node, const fakes::host::Disk& disk,
                    std::vector<Fact>& facts) {
  for (const std::string_view folder : {"/etc", "/proc", "/lib/firmware"}) {
    for (const std::string& path : disk.find(folder, FileType::Regular)) {
      std::vector<std::string> lines = split(without_uids(disk.read(path).value_or("")), '\n');
      std::ranges::sort(lines);
      const std::string text(trim(join(lines, " ")));
      if (!text.empty()) facts.push_back({"File", node + ":" + without_uids(path), text});
    }
  }
  for (const std::string& path : disk.find("/run/cdi", FileType::Regular)) {
    const std::string uid(find_uid(path));
    const auto claim = cluster.history().claims().find({node, uid});
    const bool in_use = claim != cluster.history().claims().end() &&
                        cluster.objects().peek(kube::kResourceClaims, claim->second.key).uid() == uid;
    if (!uid.empty() && !in_use)
      facts.push_back({"File", "/var" + without_uids(path), "left behind by a claim that is not in use"});
  }
}

}  // namespace

Json fields_of(const Fact& fact) {
  Json fields = Json::map();
  add_fields(fact.whole.is_null() ? Json::map({{"text", fact.state}}) : fact.whole, "", fields);
  return fields;
}

bool is_bookkeeping(const kube::Resource& resource) { return resource.plural == "events" || resource == kube::kLeases; }

std::string without_uids(std::string text, std::string_view replacement) {
  for (std::string_view uid = find_uid(text); !uid.empty(); uid = find_uid(text))
    text = replace_all(text, uid, replacement);
  return text;
}

std::vector<Fact> outcome_of(Cluster& cluster) {
  std::vector<Fact> facts;
  add_object_facts(cluster, facts);
  for (auto& [node, machine] : cluster.machines()) add_file_facts(cluster, node, machine.host().disk(), facts);
  std::ranges::sort(facts);
  return facts;
}

}  // namespace fauxlet::sim
