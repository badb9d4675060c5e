#include "sim/chaos/plan.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>

namespace fauxlet::sim {
namespace {

constexpr std::size_t kMostFaults = 5;
/// Many draws find nothing to strike.
constexpr int kDrawsPerFault = 40;

class Planner {
 public:
  Planner(const Scenario& scenario, const Survey& survey, Random& random)
      : scenario_(scenario), survey_(survey), injector_(scenario, survey), random_(random) {
    for (const Survey::Request& request : survey.requests()) requests_[request.component].push_back(&request);
    for (const auto& [name, component] : survey.components()) {
      if (!requests_.contains(name) && survey.resources_watched_by(name).empty()) continue;
      components_.push_back(name);
      if (component.is_program) programs_.push_back(name);
    }
  }

  Plan plan() {
    Plan plan{.steps = scenario_.steps.size()};
    if (survey_.phases().empty() || components_.empty()) return plan;
    for (std::size_t left = 1 + random_.below(kMostFaults); left > 0; --left) {
      if (Drawn injection = draw()) plan.faults.push_back(*std::move(injection));
    }
    std::ranges::stable_sort(plan.faults, {}, &Injection::before);
    if (!plan.faults.empty() && !programs_.empty()) {
      const std::size_t end = pick(survey_.phases()).end;
      if (end > plan.faults.back().before) plan.steps = end;
    }
    return plan;
  }

 private:
  using Drawn = std::optional<Injection>;

  Drawn draw() {
    using Maker = Drawn (Planner::*)();
    constexpr Maker kMakers[] = {
        &Planner::crash_after_request, &Planner::crash_after_request, &Planner::crash_between_steps,
        &Planner::failed_request,      &Planner::failed_request,      &Planner::lagging_watch,
        &Planner::unseen_creation,     &Planner::cut_watch,           &Planner::restart_behind,
        &Planner::failed_call,         &Planner::failed_write,        &Planner::reboot};
    const Maker make = pick(kMakers);
    for (int attempt = 0; attempt < kDrawsPerFault; ++attempt) {
      Drawn injection = (this->*make)();
      if (injection && !injector_.meddles(*injection)) return injection;
    }
    return std::nullopt;
  }

  template <class Range>
  const std::ranges::range_value_t<Range>& pick(const Range& range) {
    return *std::next(std::begin(range), static_cast<std::ptrdiff_t>(random_.below(std::size(range))));
  }

  /// Most faults go to the code under test.
  const std::string& pick_component() {
    return pick(!programs_.empty() && random_.chance(0.6) ? programs_ : components_);
  }

  /// Null if the component made none.
  const Survey::Request* pick_request(const std::string& component) {
    const auto made = requests_.find(component);
    return made != requests_.end() ? pick(made->second) : nullptr;
  }

  /// Gives a resource that the component watches, and one of its changes; the phase is none if it saw no change.
  std::pair<std::string, std::optional<std::size_t>> pick_change(const std::string& component) {
    const std::set<std::string> watched = survey_.resources_watched_by(component);
    if (watched.empty()) return {};
    const std::string& resource = pick(watched);
    const std::vector<Survey::Change> seen = survey_.changes_seen(component, resource);
    return {resource, seen.empty() ? std::nullopt : std::optional(pick(seen).phase)};
  }

  Drawn crash_after_request() {
    const Survey::Request* request = pick_request(pick_component());
    if (request == nullptr || !injector_.may_crash(request->component)) return {};
    return injector_.at(*request, Json::map({{"crash", true}}));
  }

  Drawn crash_between_steps() {
    const Phase& phase = pick(survey_.phases());
    const std::size_t step = phase.first + random_.below(phase.end - phase.first);
    const std::string& component = pick_component();
    const bool runs =
        !survey_.components().at(component).is_program || survey_.programs_after(step).contains(component);
    return runs && injector_.may_crash(component) ? Drawn(Injector::crash(step + 1, component)) : Drawn();
  }

  Drawn failed_request() {
    const Survey::Request* request = pick_request(pick_component());
    if (request == nullptr || request->verb < kube::Verb::Create || !injector_.retries(request->component)) return {};
    const Json::Member effects[] = {{request->may_conflict ? "conflict" : "lostReply", true},
                                    {"lostReply", true},
                                    {"error", "etcdserver: request timed out"}};
    const auto& [effect, value] = pick(effects);
    return injector_.at(*request, Json::map({{effect, value}, {"times", 1 + random_.below(3)}}));
  }

