#include "sim/chaos/plan.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>

#include "fakes/host/disk.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::size_t kMostFaults = 5;
/// Many draws find nothing to strike in their step.
constexpr int kDrawsPerFault = 40;

class Planner {
 public:
  Planner(const Scenario& scenario, const Survey& survey, std::uint64_t seed)
      : scenario_(scenario), survey_(survey), random_(seed, "chaos") {}

  Plan plan() {
    Plan plan;
    if (survey_.steps().empty()) return plan;
    for (std::size_t left = 1 + random_.below(kMostFaults); left > 0; --left) {
      if (std::optional<Injection> injection = draw()) plan.push_back(*std::move(injection));
    }
    std::ranges::stable_sort(plan, {}, &Injection::before);
    return plan;
  }

 private:
  using Activity = Survey::Activity;

  std::optional<Injection> draw() {
    using Maker = Json (Planner::*)(const Activity&);
    constexpr Maker kMakers[] = {&Planner::crash_between_requests, &Planner::crash_between_requests,
                                 &Planner::crash_between_steps,    &Planner::failed_request,
                                 &Planner::failed_request,         &Planner::lagging_watch,
                                 &Planner::unseen_creation,        &Planner::failed_call,
                                 &Planner::failed_write,           &Planner::reboot};
    const Maker make = kMakers[random_.below(std::size(kMakers))];
    for (int attempt = 0; attempt < kDrawsPerFault; ++attempt) {
      const std::size_t index = random_.below(survey_.steps().size());
      const Json step = (this->*make)(survey_.steps()[index]);
      if (step.is_null() || meddles(step["fault"])) continue;
      // A fault must be in place when its step begins, and a crash follows what the step has built.
      return Injection{step.has("crash") ? index + 1 : index, step};
    }
    return std::nullopt;
  }

  /// True if the scenario's own faults have the same subject, so that one would hide or clear the other.
  bool meddles(const Json& fault) const {
    return std::ranges::any_of(scenario_.steps, [&](const Step& step) {
      const Json& own = step.source.json()["fault"];
      return std::ranges::any_of(std::array{"driver", "api", "watch", "write"},
                                 [&](const char* key) { return fault.has(key) && own.has(key); });
    });
  }

  template <class Range>
  const auto& pick(const Range& range) {
    return *std::next(std::begin(range), static_cast<std::ptrdiff_t>(random_.below(std::size(range))));
  }

  std::size_t below(int count) { return random_.below(static_cast<std::size_t>(count)); }

  static Json fault_step(Json fault, std::size_t after) {
    if (after > 0) fault.set("after", after);
    return Json::map({{"fault", std::move(fault)}});
  }

  bool may_crash(const std::string& component) const {
    const bool loses_slices = component.starts_with("kubelet/") || component.starts_with("driver/");
    return !loses_slices || !survey_.has_slices_written_by_hand();
  }

  bool may_reboot() const {
    // Nobody would write again what the scenario put under /run.
    const auto is_lost = [](const auto& path) { return is_within(fakes::host::Disk::canonical(path), "/run"); };
    for (const fakes::host::NodeSpec& node : scenario_.cluster.nodes) {
      if (std::ranges::any_of(node.files, [&](const auto& file) { return is_lost(file.first); })) return false;
    }
    for (const Step& step : scenario_.steps) {
      const Json& change = step.source.json()["node"];
      const auto writes_lost = [&](const Json::Member& file) { return is_lost(file.key); };
      if (change.has("kernel") || std::ranges::any_of(change["files"].members(), writes_lost)) return false;
    }
    return !survey_.has_pods_that_a_reboot_ends() && !survey_.has_slices_written_by_hand();
  }

  Json crash_between_requests(const Activity& activity) {
    if (activity.requests.empty()) return {};
    const auto& [component, requests] = pick(activity.requests);
    return may_crash(component) ? fault_step(Json::map({{"api", component}, {"crash", true}}), below(requests))
                                : Json();
  }

  Json crash_between_steps(const Activity& activity) {
    if (activity.requests.empty()) return {};
    const std::string& component = pick(activity.requests).first;
    return may_crash(component) ? Json::map({{"crash", component}}) : Json();
  }

  Json failed_request(const Activity& activity) {
    if (activity.writes.empty()) return {};
    const auto& [component, writes] = pick(activity.writes);
    // Scripted plugins stand for the world around the code under test, and do not try again.
    if (component.starts_with("driver/")) return {};
    const Json::Member effects[] = {
        {"conflict", true}, {"lostReply", true}, {"lostReply", true}, {"error", "etcdserver: request timed out"}};
    const auto& [effect, value] = pick(effects);
    const Json fault = Json::map({{"api", component}, {"verb", "write"}, {effect, value}, {"times", 1 + below(3)}});
    return fault_step(fault, below(writes));
  }

  Json lagging_watch(const Activity& activity) {
    if (activity.changed.empty() || survey_.watchers().empty()) return {};
    const std::string& component = pick(survey_.watchers()).first;
    return lag(activity, component, pick(activity.changed));
  }

  /// The classic stale cache: a controller does not see what it has just created.
  Json unseen_creation(const Activity& activity) {
    if (activity.created_by.empty()) return {};
    const auto& [component, resource] = pick(activity.created_by);
    return lag(activity, component, resource);
  }

  Json lag(const Activity& activity, const std::string& component, const std::string& resource) {
    const auto watched = survey_.watchers().find(component);
    if (watched == survey_.watchers().end() || !watched->second.contains(resource) ||
        activity.defined.contains(resource))
      return {};
    const char* delay = pick(std::array{"200ms", "3s", "20s"});
    return fault_step(
        Json::map({{"watch", component}, {"resource", resource}, {"delay", delay}, {"times", 1 + below(4)}}), 0);
  }

  Json failed_call(const Activity& activity) {
    if (activity.calls.empty()) return {};
    const auto& [call, count] = pick(activity.calls);
    // The long delay outlasts the kubelet's patience, so the driver does work whose answer nobody hears.
    const Json::Member effects[] = {
        {"error", "connection reset"}, {"claimError", "device busy"}, {"omit", true}, {"delay", "50s"}};
    const auto& [effect, value] = pick(effects);
    return fault_step(Json::map({{"driver", call.first}, {"method", call.second}, {effect, value}, {"times", 1}}),
                      below(count));
  }

  Json failed_write(const Activity& activity) {
    if (activity.busy_nodes.empty() || survey_.has_pods_that_a_reboot_ends()) return {};
    const std::string& node = pick(activity.busy_nodes);
    const char* folder = pick(std::array{"/var/run/cdi", "/var/run/cdi", "/var/lib/kubelet", "/etc"});
    return fault_step(
        Json::map({{"write", folder}, {"node", node}, {"error", "no space left on device"}, {"times", 1}}), below(4));
  }

  Json reboot(const Activity& activity) {
    if (activity.busy_nodes.empty() || !may_reboot()) return {};
    const std::string& node = pick(activity.busy_nodes);
    const auto requests = activity.requests.find("kubelet/" + node);
    if (requests == activity.requests.end() || random_.chance(0.5)) return Json::map({{"crash", "node/" + node}});
    return fault_step(Json::map({{"api", requests->first}, {"reboot", true}}), below(requests->second));
  }

  const Scenario& scenario_;
  const Survey& survey_;
  Random random_;
};

}  // namespace

Plan plan_faults(const Scenario& scenario, const Survey& survey, std::uint64_t seed) {
  return Planner(scenario, survey, seed).plan();
}

}  // namespace fauxlet::sim
