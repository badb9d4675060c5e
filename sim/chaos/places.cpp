#include "sim/chaos/places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::sim {
namespace {

/// Two writes are alike if they change the same fields, told apart down to this depth.
constexpr int kDepthOfLikeness = 3;

void add_changed_fields(const Json& before, const Json& after, const std::string& path, int depth,
                        std::set<std::string>& fields) {
  if (before == after) return;
  if (depth == 0 || !before.is_map() || !after.is_map()) {
    fields.insert(path);
    return;
  }
  for (const Json* side : {&before, &after}) {
    for (const auto& [key, value] : side->members()) {
      if (key != "resourceVersion" && key != "managedFields")
        add_changed_fields(before[key], after[key], fmt::format("{}.{}", path, key), depth - 1, fields);
    }
  }
}

enum class ChangeKind : std::uint8_t { Created, Changed, Deleting, Removed };

ChangeKind kind_of(const Survey::Change& change) {
  if (!change.before) return ChangeKind::Created;
  if (!change.after) return ChangeKind::Removed;
  return change.after.deleting() ? ChangeKind::Deleting : ChangeKind::Changed;
}

class PlaceFinder {
 public:
  PlaceFinder(const Scenario& scenario, const Survey& survey)
      : scenario_(scenario), survey_(survey), injector_(scenario, survey) {
    const auto is_tested = [&](const auto& named) {
      const auto by_it = [&](const Survey::Request& request) { return request.component == named.first; };
      return named.second.is_program &&
             (!survey.resources_watched_by(named.first).empty() || std::ranges::any_of(survey.requests(), by_it));
    };
    const bool has_programs = std::ranges::any_of(survey.components(), is_tested);
    for (const auto& named : survey.components()) {
      if (!has_programs || is_tested(named)) targets_.insert(named.first);
    }
  }

  std::vector<FaultPlace> find() {
    for_each_watch(&PlaceFinder::add_lag);
    add_requests();
    add_calls();
    for_each_watch(&PlaceFinder::add_cuts);
    add_crashes_and_reboots();
    for_each_watch(&PlaceFinder::add_older_views);
    return std::move(places_);
  }

 private:
  /// What one component saw of one resource in one phase.
  struct Seen {
    std::size_t phase = 0;
    std::string component;
    std::string resource;
    std::vector<Survey::Change> changes;
  };

  void add(std::size_t phase, Injection fault, std::size_t alike = 0) {
    if (!injector_.meddles(fault))
      places_.push_back({std::move(fault), survey_.phases()[phase].end, alike, places_.size()});
  }

  /// What happens on one node is like the same on another.
  std::string without_nodes(std::string text) const {
    std::string longest;
    for (const fakes::host::NodeSpec& node : scenario_.cluster.nodes) {
      if (node.name.size() > longest.size() && contains(text, node.name)) longest = node.name;
    }
    return longest.empty() ? std::move(text) : replace_all(text, longest, "*");
  }

  /// Of occasions that are alike the first is tried, and the last, since nothing comes after it to make up for it.
  template <class Occasion, class Likeness, class Add>
  static void first_and_last_alike(const std::vector<Occasion>& occasions, Likeness likeness, Add add_at) {
    std::map<std::string, std::vector<const Occasion*>> groups;
    std::vector<const std::vector<const Occasion*>*> group_of;
    for (const Occasion& occasion : occasions) {
      std::vector<const Occasion*>& group = groups[likeness(occasion)];
      group.push_back(&occasion);
      group_of.push_back(&group);
    }
    for (std::size_t index = 0; index < occasions.size(); ++index) {
      const std::vector<const Occasion*>& group = *group_of[index];
      if (group.front() == &occasions[index]) {
        add_at(occasions[index], std::max<std::size_t>(group.size(), 2) - 2);
      } else if (group.back() == &occasions[index]) {
        add_at(occasions[index], 0);
      }
    }
  }

  void add_requests() {
    const auto likeness = [this](const Survey::Request& request) {
      std::set<std::string> fields;
      add_changed_fields(request.before.json(), request.after.json(), "", kDepthOfLikeness, fields);
      return fmt::format("{} {} {} {}/{} {} {}", request.phase, without_nodes(request.component),
                         to_string(request.verb), request.resource, request.subresource, without_nodes(request.object),
                         join(fields, " "));
    };
    first_and_last_alike(survey_.requests(), likeness, [this](const Survey::Request& request, std::size_t alike) {
      if (!targets_.contains(request.component)) return;
      const auto add_effect = [&](Json effect) { add(request.phase, injector_.at(request, std::move(effect)), alike); };
      // A driver reads a claim in the middle of a call, so a crash there is like no other.
      const bool writes = request.verb >= kube::Verb::Create;
      if ((writes || request.resource == kube::kResourceClaims.plural) && injector_.may_crash(request.component))
        add_effect(Json::map({{"crash", true}}));
      if (!writes || !injector_.retries(request.component)) return;
      add_effect(Json::map({{"lostReply", true}, {"times", 1}}));
      add_effect(request.may_conflict ? Json::map({{"conflict", true}, {"times", 1}})
                                      : Json::map({{"error", "etcdserver: request timed out"}, {"times", 1}}));
    });
  }

