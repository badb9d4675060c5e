#include "sim/chaos/survey.hpp"

namespace fauxlet::sim {

void Survey::observe(const TraceEntry& entry) {
  if (entry.as<StepBegun>() != nullptr) steps_.emplace_back();
  if (const auto* start = entry.as<ComponentStarted>(); start != nullptr && !start->program.empty()) {
    programs_[entry.component.str()] = start->program;
  }
  if (const auto* served = entry.as<RequestServed>();
      served != nullptr && !entry.component.is(ComponentId::Kind::Admission)) {
    const auto program = programs_.find(entry.component.str());
    note_request(program != programs_.end() ? program->second : entry.component.str(), *served->request);
  }
  if (steps_.empty()) return;

  if (const auto* write = entry.as<fakes::ObjectWritten>()) note_write(entry, *write);
  if (const auto* creation = entry.as<fakes::ContainerCreated>())
    steps_.back().busy_nodes.insert(creation->container.node);
  if (const auto* call = entry.as<fakes::CallStarted>()) {
    // A pod whose Allocate fails is refused for good.
    if (call->method == "Allocate") {
      fragile_pods_ = true;
      return;
    }
    ++steps_.back().calls[{call->driver, call->method}];
    steps_.back().busy_nodes.insert(call->node);
  }
}

void Survey::note_request(const std::string& component, const kube::Request& request) {
  if (request.resource == kube::kEvents) return;
  if (request.verb == kube::Verb::Watch) watchers_[component].insert(request.resource.plural);
  if (steps_.empty()) return;
  ++steps_.back().requests[component];
  if (request.verb >= kube::Verb::Create) ++steps_.back().writes[component];
  if (request.verb == kube::Verb::Create) steps_.back().created_by.emplace(component, request.resource.plural);
}

void Survey::note_write(const TraceEntry& entry, const fakes::ObjectWritten& write) {
  if (write.resource != kube::kEvents) steps_.back().changed.insert(write.resource.plural);
  if (write.resource == kube::kCustomResourceDefinitions && !write.before) {
    steps_.back().defined.insert(write.after.spec()["names"]["plural"].str());
  }
  if (write.resource == kube::kResourceSlices && entry.component == "scenario") slices_by_hand_ = true;
  if (write.resource != kube::kPods) return;
  const kube::Pod pod = write.after;
  const bool replaced_if_lost = !pod.controller().is_null() && pod.controller()["kind"] != "Job";
  if (pod.restart_policy() == "Never" && !replaced_if_lost) fragile_pods_ = true;
}

}  // namespace fauxlet::sim
