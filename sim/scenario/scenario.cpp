#include "sim/scenario/scenario.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "fauxlet/core/text.hpp"
#include "sim/input/limits.hpp"
#include "sim/input/references.hpp"
#include "sim/invariants/monitor.hpp"
#include "sim/scenario/includes.hpp"
#include "sim/setup/cluster_reader.hpp"
#include "sim/steps/verbs.hpp"
#include "sim/views/denied_names.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::string_view kFormat = "fauxlet/v1";

Expectation read_always(const Field& field, const Kinds& kinds) {
  if (has_references(field.json())) field.fail("an expectation under always cannot use references");
  if (field.json().find("count") != nullptr && !field["count"].given()) field["count"].fail_at_key("count is empty");
  // It may be written as the step is, or with the view beside `count`.
  const bool as_step = field["expect"].given();
  if (as_step) field.allow({"name", "expect", "count"});
  Json view = as_step ? field["expect"].json() : field.json();
  if (!as_step) {
    view.erase("count");
    view.erase("name");
  }
  Expectation expectation((as_step ? field["expect"] : field).with(view), field["count"], kinds);
  if (expectation.view().gathers)
    field.fail(fmt::format("the {} view takes time to read, so it cannot stand under always", expectation.view().name));
  return expectation;
}

}  // namespace

void set_clock(Scenario& scenario, const std::string& name) {
  if (name.empty()) return;
  scenario.cluster.live.clock = name == "wall" ? Clock::Wall : Clock::Virtual;
  // Chaos reads the scenario anew from its source.
  Json document = scenario.source.json();
  document.set("clock", name);
  scenario.source = scenario.source.with(std::move(document));
}

void check_top_level(const Field& document) {
  if (!looks_like_scenario(document.json())) {
    document.fail(
        fmt::format("this is no scenario, which begins with \"apiVersion: {}\" and \"kind: Scenario\"", kFormat));
  }
  document.allow({"apiVersion", "kind", "name", "description", "cluster", "drivers", "devicePlugins", "csiDrivers",
                  "programs", "seed", "clock", "chaos", "violates", "allows", "always", "include", "steps"});
  document.required("apiVersion").one_of({std::string(kFormat)});
  document.required("kind").one_of({"Scenario"});
}

Scenario read_scenario(const Field& written, const std::vector<System>& systems) {
  check_top_level(written);
  const Included included = read_includes(written, systems);
  const Field document = written.with(with_settings(written.json(), included.settings));
  const std::filesystem::path file = document.place().file;
  Scenario scenario{.name = document["name"].text_or(file.stem().string()),
                    .description = std::string(trim(document["description"].text_or(""))),
                    .source = document,
                    .cluster = read_cluster(document, systems),
                    .seed = static_cast<std::uint64_t>(document["seed"].integer_or(0, 0, kHighestSeed)),
                    .chaos = read_chaos_settings(document["chaos"]),
                    .included_settings = included.settings};
  scenario.allows = read_allowances(document["allows"]);
  for (const Field& name : document["violates"].items()) scenario.violates.push_back(name.one_of(invariant_names()));

  if (document["steps"].json().size() > kMostSteps)
    document["steps"].fail_at_key(fmt::format("a scenario has at most {} steps", kMostSteps));
  StepContext context{.cluster = scenario.cluster, .systems = systems};
  // A fault may be set before the step that installs its subject.
  for (const Json& step : document.json()["steps"].items()) context.runs_programs |= step.has("install");
  for (const Field& shared : included.scenarios) {
    context.inputs.push_back(shared.place().file);
    context.folder = std::filesystem::path(shared.place().file).parent_path().string();
    for (const Field& step : shared["steps"].items()) scenario.steps.push_back(read_step(step, context));
  }
  scenario.included_steps = scenario.steps.size();
  context.folder = file.parent_path().string();
  for (const Field& step : document.required("steps").items()) scenario.steps.push_back(read_step(step, context));
  scenario.cluster.live = {.serves_api = context.needs_serving,
                           .runs_programs = !scenario.cluster.outside_programs.empty()};
  if (document["clock"].given()) set_clock(scenario, document["clock"].one_of({"virtual", "wall"}));
  // Last, so that they may name the kinds that the steps define.
  for (const Field& always : document["always"].items()) scenario.always.push_back(read_always(always, context.kinds));
  for (const auto* expectations : {&context.expectations, &scenario.always}) {
    for (const Expectation& each : *expectations)
      check_denied_names(each, scenario.cluster, context.kinds, context.given);
  }
  scenario.inputs = std::move(context.inputs);
  return scenario;
}

}  // namespace fauxlet::sim
