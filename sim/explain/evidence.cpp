#include "sim/explain/evidence.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "fakes/platform/features.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::sim::explain {
namespace {

const Json& subject_of(const kube::Object& event) {
  return event.json()[event.json().has("regarding") ? "regarding" : "involvedObject"];
}

Time time_in(const Json& stamp) {
  return std::chrono::floor<std::chrono::seconds>(parse_time(stamp.str()).value_or(Time()));
}

Time last_seen(const kube::Object& event) {
  const Json& json = event.json();
  const Time seen = std::max({time_in(json["lastTimestamp"]), time_in(json["deprecatedLastTimestamp"]),
                              time_in(json["eventTime"]), time_in(json["series"]["lastObservedTime"])});
  return seen == Time() ? time_in(event.metadata()["creationTimestamp"]) : seen;
}

std::int64_t version_of(const kube::Object& object) { return parse_integer(object.resource_version()).value_or(0); }

}  // namespace

std::span<const kube::Resource* const> relevant_kinds() {
  static constexpr std::array kKinds{&kube::kPods,
                                     &kube::kResourceClaims,
                                     &kube::kResourceClaimTemplates,
                                     &kube::kDeviceClasses,
                                     &kube::kResourceSlices,
                                     &kube::kNodes,
                                     &kube::kEvents,
                                     &kube::kNamespaces,
                                     &kube::kDeviceTaintRules,
                                     &kube::kDaemonSets,
                                     &kube::kPersistentVolumeClaims,
                                     &kube::kVolumeAttachments};
  return kKinds;
}

Event Event::of(const kube::Object& object) {
  const Json& json = object.json();
  // "spec.containers{main}"
  const std::vector<std::string> path = split(replace_all(subject_of(object)["fieldPath"].str(), "}", ""), '{');
  return {.uid = subject_of(object)["uid"].str(),
          .container = path.size() == 2 ? path.back() : "",
          .reason = json["reason"].str(),
          .message = json[json.has("note") ? "note" : "message"].str(),
          .time = last_seen(object),
          .version = version_of(object),
          .warning = json["type"] == "Warning" || json["reason"].str().starts_with("Failed"),
          .node = json[json.has("source") ? "source" : "deprecatedSource"]["host"].str()};
}

void Evidence::add(const kube::Resource& resource, kube::Object object) {
  cover(resource);
  latest_ = std::max(latest_, time_in(object.metadata()["creationTimestamp"]));
  if (resource == kube::kEvents) {
    const Json& subject = subject_of(object);
    const bool about_node = subject["kind"] == kube::kNodes.kind;
    const std::string& ns = subject.has("namespace") ? subject["namespace"].str() : object.ns();
    events_[{subject["kind"].str(), {about_node ? "" : ns, subject["name"].str()}}].insert(object.key());
    latest_ = std::max(latest_, last_seen(object));
  }
  kube::Object& kept = objects_[resource.kind][object.key()];
  const bool was_partial = partial_.erase({resource.kind, object.key()}) > 0;
  // A report often has both the manifest that was applied and the object that came of it.
  const bool is_manifest_of_kept = !object.json().has("status") && object.uid().empty() && kept.json().has("status");
  if (was_partial || (!is_manifest_of_kept && version_of(object) >= version_of(kept))) kept = std::move(object);
}

void Evidence::add_partial(const kube::Resource& resource, kube::Object object) {
  partial_.emplace(resource.kind, object.key());
  kube::Object& kept = objects_[resource.kind][object.key()];
  kept = std::move(object);
}

void Evidence::add_event(const kube::Resource& resource, const kube::Key& subject, Event event) {
  pasted_events_[{resource.kind, subject}].push_back(std::move(event));
}

std::set<kube::Key> Evidence::mentioned(const kube::Resource& resource) const {
  std::set<kube::Key> keys;
  for (const auto& [key, object] : all(resource)) keys.insert(key);
  const auto add_subjects = [&](const auto& events) {
    for (auto each = events.lower_bound({resource.kind, {}});
         each != events.end() && each->first.first == resource.kind; ++each)
      keys.insert(each->first.second);
  };
  add_subjects(events_);
  add_subjects(pasted_events_);
  return keys;
}

void Evidence::cover_all_kinds() {
  for (const kube::Resource* kind : relevant_kinds()) cover(*kind);
}

void Evidence::assume_complete() {
  cover_all_kinds();
  doubted_.clear();
  partial_.clear();
}

const Evidence::Objects& Evidence::all(const kube::Resource& resource) const {
  static const Objects kNone;
  const auto found = objects_.find(resource.kind);
  return found == objects_.end() ? kNone : found->second;
}

kube::Object Evidence::find(const kube::Resource& resource, const kube::Key& key) const {
  const Objects& objects = all(resource);
  const auto found = objects.find(key);
  return found == objects.end() ? kube::Object() : found->second;
}

int Evidence::minor_version() const {
  std::int64_t newest = 34;
  for (const auto& [key, node] : all(kube::kNodes)) {
    // "v1.36.2-gke.100"
    const std::vector<std::string> parts = split(node.status()["nodeInfo"]["kubeletVersion"].str(), '.');
    if (parts.size() > 1) newest = std::max(newest, parse_integer(parts[1]).value_or(0));
  }
  return static_cast<int>(std::min<std::int64_t>(newest, fakes::Features::kNewestMinor));
}

std::vector<Event> Evidence::events_about(const kube::Resource& resource, const kube::Object& object) const {
  std::vector<Event> events;
  if (const auto found = events_.find({resource.kind, object.key()}); found != events_.end()) {
    for (const kube::Key& key : found->second) events.push_back(Event::of(find(kube::kEvents, key)));
  }
  // A kubelet gives its node's name as the UID, so only those of pods can be compared.
  if (resource == kube::kPods && !object.uid().empty()) {
    std::erase_if(events, [&](const Event& event) { return !event.uid.empty() && event.uid != object.uid(); });
  }
  std::ranges::stable_sort(events, {}, [](const Event& event) { return std::tie(event.time, event.version); });
  if (const auto pasted = pasted_events_.find({resource.kind, object.key()}); pasted != pasted_events_.end())
    events.insert(events.end(), pasted->second.begin(), pasted->second.end());
  return events;
}

std::string runtime_version_of(const Evidence& evidence, const std::string& node) {
  return evidence.find(kube::kNodes, {"", node}).status()["nodeInfo"]["containerRuntimeVersion"].str();
}

std::vector<const kube::Resource*> missing_kinds(const Evidence& evidence) {
  std::vector<const kube::Resource*> missing;
  for (const kube::Resource* kind : relevant_kinds()) {
    const bool optional = *kind == kube::kNamespaces || *kind == kube::kDeviceTaintRules ||
                          *kind == kube::kDaemonSets || *kind == kube::kPersistentVolumeClaims ||
                          *kind == kube::kVolumeAttachments;
    if (!optional && !evidence.covers(*kind)) missing.push_back(kind);
  }
  return missing;
}

std::string collect_command(const std::vector<const kube::Resource*>& kinds) {
  std::vector<std::string> names;
  for (const kube::Resource* kind : kinds) names.push_back(kind->plural);
  return "kubectl get " + join(names, ",") + " -A -o yaml";
}

}  // namespace fauxlet::sim::explain
