#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/steps/rollout.hpp"
#include "sim/steps/verbs.hpp"
#include "sim/steps/writes.hpp"

namespace fauxlet::sim {
namespace {

/// Parsed once a process.
const std::vector<Json>& manifests_of(const System& system) {
  static std::map<std::string, std::vector<Json>, std::less<>> parsed;
  if (const auto known = parsed.find(system.manifests); known != parsed.end()) return known->second;
  std::vector<Json> manifests;
  for (const Field& document : Field::parse("the manifests of " + system.name, system.manifests))
    manifests.push_back(document.json());
  return parsed[std::string(system.manifests)] = std::move(manifests);
}

void add_args(std::vector<Json>& manifests, const Field& args) {
  if (!args.given()) return;
  const auto main = std::ranges::find_if(manifests, is_workload);
  if (main == manifests.end()) args.fail_at_key("this system runs no container, so it takes no args");
  Json& container = main->edit_at({"spec", "template", "spec", "containers"}).edit_items().at(0);
  for (const std::string& argument : args.texts()) container.edit("args").push(argument);
}

}  // namespace

Action read_install(const Field& value, const Field& step, StepContext& context) {
  const auto system = std::ranges::find(context.systems, value.text(), &System::name);
  if (system == context.systems.end()) {
    std::vector<std::string> known;
    for (const System& each : context.systems) known.push_back(each.name);
    value.fail(unknown_message("system", value.text(), known));
  }
  std::vector<Json> manifests = manifests_of(*system);
  add_args(manifests, step["args"]);
  for (const Json& manifest : manifests) context.kinds.learn(manifest);
  context.given.insert(context.given.end(), manifests.begin(), manifests.end());
  context.runs_programs = true;

  return [&system = *system, manifests = std::move(manifests), waits = step["ready"].flag_or(true)](Runner& runner) {
    runner.cluster().enable_programs(system);
    for (const std::string& name : system.inert_containers)
      runner.findings().allow({std::string(fakes::kInertCommand.name), "container " + name + " "});
    for (const Json& manifest : manifests) {
      const kube::ApiResult<> applied = apply_manifest(runner, manifest);
      if (!applied)
        fail_step(fmt::format("the API server refused a manifest of {}: {}", system.name, applied.error().message));
    }
    runner.cluster().enable_admission(system);
    if (!waits) return;
    for (const Json& manifest : manifests) {
      if (is_workload(manifest)) await_rollout(runner, kube::Object(manifest), system.name, 3min);
    }
    runner.finish(Wait::Work);
  };
}

}  // namespace fauxlet::sim
