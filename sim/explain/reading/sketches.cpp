#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/regex.hpp"
#include "sim/explain/complaint.hpp"
#include "sim/explain/reading/collection.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::explain {
namespace {

bool comes_from_a_node(const Event& event) {
  static const Regex kReason = Regex::of(
      "^(Pull|Created$|Started$|Killing|BackOff|Failed$|FailedMount|FailedPrepare|FailedCreatePodSand|FailedKill|"
      "Unhealthy|UnexpectedAdmission|TopologyAffinity|OutOf|Scheduled$|LoggedBy)");
  return kReason.search(event.reason);
}

/// Empty if nothing shows that the pod has one.
std::string node_of(const kube::Pod& pod, const std::vector<Event>& events) {
  static const Regex kAssigned = Regex::of(R"(assigned \S+ to (\S+))");
  bool has_one = pod.phase() == "Running" || pod.phase() == "Failed" || pod.status().has("containerStatuses") ||
                 pod.condition_is_true("PodScheduled");
  for (auto event = events.rbegin(); event != events.rend(); ++event) {
    const auto assigned = event->reason == "Scheduled" ? kAssigned.groups(event->message) : std::vector<std::string>();
    if (!assigned.empty()) return assigned[1];
    if (!event->node.empty()) return event->node;
    has_one |= comes_from_a_node(*event);
  }
  return has_one ? std::string(kUnnamedNode) : "";
}

/// `kubectl describe` leaves out a pod's claims, but the claims name their pod. Its containers that do not run are
/// taken to be those that use them.
void add_claim(const kube::Object& claim, bool has_manifest, kube::Pod& pod) {
  const Json& consumer = claim.status()["reservedFor"].item_with("name", pod.name());
  const Json& owner = claim.metadata()["ownerReferences"].item_with("name", pod.name());
  if (pod.uid().empty()) pod.edit().set_at({"metadata", "uid"}, (consumer.is_null() ? owner : consumer)["uid"]);
  const std::string& entry = claim.annotations()["resource.kubernetes.io/pod-claim-name"].str();
  const auto naming = [&](const std::string& name) {
    return Json::map({{"name", name}, {"resourceClaimName", claim.name()}});
  };
  if (std::ranges::count(pod.claim_names(), claim.name()) > 0) return;
  if (!pod.spec()["resourceClaims"].item_with("name", entry).is_null()) {
    pod.edit().edit_at({"status", "resourceClaimStatuses"}).push(naming(entry));
  } else if (!has_manifest && !pod.containers().empty()) {
    const kube::Pod seen = pod;
    const auto runs = [&](const Json& each) {
      return seen.container_status(each["name"].str())["state"].has("running");
    };
    pod.edit().edit_at({"spec", "resourceClaims"}).push(naming(claim.name()));
    for (Json& container : pod.edit().edit_at({"spec", "containers"}).edit_items()) {
      if (!runs(container) || std::ranges::all_of(seen.containers(), runs))
        container.edit_at({"resources", "claims"}).push(Json::map({{"name", claim.name()}, {kAssumed, true}}));
    }
  }
}

/// Whether an error has come since a container last started.
bool ends_in_error(const std::vector<Event>& events) {
  for (auto event = events.rbegin(); event != events.rend() && event->reason != "Started"; ++event) {
    if (event->warning && Complaint::of(event->message).stage() >= Complaint::Stage::Admission) return true;
  }
  return false;
}

}  // namespace

bool shows_trouble(const Json& pod, const std::vector<Event>& events) {
  const std::string& phase = pod["status"]["phase"].str();
  const auto is_down = [](const Json& status) { return !status["state"].has("running"); };
  if (phase == "Running") return std::ranges::any_of(pod["status"]["containerStatuses"].items(), is_down);
  return phase != "Succeeded" && (pod.has("spec") || !phase.empty() || !events.empty());
}

void fill(Json& target, const Json& source) {
  if (target.empty() && !source.is_null()) target = source;
  if (!target.is_map() || target.shares(source)) return;
  for (const auto& [key, value] : source.members()) fill(target.edit(key), value);
}

PodSketch& Collection::sketch(const kube::Key& pod) {
  ++taken_;
  return sketches_[pod];
}

kube::Key Collection::key_for(const kube::Key& given, const kube::Key& asked) const {
  if (!given.ns.empty()) return given;
  if (reading_.evidence.find(kube::kPods, {"default", given.name})) return {"default", given.name};
  if (const auto known = namespaces_.find(given.name); known != namespaces_.end()) return {known->second, given.name};
  return {given.name == asked.name && !asked.ns.empty() ? asked.ns : "default", given.name};
}

/// Without a pod in question, that is the only one in trouble.
kube::Key Collection::key_for_nameless(const kube::Key& asked) const {
  if (!asked.name.empty()) return key_for(asked, asked);
  std::set<kube::Key> troubled;
  for (const auto& [key, pod] : reading_.evidence.all(kube::kPods)) {
    if (shows_trouble(pod.json(), {})) troubled.insert(key);
  }
  for (const auto& [key, sketch] : sketches_) {
    if (!key.name.empty() && shows_trouble(sketch.pod, sketch.events)) troubled.insert(key_for(key, asked));
  }
  return troubled.size() == 1 ? *troubled.begin() : kube::Key{"default", "unnamed"};
}

