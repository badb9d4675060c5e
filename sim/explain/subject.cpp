#include "sim/explain/subject.hpp"

#include <algorithm>
#include <array>

#include "fauxlet/admission/claim_reservation.hpp"

namespace fauxlet::sim::explain {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// Events outlive a recovery, so a failure counts only if nothing that needs prepared claims has followed it.
bool got_past_preparing(const Subject& subject) {
  if (subject.pod.condition_is_true("PodReadyToStartContainers")) return true;
  bool ran = false;
  for (const Json& status : subject.statuses) {
    if (status["state"].has("running")) return true;
    ran |= status["state"].has("terminated") ||
           !is_among(status["state"]["waiting"]["reason"].str(), {"", "ContainerCreating", "PodInitializing"});
  }
  for (auto event = subject.events.rbegin(); event != subject.events.rend(); ++event) {
    if (event->reason == "FailedPrepareDynamicResources") return false;
    if (is_among(event->reason, {"FailedCreatePodSandBox", "Pulling", "Pulled", "Created", "Started", "Failed"}))
      return true;
  }
  return ran;
}

bool failed_to_start(const Json& end) { return is_among(end["reason"].str(), {"StartError", "ContainerCannotRun"}); }

/// An Event tells of a refusal before the status does, and `kubectl describe` prints no waiting container's message.
Complaint refusal_in_events(const Subject& subject, const std::string& container) {
  bool created = false;
  for (auto event = subject.events.rbegin(); event != subject.events.rend(); ++event) {
    if (!event->container.empty() && !container.empty() && event->container != container) continue;
    if (event->reason == "Started" && (!event->container.empty() || subject.statuses.size() <= 1)) break;
    created |= event->reason == "Created" && (!event->container.empty() || subject.statuses.size() <= 1);
    const bool of_sandbox = event->reason == "FailedCreatePodSandBox" && event == subject.events.rbegin();
    if (event->reason != "Failed" && !of_sandbox) continue;
    Complaint complaint = Complaint::of(event->message);
    if (created && !complaint.at_start()) break;
    if (complaint.stage() == Complaint::Stage::Container) return complaint;
  }
  return {};
}

}  // namespace

Subject::Subject(const Evidence& known, kube::Pod examined)
    : evidence(known), pod(std::move(examined)), events(known.events_about(kube::kPods, pod)) {
  for (const std::string_view list : {"initContainerStatuses", "containerStatuses"})
    std::ranges::copy(pod.status()[list].items(), std::back_inserter(statuses));
  prepared = bound() && got_past_preparing(*this);
  const Event* failure = latest("FailedPrepareDynamicResources");
  if (prepared || !bound() || failure == nullptr) return;
  unprepared = Complaint::of(failure->message);
  if (unprepared.stage() != Complaint::Stage::Preparing)
    unprepared = {Complaint::Kind::CallFails, failure->message, "", failure->message};
}

bool Subject::leaving() const { return !pod.active() && pod.status()["reason"] != admission::kClaimNotReserved; }

std::vector<kube::ResourceClaim> Subject::claims() const {
  std::vector<kube::ResourceClaim> found;
  for (const std::string& name : pod.claim_names()) {
    if (const kube::Object claim = evidence.find(kube::kResourceClaims, {pod.ns(), name})) found.emplace_back(claim);
  }
  return found;
}

const Event* Subject::latest(std::string_view reason) const {
  const auto found =
      std::find_if(events.rbegin(), events.rend(), [&](const Event& event) { return event.reason == reason; });
  return found == events.rend() ? nullptr : &*found;
}

std::string Subject::scheduler_message() const {
  if (bound()) return "";
  const Json& condition = pod.condition("PodScheduled");
  const Event* event = latest("FailedScheduling");
  std::string message = condition["status"] == "False" ? condition["message"].str() : "";
  if (message.empty() && event != nullptr) message = event->message;
  return message.substr(0, std::min(message.find(" preemption: "), message.find(" no new claims to deallocate")));
}

Complaint Subject::rejection() const {
  Complaint complaint = Complaint::of(pod.phase() == "Failed" ? pod.status()["message"].str() : "");
  if (complaint.stage() == Complaint::Stage::Admission) return complaint;
  if (pod.phase() == "Running" || pod.phase() == "Succeeded") return {};
  for (auto event = events.rbegin(); event != events.rend(); ++event) {
    if (event->reason != "UnexpectedAdmissionError" && !event->reason.starts_with("OutOf")) continue;
    complaint = Complaint::of(event->message);
    if (complaint.stage() == Complaint::Stage::Admission) return complaint;
  }
  return {};
}

Complaint Subject::refusal_of(const std::string& container) const {
  const Json& status = pod.container_status(container);
  const Json& state = status["state"];
  if (state.has("running") || pod.deleting() || pod.phase() == "Succeeded") return {};
  const std::string& reason = state["waiting"]["reason"].str();
  const bool refused = is_among(reason, {"CreateContainerError", "RunContainerError"});
  if (refused && !state["waiting"]["message"].empty()) return Complaint::of(state["waiting"]["message"].str());
  if (!refused && !is_among(reason, {"", "ContainerCreating", "CrashLoopBackOff"})) return {};

  const Json& end = state.has("terminated") ? state["terminated"] : status["lastState"]["terminated"];
  const bool ended_last = state.has("terminated") || is_among(reason, {"CrashLoopBackOff", "RunContainerError"});
  if (ended_last && failed_to_start(end) && !end["message"].empty()) return Complaint::of(end["message"].str());
  if (ended_last && !refused && !end.is_null() && !failed_to_start(end)) return {};
  return refusal_in_events(*this, container);
}

std::vector<Complaint> Subject::logged(Complaint::Stage stage) const {
  std::vector<Complaint> found;
  for (auto event = events.rbegin(); event != events.rend(); ++event) {
    Complaint complaint = Complaint::of(event->reason == kLoggedByNode ? event->message : "");
    if (complaint.stage() == stage) found.push_back(std::move(complaint));
  }
  return found;
}

}  // namespace fauxlet::sim::explain