  void add_calls() {
    const auto likeness = [](const Survey::Call& call) {
      return fmt::format("{} {} {}", call.phase, call.driver, call.method);
    };
    first_and_last_alike(survey_.calls(), likeness, [this](const Survey::Call& call, std::size_t alike) {
      add(call.phase, injector_.at(call, Json::map({{"error", "connection reset"}})), alike);
      // The delay outlasts the kubelet's patience, so the driver does work whose answer nobody hears.
      add(call.phase, injector_.at(call, Json::map({{"delay", "50s"}})), alike);
    });
  }

  void for_each_watch(void (PlaceFinder::*add_for)(const Seen&)) {
    std::set<std::string> done;
    for (const std::string& component : targets_) {
      if (!done.insert(without_nodes(component)).second) continue;
      for (const std::string& resource : survey_.resources_watched_by(component)) {
        std::map<std::size_t, std::vector<Survey::Change>> by_phase;
        for (const Survey::Change& change : survey_.changes_seen(component, resource))
          by_phase[change.phase].push_back(change);
        for (auto& [phase, changes] : by_phase) (this->*add_for)({phase, component, resource, std::move(changes)});
      }
    }
  }

  /// All events come late from here on, which covers each moment at which the cache could be stale.
  void add_lag(const Seen& seen) {
    add(seen.phase, injector_.at_watch(seen.phase, seen.component, seen.resource, Json::map({{"delay", "3s"}})),
        seen.changes.size() - 1);
  }

  void add_cuts(const Seen& seen) {
    std::set<ChangeKind> cut;
    for (std::size_t index = 0; index < seen.changes.size(); ++index) {
      const ChangeKind kind = kind_of(seen.changes[index]);
      if (!cut.insert(kind).second) continue;
      Json effect = Json::map({{"cut", true}, {"delay", "30s"}});
      if (index > 0) effect.set("after", index);
      add(seen.phase, injector_.at_watch(seen.phase, seen.component, seen.resource, effect),
          static_cast<std::size_t>(std::ranges::count(seen.changes, kind, kind_of) - 1));
    }
  }

  /// The views that are tried are those just before the latest change of each kind.
  void add_older_views(const Seen& seen) {
    if (!survey_.lists_any_version(seen.component, seen.resource) || !injector_.may_crash(seen.component) ||
        !survey_.programs_after(survey_.phases()[seen.phase].end - 1).contains(seen.component))
      return;
    std::set<ChangeKind> undone;
    std::size_t behind = 0;
    const std::vector<Survey::Change>& changes = survey_.changes_of(seen.resource);
    for (auto change = changes.rbegin(); change != changes.rend(); ++change) {
      if (change->phase > seen.phase) continue;
      ++behind;
      if (kind_of(*change) != ChangeKind::Deleting && undone.insert(kind_of(*change)).second)
        add(seen.phase, injector_.restart_behind(seen.phase, seen.component, seen.resource, behind));
    }
  }

  void add_crashes_and_reboots() {
    std::set<std::string> busy;
    for (std::size_t index = 0; index < survey_.phases().size(); ++index) {
      const Phase& phase = survey_.phases()[index];
      busy.insert(survey_.busy_nodes(index).begin(), survey_.busy_nodes(index).end());
      for (std::size_t step = phase.first; step < phase.end; ++step) {
        // One moment between two expectations is like the next.
        if (!only_waits(scenario_.steps[step]) || step + 1 == phase.end) add_ends_after(index, step, busy);
      }
    }
  }

  void add_ends_after(std::size_t phase, std::size_t step, const std::set<std::string>& busy) {
    // Nodes are alike if the same programs run on them.
    std::map<std::string, std::string> roles;
    for (const std::string& node : busy) roles[node] = "busy";
    for (const auto& [program, nodes] : survey_.programs_after(step)) {
      if (!targets_.contains(program)) continue;
      if (injector_.may_crash(program)) add(phase, Injector::crash(step + 1, program));
      for (const std::string& node : nodes) roles[node] += " " + program;
    }
    std::set<std::string> tried;
    for (const auto& [node, role] : roles) {
      if (!tried.insert(role).second) continue;
      const auto alike = static_cast<std::size_t>(std::ranges::count(roles | std::views::values, role) - 1);
      if (injector_.may_reboot()) add(phase, Injector::crash(step + 1, ComponentId::of_node(node).str()), alike);
      const std::string kubelet = ComponentId::of_kubelet(node).str();
      if (!survey_.calls().empty() && injector_.may_crash(kubelet))
        add(phase, Injector::crash(step + 1, kubelet), alike);
    }
  }

  const Scenario& scenario_;
  const Survey& survey_;
  Injector injector_;
  std::set<std::string> targets_;
  std::vector<FaultPlace> places_;
};

}  // namespace

std::string FaultPlace::encode() const {
  return Json::list({fault.before, fault.steps, phase_end, alike, order}).dump();
}

FaultPlace FaultPlace::decode(std::string_view text) {
  const Json parts = *parse_json(text);
  const auto number = [&](std::size_t index) { return static_cast<std::size_t>(parts.item(index).integer()); };
  const auto steps = parts.item(1).items();
  return {{number(0), {steps.begin(), steps.end()}}, number(2), number(3), number(4)};
}

std::vector<FaultPlace> fault_places(const Scenario& scenario, const Survey& survey) {
  return PlaceFinder(scenario, survey).find();
}

}  // namespace fauxlet::sim
