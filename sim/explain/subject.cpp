#include <algorithm>
#include <array>

#include "fauxlet/admission/claim_reservation.hpp"
#include "sim/explain/links.hpp"

namespace fauxlet::sim::explain {
namespace {

/// Events outlive a recovery, so a failure counts only if nothing that needs prepared claims has followed it.
bool got_past_preparing(const kube::Pod& pod, const std::vector<Event>& events) {
  if (pod.condition_is_true("PodReadyToStartContainers")) return true;
  bool ran = false;
  for (const Json& container : pod.all_containers()) {
    const Json& status = pod.container_status(container["name"].str());
    if (status["state"].has("running")) return true;
    const std::string& reason = status["state"]["waiting"]["reason"].str();
    ran |= status["state"].has("terminated") ||
           !(reason.empty() || reason == "ContainerCreating" || reason == "PodInitializing");
  }
  constexpr std::array<std::string_view, 6> kLaterSteps{
      "FailedCreatePodSandBox", "Pulling", "Pulled", "Created", "Started", "Failed"};
  for (auto event = events.rbegin(); event != events.rend(); ++event) {
    if (event->reason == "FailedPrepareDynamicResources") return false;
    if (std::ranges::count(kLaterSteps, event->reason) > 0) return true;
  }
  return ran;
}

}  // namespace

Subject::Subject(const Evidence& known, kube::Pod examined)
    : evidence(known),
      pod(std::move(examined)),
      events(known.events_about(kube::kPods, pod)),
      prepared(bound() && got_past_preparing(pod, events)) {}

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
  const Json& condition = pod.condition("PodScheduled");
  if (bound() || condition["status"] != "False") return "";
  const std::string& message = condition["message"].str();
  return message.substr(0, std::min(message.find(" preemption: "), message.find(" no new claims to deallocate")));
}

}  // namespace fauxlet::sim::explain
