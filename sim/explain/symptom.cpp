#include "sim/explain/symptom.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim::explain {
namespace {

std::string with_message(const std::string& lead, const Json& holder) {
  const std::string_view message = trim(holder["message"].str());
  return lead + (message.empty() || lead.empty() ? "" : ": ") + std::string(message);
}

std::string end_text(const Json& end) {
  const std::string code = end.has("exitCode") ? fmt::format("exit code {}", end["exitCode"].integer()) : "";
  const std::string& reason = end["reason"].str();
  return with_message(reason + (reason.empty() || code.empty() ? "" : ", ") + code, end);
}

bool ended_badly(const Json& end) {
  return !end.is_null() && (end.has("exitCode") ? end["exitCode"].integer() != 0 : end["reason"] != "Completed");
}

/// Notes the containers that wait or have failed; the first that has a reason of its own gives the state.
void add_containers(const Subject& subject, Symptom& symptom) {
  std::string routine;
  for (const Json& status : subject.statuses) {
    const Json& waiting = status["state"]["waiting"];
    const Json& end = status["state"]["terminated"];
    if (waiting.is_null() && !ended_badly(end)) continue;
    const std::string& reason = (waiting.is_null() ? end : waiting)["reason"].str();
    if (end.is_null() && (reason.empty() || reason == "ContainerCreating" || reason == "PodInitializing")) {
      routine = reason.empty() ? "Waiting" : reason;
      continue;
    }
    const std::string& name = status["name"].str();
    const std::string label = name.empty() ? "a container" : "container " + name;
    if (symptom.container.empty()) symptom.container = name;
    if (symptom.state.empty()) symptom.state = reason.empty() ? "Error" : reason;
    symptom.facts.push_back({label, end.is_null() ? with_message(reason, waiting) : end_text(end)});
    if (const Json& before = status["lastState"]["terminated"]; end.is_null() && ended_badly(before))
      symptom.facts.push_back({"its last run", end_text(before)});
  }
  if (symptom.state.empty()) symptom.state = routine;
}

/// The latest warning of each of a few reasons. In a pod without a status, a start clears those before it.
std::vector<Fact> last_warnings(const Subject& subject) {
  constexpr std::size_t kWarnings = 3;
  std::vector<Fact> facts;
  std::set<std::string> reasons = {"FailedScheduling"};
  for (auto event = subject.events.rbegin(); event != subject.events.rend() && facts.size() < kWarnings; ++event) {
    if (event->reason == "Started" && subject.pod.phase().empty()) break;
    if (event->reason == "Pulled") reasons.insert({"FailedMount", "FailedCreatePodSandBox"});
    if (event->reason == "Started") reasons.insert("Failed");
    if (subject.prepared) reasons.insert("FailedPrepareDynamicResources");
    if (!event->warning || !reasons.insert(event->reason).second) continue;
    facts.push_back({event->reason == kLoggedByNode  ? "the node's log"
                     : event->reason == kLoggedByPod ? "its log"
                                                     : "Event " + event->reason,
                     event->message});
  }
  return facts;
}

std::string command_for(const Subject& subject, const Symptom& symptom) {
  const kube::Pod& pod = subject.pod;
  const bool ran = symptom.state == "CrashLoopBackOff" || symptom.state == "Error";
  if (!ran) return fmt::format("kubectl describe pod {} -n {}", pod.name(), pod.ns());
  return fmt::format("kubectl logs {} -n {}{}{}", pod.name(), pod.ns(),
                     symptom.container.empty() ? "" : " -c " + symptom.container,
                     symptom.state == "Error" ? "" : " --previous");
}

}  // namespace

std::optional<Symptom> symptom_of(const Subject& subject) {
  const kube::Pod& pod = subject.pod;
  const std::string& phase = pod.phase();
  if (phase == "Succeeded" && !pod.deleting()) return std::nullopt;

  Symptom symptom{.state = pod.deleting() ? "Terminating" : phase == "Running" ? "" : pod.status()["reason"].str()};
  if (!pod.status()["message"].empty()) symptom.facts.push_back({"the pod's status", pod.status()["message"].str()});
  if (pod.condition_is_true("DisruptionTarget")) {
    const Json& condition = pod.condition("DisruptionTarget");
    symptom.facts.push_back({"it is evicted", with_message(condition["reason"].str(), condition)});
  }
  if (pod.deleting() && !pod.metadata()["finalizers"].empty())
    symptom.facts.push_back({"its finalizers", join(pod.metadata()["finalizers"].strings(), ", ")});
  const std::string unscheduled = subject.scheduler_message();
  if (!unscheduled.empty()) symptom.facts.push_back({"the scheduler says", unscheduled});
  add_containers(subject, symptom);

  const std::vector<Fact> warnings = last_warnings(subject);
  const bool runs =
      std::ranges::any_of(subject.statuses, [](const Json& each) { return each["state"].has("running"); });
  if (symptom.state.empty()) {
    if (phase == "Running" || (phase.empty() && runs)) {
      if (pod.condition("Ready")["status"] != "False") return std::nullopt;
      symptom.state = "not ready";
    } else if (phase.empty() && warnings.empty() && unscheduled.empty()) {
      return std::nullopt;
    } else {
      symptom.state = !phase.empty() ? phase : subject.bound() ? "not started" : "Pending";
    }
  }
  for (const Fact& warning : warnings) {
    const auto repeats = [&](const Fact& fact) {
      return contains(fact.value, replace_all(warning.value, "Error: ", ""));
    };
    if (std::ranges::none_of(symptom.facts, repeats)) symptom.facts.push_back(warning);
  }
  symptom.command = command_for(subject, symptom);
  return symptom;
}

}  // namespace fauxlet::sim::explain
