#include "sim/chaos/survey.hpp"

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/selectors.hpp"
#include "sim/views/outcome.hpp"
#include "sim/world/faults.hpp"

namespace fauxlet::sim {
namespace {

bool has_field(const kube::Object& object, const kube::FieldTerm& term) {
  const Json* value = &object.json();
  for (const std::string& key : split(term.field, '.')) value = &(*value)[key];
  return (value->str() == term.value) != term.negated;
}

}  // namespace

Survey::Survey(const Scenario& scenario) : phases_(phases_of(scenario)), busy_nodes_(phases_.size()) {}

void Survey::observe(const TraceEntry& entry) {
  if (const auto* step = entry.as<StepBegun>()) note_step(step->number - 1);
  if (const auto* start = entry.as<ComponentStarted>()) note_start(entry.component, start->program);
  if (entry.as<ComponentStopped>() != nullptr) note_stop(entry.component);
  if (const auto* served = entry.as<RequestServed>()) note_request(entry.component, *served->request);
  if (const auto* write = entry.as<fakes::ObjectWritten>()) note_write(entry.component, *write);
  if (const auto* call = entry.as<fakes::CallStarted>()) note_call(*call);
  if (const auto* creation = entry.as<fakes::ContainerCreated>(); creation != nullptr && phase_)
    busy_nodes_[*phase_].insert(creation->container.node);
}

void Survey::note_step(std::size_t index) {
  if (index > 0) ended_.push_back(running_);
  const auto phase = std::ranges::find(phases_, index, &Phase::first);
  if (phase != phases_.end()) phase_ = static_cast<std::size_t>(phase - phases_.begin());
}

void Survey::note_start(const ComponentId& id, const std::string& program) {
  // These are parts of the API server and of the network, which no step can end.
  if (id.is(ComponentId::Kind::Admission) || id == "kube-proxy") return;
  std::string name = program.empty() ? id.str() : program;
  if (id.is_container() && program.empty())
    name = ComponentId::of_container({id.pod().ns, pattern_for(id.pod().name)}, id.name()).str();
  names_[id] = name;
  Component& component = components_[name];
  component.kind = id.kind();
  if (!id.is_container()) return;

  const kube::Pod& pod = pods_[id.pod()];
  component.is_program = true;
  component.must_not_crash = component.must_not_crash || pod.restart_policy() == "Never";
  if (!program.empty()) running_[name].insert(pod.node_name());
}

void Survey::note_stop(const ComponentId& id) {
  const auto name = names_.find(id);
  if (name == names_.end()) return;
  for (Watch& watch : watches_[name->second]) {
    if (watch.watcher == id) watch.end = std::min(watch.end, changes_of(watch.resource).size());
  }
  const auto running = running_.find(name->second);
  if (running == running_.end()) return;
  running->second.erase(pods_[id.pod()].node_name());
  if (running->second.empty()) running_.erase(running);
}

void Survey::note_request(const ComponentId& sender, const kube::Request& request) {
  const auto written = last_writes_.extract(sender);
  const auto component = names_.find(sender);
  if (component == names_.end() || is_bookkeeping(request.resource)) return;
  if (request.verb == kube::Verb::Watch) return note_watch(sender, request);
  if (accepts_any_version(request)) cached_lists_.emplace(component->second, name_of(request.resource));
  if (!phase_ || request.verb == kube::Verb::List) return;

  const std::string name = object_of(request).name;
  const bool generated = request.verb == kube::Verb::Create && request.body["metadata"]["name"].empty() &&
                         request.subresource.empty() && !name.empty();
  const std::string pattern = pattern_for(name);
  Request noted{
      .phase = *phase_,
      .component = component->second,
      .verb = request.verb,
      .resource = name_of(request.resource),
      .subresource = request.subresource,
      .name = name,
      .object = generated && !pattern.ends_with('*') ? pattern + "*" : pattern,
      .may_conflict = request.verb != kube::Verb::Create && !request.body["metadata"]["resourceVersion"].empty()};
  if (written && written.mapped().resource == request.resource) {
    noted.before = written.mapped().before;
    noted.after = written.mapped().after;
  }
  requests_.push_back(std::move(noted));
}

void Survey::note_watch(const ComponentId& watcher, const kube::Request& request) {
  const std::string resource = name_of(request.resource);
  std::vector<Watch>& watches = watches_[names_.at(watcher)];
  const bool renews = std::ranges::any_of(watches, [&](const Watch& open) {
    return open.end == SIZE_MAX && open.watcher == watcher && open.resource == resource && open.ns == request.key.ns &&
           open.selection.labels == request.selection.labels && open.selection.fields == request.selection.fields;
  });
  if (!renews) watches.push_back({watcher, resource, request.key.ns, request.selection, changes_of(resource).size()});
}

void Survey::note_write(const ComponentId& writer, const fakes::ObjectWritten& write) {
  if (is_bookkeeping(write.resource)) return;
  const kube::Object& object = subject_of(write);
  if (const std::string& prefix = object.metadata()["generateName"].str(); !write.before && !prefix.empty()) {
    const std::string pattern = pattern_for(prefix);
    generated_[object.name()] = pattern.ends_with('*') ? pattern : pattern + "*";
  }
  if (write.resource == kube::kCustomResourceDefinitions) custom_resources_.insert(object.name());
  if (write.resource == kube::kResourceSlices && writer == "scenario") slices_by_hand_ = true;
  if (write.resource == kube::kPods) {
    const kube::Pod& pod = pods_[object.key()] = object;
    const bool replaced_if_lost = !pod.controller().is_null() && pod.controller()["kind"] != "Job";
    if (pod.restart_policy() == "Never" && !replaced_if_lost) fragile_pods_ = true;
  }
  if (!phase_) return;
  changes_[name_of(write.resource)].push_back({*phase_, write.before, write.after});
  last_writes_.insert_or_assign(writer, write);
}

void Survey::note_call(const fakes::CallStarted& call) {
  // A pod is refused for good when a call to its device plugin fails. The calls of DRA and CSI are tried again.
  const bool is_retried = call.method.starts_with("Node");
  if (!is_retried) fragile_pods_ = true;
  if (!is_retried || !phase_) return;
  calls_.push_back({*phase_, call.driver, call.node, call.method, call.method.ends_with("Resources")});
  busy_nodes_[*phase_].insert(call.node);
}

std::string Survey::name_of(const kube::Resource& resource) const {
  // A fault may be set before the step that defines a kind, and must then name it in full.
  const std::string qualified = resource.qualified_name();
  // A program may also ask for a kind that nothing defines.
  const bool foreign = contains(resource.group, ".") && !resource.group.ends_with(".k8s.io");
  return foreign || custom_resources_.contains(qualified) ? qualified : resource.plural;
}

std::string Survey::pattern_for(const std::string& name) const {
  for (std::size_t length = 1; length <= name.size(); ++length) {
    if (length < name.size() && name[length] != '-') continue;
    const auto generated = generated_.find(std::string_view(name).substr(0, length));
    if (generated != generated_.end()) return generated->second;
  }
  return without_uids(name, "*");
}

const std::vector<Survey::Change>& Survey::changes_of(const std::string& resource) const {
  static const std::vector<Change> kNone;
  const auto found = changes_.find(resource);
  return found != changes_.end() ? found->second : kNone;
}

std::set<std::string> Survey::resources_watched_by(const std::string& component) const {
  std::set<std::string> resources;
  if (const auto found = watches_.find(component); found != watches_.end()) {
    for (const Watch& watch : found->second) resources.insert(watch.resource);
  }
  return resources;
}

std::vector<Survey::Change> Survey::changes_seen(const std::string& component, const std::string& resource) const {
  const std::vector<Change>& changes = changes_of(resource);
  std::multiset<std::size_t> indexes;
  for (const Watch& watch : watches_.at(component)) {
    if (watch.resource != resource) continue;
    const auto labels = kube::LabelSelector::parse(watch.selection.labels);
    const auto fields = kube::parse_field_selector(watch.selection.fields);
    const auto selects = [&](const kube::Object& object) {
      return object && labels && fields && (watch.ns.empty() || watch.ns == object.ns()) &&
             labels->matches(object.labels()) &&
             std::ranges::all_of(*fields, [&](const kube::FieldTerm& term) { return has_field(object, term); });
    };
    for (std::size_t index = watch.first; index < std::min(watch.end, changes.size()); ++index) {
      if (selects(changes[index].before) || selects(changes[index].after)) indexes.insert(index);
    }
  }
  std::vector<Change> seen;
  for (const std::size_t index : indexes) seen.push_back(changes[index]);
  return seen;
}

}  // namespace fauxlet::sim