  Json lag() {
    const char* delay = pick(std::array{"200ms", "3s", "20s"});
    return Json::map({{"delay", delay}, {"times", 1 + random_.below(4)}});
  }

  Drawn lagging_watch() {
    const std::string& component = pick_component();
    const auto [resource, phase] = pick_change(component);
    return phase ? Drawn(injector_.at_watch(*phase, component, resource, lag())) : Drawn();
  }

  /// The classic stale cache: a controller does not see what it has just created.
  Drawn unseen_creation() {
    const Survey::Request* request = pick_request(pick_component());
    if (request == nullptr || request->verb != kube::Verb::Create ||
        !survey_.resources_watched_by(request->component).contains(request->resource))
      return {};
    return injector_.at_watch(request->phase, request->component, request->resource,
                              request->object.empty() ? lag() : lag().set("object", request->object));
  }

  Drawn cut_watch() {
    if (programs_.empty()) return {};
    const std::string& program = pick(programs_);
    const auto [resource, phase] = pick_change(program);
    if (!phase) return {};
    const char* delay = pick(std::array{"1s", "30s"});
    return injector_.at_watch(*phase, program, resource, Json::map({{"cut", true}, {"delay", delay}}));
  }

  Drawn restart_behind() {
    if (programs_.empty()) return {};
    const std::string& program = pick(programs_);
    const auto [resource, phase] = pick_change(program);
    if (!phase || !survey_.lists_any_version(program, resource) || !injector_.may_crash(program) ||
        !survey_.programs_after(survey_.phases()[*phase].end - 1).contains(program))
      return {};
    return injector_.restart_behind(*phase, program, resource, 1 + random_.below(survey_.changes_of(resource).size()));
  }

  Drawn failed_call() {
    if (survey_.calls().empty()) return {};
    const Survey::Call& call = pick(survey_.calls());
    // The long delay outlasts the kubelet's patience, so the driver does work whose answer nobody hears.
    const Json::Member effects[] = {
        {"error", "connection reset"}, {"delay", "50s"}, {"claimError", "device busy"}, {"omit", true}};
    return injector_.at(call, Json::map({effects[random_.below(call.about_claims ? 4 : 2)]}));
  }

  Drawn failed_write() {
    const std::size_t phase = random_.below(survey_.phases().size());
    if (survey_.busy_nodes(phase).empty() || survey_.has_pods_that_a_reboot_ends()) return {};
    const std::string& node = pick(survey_.busy_nodes(phase));
    const char* folder = pick(std::array{"/var/run/cdi", "/var/run/cdi", "/var/lib/kubelet", "/etc"});
    Json fault = Json::map({{"write", folder}, {"node", node}, {"error", "no space left on device"}, {"times", 1}});
    if (const std::size_t after = random_.below(4); after > 0) fault.set("after", after);
    return Injection{survey_.phases()[phase].first, {Json::map({{"fault", fault}})}};
  }

  Drawn reboot() {
    const std::size_t index = random_.below(survey_.phases().size());
    if (survey_.busy_nodes(index).empty() || !injector_.may_reboot()) return {};
    const std::string& node = pick(survey_.busy_nodes(index));
    const Survey::Request* request = pick_request(ComponentId::of_kubelet(node).str());
    if (request != nullptr && random_.chance(0.5)) return injector_.at(*request, Json::map({{"reboot", true}}));
    const Phase& phase = survey_.phases()[index];
    return Injector::crash(phase.first + 1 + random_.below(phase.end - phase.first), ComponentId::of_node(node).str());
  }

  const Scenario& scenario_;
  const Survey& survey_;
  Injector injector_;
  Random& random_;
  std::vector<std::string> components_;
  std::vector<std::string> programs_;
  /// By component.
  std::map<std::string, std::vector<const Survey::Request*>> requests_;
};

}  // namespace

Plan plan_faults(const Scenario& scenario, const Survey& survey, Random& random) {
  return Planner(scenario, survey, random).plan();
}

}  // namespace fauxlet::sim