Json Collection::spec_for(const kube::Key& pod) const {
  for (std::size_t length = pod.name.size(); length > 0; --length) {
    if (const auto found = templates_.find(pod.name.substr(0, length)); found != templates_.end()) return found->second;
  }
  return {};
}

void Collection::index_names() {
  for (const auto& [key, sketch] : sketches_) {
    if (!key.ns.empty()) namespaces_.emplace(key.name, key.ns);
  }
  for (const kube::Key& key : evidence().mentioned(kube::kPods)) namespaces_.emplace(key.name, key.ns);
  for (const auto& [key, claim] : evidence().all(kube::kResourceClaims)) {
    for (const Json& users : {claim.status()["reservedFor"], claim.metadata()["ownerReferences"]}) {
      for (const Json& user : users.items()) claims_by_pod_[{key.ns, user["name"].str()}].push_back(claim);
    }
  }
}

void Collection::complete_pod(const kube::Key& key, const PodSketch& sketch) {
  kube::Pod pod = evidence().find(kube::kPods, key);
  if (!pod.phase().empty() && !evidence().is_partial(kube::kPods, key)) return;
  if (!pod) pod = kube::Object(kube::kPods, key);
  if (pod.containers().empty()) fill(pod.edit().edit("spec"), spec_for(key));
  const bool has_manifest = !pod.containers().empty();
  fill(pod.edit(), sketch.pod);
  if (pod.node_name().empty() && !sketch.unbound) {
    const std::string node = node_of(pod, evidence().events_about(kube::kPods, pod));
    if (!node.empty()) pod.edit().set_at({"spec", "nodeName"}, node);
  }
  // A row that says Running may be older than the error, and nothing tells.
  const bool only_a_row = pod.status()["containerStatuses"].item(0)["name"] == "";
  if (only_a_row && !shows_trouble(pod.json(), {}) && ends_in_error(sketch.events)) pod.edit().erase("status");
  // A table has one status for all containers.
  const Json& statuses = pod.status()["containerStatuses"];
  if (pod.containers().size() == 1 && statuses.size() == 1 && statuses.item(0)["name"].empty()) {
    const Json name = pod.containers().front()["name"];
    pod.edit().edit_at({"status", "containerStatuses"}).edit_items().front().set("name", name);
  }
  for (const kube::Object& claim : claims_by_pod_[key]) add_claim(claim, has_manifest, pod);
  evidence().add_partial(kube::kPods, as_served(kube::kPods, pod.json()));
}

Reading Collection::finish(const kube::Key& asked) && {
  // Events about pods that a full dump lacks are about pods that are gone.
  const auto has_status = [](const auto& entry) { return entry.second.json().has("status"); };
  const bool has_dump = evidence().covers(kube::kPods) && std::ranges::any_of(evidence().all(kube::kPods), has_status);
  for (const kube::Key& key : evidence().mentioned(kube::kPods)) {
    const kube::Object pod = evidence().find(kube::kPods, key);
    const bool is_manifest = pod && !pod.json().has("status") && !evidence().events_about(kube::kPods, pod).empty();
    if (is_manifest || (!pod && (!has_dump || key.name == asked.name))) sketches_[key].firm = true;
  }

  if (!sketches_.empty()) index_names();
  std::map<kube::Key, PodSketch> merged;
  for (const auto& [given, sketch] : sketches_) {
    const kube::Key key = given.name.empty() ? key_for_nameless(asked) : key_for(given, asked);
    if (given.name.empty() && !sketch.firm && !evidence().find(kube::kPods, key) && has_dump) continue;
    if (given.name.empty())
      reading_.notes.push_back(fmt::format("what names no pod is taken to be about pod/{}", key.str()));
    PodSketch& whole = merged[key];
    Json known = sketch.pod;
    fill(known, whole.pod);
    whole.pod = known;
    whole.events.insert(whole.events.end(), sketch.events.begin(), sketch.events.end());
    whole.quotations.insert(whole.quotations.end(), sketch.quotations.begin(), sketch.quotations.end());
    whole.unbound |= sketch.unbound;
    whole.firm |= sketch.firm;
  }
  for (const auto& [key, sketch] : merged) {
    const bool only_own_log =
        std::ranges::count(sketch.events, kLoggedByPod, &Event::reason) == std::ssize(sketch.events);
    if (!sketch.firm && !evidence().find(kube::kPods, key) && key.name != asked.name && (has_dump || only_own_log))
      continue;
    for (const auto* events : {&sketch.quotations, &sketch.events}) {
      for (const Event& event : *events) evidence().add_event(kube::kPods, key, event);
    }
    complete_pod(key, sketch);
  }
  if (unshown_notes_ > 0) reading_.notes.push_back("and " + counted(unshown_notes_, "more such note"));
  return std::move(reading_);
}

}  // namespace fauxlet::sim::explain
