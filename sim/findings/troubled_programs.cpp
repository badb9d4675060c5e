// The findings about programs that fail, or that are refused what they ask of the API server.

#include <fmt/format.h>

#include <map>

#include "sim/findings/expected.hpp"
#include "sim/findings/finding.hpp"

namespace fauxlet::sim {
namespace {

bool expects_failure(const Expectation& held, const PodContainer& container, const fakes::ProgramFailed& failure) {
  const std::optional<int>& code = failure.code;
  const std::vector<std::string>& words = failure.last_words;
  const bool speaks_of_it = picks(held, container) || says_of_pod(held, container.pod, {"message"});
  if (speaks_of_it && !words.empty() && expects_value(held, "message", words.back(), "")) return true;
  if (!picks(held, container)) {
    return says_of_pod(held, container.pod,
                       {"failed", "backOff", "unhealthy", "probe", "exitCode", "restartCount", "lastState"});
  }
  // Any other code than the one expected is news.
  if (code && held.source().json().has("exitCode")) return expects_value(held, "exitCode", *code, 0);
  for (const char* reason : {"Error", "CrashLoopBackOff", "StartError", "RunContainerError", "OOMKilled"}) {
    if (held.source().json().has("reason") && expects_value(held, "reason", reason, "Completed")) return true;
  }
  // A program's last line tells why it gives up, and the first of a panic's report does.
  if (!words.empty() && expects_value(held, "log", failure.panicked ? words.front() : words.back(), "")) return true;
  const Json& restarts = held.source().json()["restarts"];
  return restarts.is_int() ? restarts.integer() > 0 : expects_value(held, "restarts", 1'000, 0);
}

class TroubledPrograms final : public Detector {
 public:
  using Detector::Detector;

  void observe(const TraceEntry& entry) override {
    if (const auto* failure = entry.as<fakes::ProgramFailed>()) {
      note_failure(*failure);
    } else if (const auto* served = entry.as<RequestServed>(); served != nullptr && served->code == 403) {
      note_refusal(entry.component, *served);
    } else if (const auto* fault = entry.as<FaultStruck>()) {
      last_struck_[fault->component] = ++faults_struck_;
    } else if (const auto* start = entry.as<fakes::ContainerStarted>()) {
      faults_at_start_[start->container.id] = faults_struck_;
    } else if (const auto* end = entry.as<fakes::ContainerExited>()) {
      faults_at_start_.erase(end->container.id);
    }
  }

 private:
  /// Tells whether a fault has struck this life of the program, its kubelet, or a node's files or plugins.
  bool was_struck(const fakes::ContainerRef& container) const {
    const auto started = faults_at_start_.find(container.id);
    if (started == faults_at_start_.end()) return false;
    const auto struck_since = [&](const ComponentId& victim) {
      const auto last = last_struck_.find(victim);
      return last != last_struck_.end() && last->second > started->second;
    };
    return struck_since(container.component()) || struck_since(ComponentId::of_kubelet(container.node)) ||
           struck_since({});
  }

  void note_failure(const fakes::ProgramFailed& failure) const {
    const fakes::ContainerRef& container = failure.container;
    // To give up and start afresh is a fair answer to a fault, and to panic is not.
    if (!failure.panicked && was_struck(container)) return;

    const std::string what = fmt::format("container {} ({}) {}", container.name, failure.image, failure.how);
    Finding finding{.kind = &fakes::kProgramFailed,
                    .message = fmt::format("{}, in pod {} on {}", what, container.pod.str(), container.node),
                    .stable_part = what,
                    .expected_in_hindsight = true};
    finding.details = failure.reasons;
    for (const std::string& line : failure.last_words) finding.details.push_back("  " + line);
    finding.is_expected_by = [subject = PodContainer{pod_named(container.pod), container.name},
                              failure](const Expectation& held) { return expects_failure(held, subject, failure); };
    report(std::move(finding));
  }

  void note_refusal(const ComponentId& component, const RequestServed& served) const {
    if (!component.is_container()) return;
    const PodContainer container{pod_named(component.pod()), component.name()};
    // An uninstall takes a program's role away while it stops, and any program may race a namespace's deletion.
    if (!container.pod || container.pod.deleting()) return;
    if (served.refusal != nullptr && served.refusal->has_cause("NamespaceTerminating")) return;

    const kube::Request& request = *served.request;
    const std::string what =
        fmt::format("container {} may not {} {}{}{}", container.name, to_string(request.verb), request.resource.plural,
                    request.subresource.empty() ? "" : "/", request.subresource);
    report({.kind = &fakes::kForbiddenRequest,
            .message = fmt::format("{}, in pod {}", what, container.pod.key().str()),
            .stable_part = what + ",",
            .details = {served.refusal != nullptr ? served.refusal->message : "the API server answered with 403"},
            .is_expected_by = [container](const Expectation& held) {
              return (&held.view() != &kContainerView || picks(held, container)) &&
                     mentions(held.source().json(), {"forbidden", "denied", "403"});
            }});
  }

  std::uint64_t faults_struck_ = 0;
  std::map<ComponentId, std::uint64_t> last_struck_;
  /// The running containers are found by ID.
  std::map<std::string, std::uint64_t> faults_at_start_;
};

}  // namespace

std::unique_ptr<Detector> detect_troubled_programs(Findings& findings) {
  return std::make_unique<TroubledPrograms>(findings);
}

}  // namespace fauxlet::sim
