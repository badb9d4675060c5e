#include <algorithm>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"
#include "sim/explain/reading/outline.hpp"

namespace fauxlet::sim::explain {
namespace {

std::string first_word(std::string_view text) { return std::string(text.substr(0, text.find_first_of(" \t"))); }

/// The heading's own value, and the lines beneath it.
std::vector<std::string> lines_of(const Outline& outline) {
  std::vector<std::string> lines;
  if (!outline.value.empty() && outline.value != "<none>") lines.push_back(outline.value);
  for (const Outline& child : outline.children)
    lines.push_back(child.key + (child.value.empty() ? "" : ": " + child.value));
  return lines;
}

Json amounts_in(const Outline& outline) {
  Json amounts;
  for (const Outline& child : outline.children) amounts.set(child.key, child.value);
  return amounts;
}

Json labels_in(const Outline& outline) {
  Json labels;
  for (const std::string& line : lines_of(outline))
    labels.set(line.substr(0, line.find('=')), line.substr(std::min(line.find('='), line.size() - 1) + 1));
  return labels;
}

Json state_in(const Outline& state) {
  if (state.value.empty()) return {};
  Json fields = Json::map();
  if (state.has("Reason")) fields.set("reason", state["Reason"].value);
  if (state.has("Message")) fields.set("message", join(lines_of(state["Message"]), " "));
  if (const auto code = parse_integer(state["Exit Code"].value)) fields.set("exitCode", *code);
  return Json().set(to_lower(state.value), fields);
}

Json status_in(const Outline& container) {
  return Json::map({{"name", container.key},
                    {"containerID", container["Container ID"].value},
                    {"state", state_in(container["State"])},
                    {"lastState", state_in(container["Last State"])}});
}

void add_containers(const Outline& containers, std::string_view specs, std::string_view statuses, Json& pod) {
  for (const Outline& container : containers.children) {
    Json spec = Json::map({{"name", container.key}, {"image", container["Image"].value}});
    for (const std::string_view side : {"Limits", "Requests"}) {
      if (container.has(side)) spec.set_at({"resources", to_lower(side)}, amounts_in(container[side]));
    }
    for (const std::string& mount : lines_of(container["Mounts"]))
      spec.edit("volumeMounts").push(Json::map({{"mountPath", first_word(mount)}}));
    pod.edit_at({"spec", specs}).push(spec);
    if (container.has("State")) pod.edit_at({"status", statuses}).push(status_in(container));
  }
}

/// "key=value:Effect", where a toleration may add " op=Exists for 300s".
Json taints_in(const Outline& outline, bool tolerations) {
  static const Regex kTaint = Regex::of(R"(^([^=:\s]*)(?:=([^:\s]*))?(?::(\w+))?)");
  Json taints = Json::list();
  for (const std::string& line : lines_of(outline)) {
    const std::vector<std::string> parts = kTaint.groups(line.starts_with("op=") ? "" : line);
    Json taint = Json::map({{"key", parts[1]}, {"value", parts[2]}, {"effect", parts[3]}});
    if (tolerations && contains(line, "op=Exists")) taint.set("operator", "Exists");
    if (!contains(line, " for ")) taints.push(taint);
  }
  return taints;
}

void add_pod(const Outline& outline, PodSketch& sketch) {
  Json pod;
  add_containers(outline["Init Containers"], "initContainers", "initContainerStatuses", pod);
  add_containers(outline["Containers"], "containers", "containerStatuses", pod);
  if (outline.has("State") || outline.has("Last State"))
    pod.edit_at({"status", "containerStatuses"}).push(status_in(outline));
  const std::string phase = first_word(outline["Status"].value);
  // The time is not printed, but a pod that is described as Terminating has one.
  if (phase == "Terminating") pod.set_at({"metadata", "deletionTimestamp"}, format_time(Time()));
  if (!phase.empty() && phase != "Terminating") pod.set_at({"status", "phase"}, phase);
  if (outline.has("Reason")) pod.set_at({"status", "reason"}, outline["Reason"].value);
  if (outline.has("Message")) pod.set_at({"status", "message"}, join(lines_of(outline["Message"]), " "));
  if (outline.has("Reason") && phase.empty()) pod.set_at({"status", "phase"}, "Failed");
  for (const Outline& condition : outline["Conditions"].children) {
    const std::string type = first_word(condition.key);
    pod.edit_at({"status", "conditions"})
        .push(Json::map({{"type", type}, {"status", trim(condition.key.substr(type.size()))}}));
  }
  for (const Outline& volume : outline["Volumes"].children) {
    if (volume.has("Path"))
      pod.edit_at({"spec", "volumes"}).push(Json().set_at({"hostPath", "path"}, volume["Path"].value));
  }
  if (const Json selector = labels_in(outline["Node-Selectors"]); !selector.empty())
    pod.set_at({"spec", "nodeSelector"}, selector);
  if (outline.has("Tolerations")) pod.set_at({"spec", "tolerations"}, taints_in(outline["Tolerations"], true));

  const std::string node = outline["Node"].value.substr(0, outline["Node"].value.find('/'));
  sketch.unbound = node == "<none>";
  if (!node.empty() && !sketch.unbound) pod.set_at({"spec", "nodeName"}, node);
  fill(pod, sketch.pod);
  sketch.pod = pod;
  sketch.firm = true;
}

Json node_in(const Outline& outline) {
  const Outline& info = outline["System Info"];
  Json node;
  node.set_at({"metadata", "labels"}, labels_in(outline["Labels"]));
  node.set("spec", Json::map({{"taints", taints_in(outline["Taints"], false)},
                              {"unschedulable", outline["Unschedulable"].value == "true"}}));
  node.set_at({"status", "capacity"}, amounts_in(outline["Capacity"]));
  node.set_at({"status", "allocatable"}, amounts_in(outline[outline.has("Allocatable") ? "Allocatable" : "Capacity"]));
  return node.set_at({"status", "nodeInfo"},
                     Json::map({{"kubeletVersion", info["Kubelet Version"].value},
                                {"containerRuntimeVersion", info["Container Runtime Version"].value}}));
}

/// Null for a kind that does not matter.
const kube::Resource* kind_of(const Outline& outline, const PasteContext& context) {
  const auto has_any = [&](std::initializer_list<std::string_view> keys) {
    return std::ranges::any_of(keys, [&](std::string_view key) { return outline.has(key); });
  };
  if (outline.has("Kind")) return relevant_kind(outline["API Version"].value, outline["Kind"].value);
  if (has_any({"StorageClass", "Source"})) return nullptr;
  if (has_any({"Allocatable", "Roles"}) || !outline["Capacity"].children.empty()) return &kube::kNodes;
  if (has_any({"Desired Number of Nodes Scheduled", "Node-Selector"})) return &kube::kDaemonSets;
  if (has_any({"Selector", "Pod Template", "Replicas"})) return nullptr;
  return has_any({"Containers", "Node", "State"}) ? &kube::kPods : context.kind;
}

}  // namespace

std::size_t read_description(Collection& collection, PasteContext& context, Lines lines) {
  static const Regex kStart =
      Regex::of(R"(^\s*(?:(?:Name|Namespace|Node|Reason):\s+\S+|(?:Init )?Containers:|Capacity:|Allocatable:|)"
                R"((?:Status|State|Last State):\s+(?:Pending|Running|Failed|Waiting|Terminat.*))$)");
  if (!kStart.search(lines.front())) return 0;
  std::size_t length = 0;
  const Outline outline = Outline::of(lines, length);
  const bool named = kube::is_dns_subdomain(outline["Name"].value);
  const bool has_events = length < lines.size() && trim(lines[length]).starts_with("Events:");
  if (outline.children.size() < 2 && !has_events &&
      (outline.children.empty() || outline.children.front().children.empty()))
    return 0;

  const kube::Resource* kind = kind_of(outline, context);
  if (named || kind != context.kind) context.subject.name = named ? outline["Name"].value : "";
  if (outline.has("Namespace")) context.subject.ns = outline["Namespace"].value;
  context.kind = kind;
  context.own_log = false;
  const std::string& name = context.subject.name;
  const fakes::apiserver::Schema* schema =
      fakes::apiserver::builtin_schema(outline["API Version"].value, outline["Kind"].value);
  if (kind == &kube::kPods) {
    add_pod(outline, collection.sketch(context.subject));
  } else if (kind == &kube::kNodes) {
    collection.add_shown(
        *kind, node_in(outline).set_at({"metadata", "name"}, name.empty() ? std::string(kUnnamedNode) : name));
  } else if (kind != nullptr && schema != nullptr && named) {
    Json object = outline.as(*schema);
    object.set_at({"metadata", "name"}, name).set_at({"metadata", "namespace"}, context.subject.ns);
    object.set_at({"metadata", "annotations"},
                  outline["Annotations"].as(*schema->member("metadata")->member("annotations")));
    if (std::ranges::any_of(lines.first(length), is_ellipsis)) {
      collection.note(context.place,
                      kind->kind + " " + name + " is cut short, so nothing is concluded from what it lacks");
      collection.evidence().doubt(*kind);
    } else if (!kind->namespaced) {
      collection.evidence().cover(*kind);
    }
    collection.add_shown(*kind, object);
  }
  return length;
}

}  // namespace fauxlet::sim::explain
