#include "sim/steps/verbs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "sim/input/references.hpp"
#include "sim/run/runner.hpp"

namespace fauxlet::sim {
namespace {

struct Verb {
  std::string name;
  std::vector<std::string> options;
  Action (*read)(const Field& value, const Field& step, StepContext& context);
};

const std::vector<Verb> kVerbs = {
    {"apply", {"refused", "within"}, read_apply},
    {"patch", {"subresource", "type", "refused", "within"}, read_patch},
    {"delete", {"gracePeriod", "cascade", "labels", "refused", "within"}, read_delete},
    {"wait", {"until", "count"}, read_wait},
    {"exit", {"within"}, read_exit},
    {"stop", {}, read_stop},
    {"start", {"within"}, read_start},
    {"restart", {"within"}, read_restart},
    {"crash", {}, read_crash},
    {"fault", {}, read_fault},
    {"node", {}, read_node_change},
    {"push", {}, read_push},
    {"expect", {"count", "within", "for"}, read_expect},
    {"install", {"args", "ready", "within"}, read_install},
    {"run", {"output", "timeout", "within"}, read_run},
    {"helm", {"args", "ready", "timeout", "within"}, read_helm},
};

const Verb& verb_of(const Field& step) {
  if (!step.json().is_map()) step.fail_type("a map with one verb, such as apply or expect");
  const Verb* found = nullptr;
  std::vector<std::string> keys = {"name"};
  for (const Verb& verb : kVerbs) {
    keys.push_back(verb.name);
    keys.insert(keys.end(), verb.options.begin(), verb.options.end());
    if (step.json().find(verb.name) == nullptr) continue;
    if (found != nullptr)
      step[verb.name].fail_at_key(
          fmt::format("a step has one verb, and this has both {} and {}", found->name, verb.name));
    found = &verb;
  }
  if (found != nullptr) return *found;
  step.allow(keys);
  step.fail("this step has no verb, such as apply or expect");
}

std::string summary_of(const Json& value) {
  if (value.is_string()) return value.str();
  if (value.has("kind")) {
    const Json& metadata = value["metadata"];
    return to_lower(value["kind"].str()) + "/" + metadata[metadata.has("name") ? "name" : "generateName"].str();
  }
  if (!value.is_list())
    return value.size() == 1 ? value.members()[0].key + " " + to_flow_yaml(value.members()[0].value)
                             : to_flow_yaml(value);
  std::vector<std::string> parts;
  for (const Json& item : value.items()) parts.push_back(summary_of(item));
  return join(parts, ", ");
}

std::string title_of(const std::string& verb, const Json& value) {
  constexpr std::size_t kLongestTitle = 160;
  const std::string title = verb + " " + replace_all(trim(summary_of(value)), "\n", "; ");
  return title.size() > kLongestTitle ? title.substr(0, title.rfind(' ', kLongestTitle)) + " ..." : title;
}

/// Tries an action again, ever less often, until it succeeds or the time is up.
Action with_patience(Action action, Duration patience) {
  return [action = std::move(action), patience](Runner& runner) {
    const Time deadline = runner.now() + patience;
    for (Duration pause = 250ms;; pause = std::min<Duration>(pause * 2, 10s)) {
      try {
        return action(runner);
      } catch (const reports::Failure& failure) {
        if (failure.code != "step" || runner.now() >= deadline) throw;
      }
      runner.run_until(std::min(deadline, runner.now() + pause));
    }
  };
}

}  // namespace

bool is_verb(std::string_view key) { return std::ranges::find(kVerbs, key, &Verb::name) != kVerbs.end(); }

std::vector<std::string> part_names(const ClusterSpec& cluster) {
  std::vector<std::string> names = {"scheduler", "controller-manager"};
  for (const fakes::host::NodeSpec& node : cluster.nodes)
    names.insert(names.end(),
                 {fakes::ComponentId::of_kubelet(node.name).str(), fakes::ComponentId::of_node(node.name).str()});
  for (const PluginSpec& plugin : cluster.plugins) {
    names.push_back(plugin.on("").str());
    for (const std::string& node : plugin.nodes) names.push_back(plugin.on(node).str());
  }
  return names;
}

std::vector<std::string> program_names(const StepContext& context) {
  std::vector<std::string> names;
  for (const fakes::runtime::OutsideProgram& program : context.cluster.outside_programs) {
    if (!program.name.empty()) names.push_back(program.name);
  }
  for (const System& system : context.systems) {
    names.push_back(system.name);
    for (const Builtin& builtin : system.builtins) names.push_back(builtin.name);
  }
  return names;
}

bool may_name_program(const std::string& name, const StepContext& context) {
  const fakes::ComponentId id(name);
  if (!context.runs_programs) return false;
  if (id.is_container()) return true;
  return id.is(fakes::ComponentId::Kind::Driver) &&
         (id.node().empty() || std::ranges::count(context.cluster.nodes, id.node(), &fakes::host::NodeSpec::name) > 0);
}

Step read_step(const Field& step, StepContext& context) {
  const Verb& verb = verb_of(step);
  std::vector<std::string> keys = verb.options;
  keys.insert(keys.end(), {"name", verb.name});
  step.allow(keys);

  const Field value = step.required(verb.name);
  // Each of these says what must hold, so one that was left empty must not pass for one that was left out.
  for (const std::string_view option : {"refused", "output", "count", "for", "until"}) {
    if (step.json().find(option) != nullptr && !step[option].given())
      step[option].fail_at_key(fmt::format("{} is empty", option));
  }
  if (verb.name != "expect") context.given.push_back(value.json());
  Action action = verb.read(value, step, context);
  if (step["within"].given() && verb.name != "expect")
    action = with_patience(std::move(action), step["within"].duration());
  check_references(value, context.kinds);
  check_references(step["until"], context.kinds);
  return {verb.name, step["name"].text_or(title_of(verb.name, value.json())), step, std::move(action)};
}

}  // namespace fauxlet::sim
