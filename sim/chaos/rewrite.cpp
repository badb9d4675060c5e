#include "sim/chaos/rewrite.hpp"

#include <algorithm>
#include <array>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/core/yaml.hpp"

namespace fauxlet::sim {
namespace {

/// Long enough for the slowest recovery: a back-off of five minutes after a retry that came late.
constexpr std::string_view kPatience = "10m";

/// What the expectation says of where the cluster has got to, rather than of how; null if nothing.
Json as_wait(const Json& step) {
  Json until = step["expect"];
  const std::string view = until.members().front().key;
  const bool is_past = view == "call" || view == "event";
  const bool denies = step["count"] == 0 || step["count"].has("atMost");
  if (view == "metric" || (is_past && denies)) return {};

  bool counted = step.has("count") && !is_past;
  const Json restarts = until[view]["restarts"];
  if (view != "object") {
    for (const std::string_view key : {"restarts", "index", "time"}) {
      if (until.erase_at({view, key})) counted = false;
    }
    // A log line and a restart are still awaited, or later steps and faults would come too early.
    if (restarts.integer() > 0) until.set_at({view, "restarts"}, Json::map({{"$cel", "self >= " + restarts.dump()}}));
    if (denies && until[view].has("log")) return {};
  }
  if (denies && !counted) return {};
  Json wait = Json::map({{"wait", kPatience}, {"until", until}});
  return counted ? wait.set("count", step["count"]) : wait;
}

void add_patiently(Json& steps, const Step& step) {
  Json json = step.source.json();
  // A time-out would have helm upgrade a release that is only slow to come up.
  if (step.verb == "helm" && parse_duration(json["timeout"].str()).value_or(0s) < *parse_duration(kPatience))
    json.set("timeout", kPatience);
  if (step.verb != "expect") {
    const bool may_fail =
        std::ranges::count(std::array{"apply", "patch", "delete", "exit", "install", "start", "restart", "helm", "run"},
                           step.verb) > 0;
    steps.push(may_fail ? json.set("within", kPatience) : json);
    return;
  }
  if (const Json wait = as_wait(json); !wait.is_null()) steps.push(wait);
  if (json.has("for")) steps.push(Json::map({{"wait", json["for"]}}));
}

YamlStyle style_of_width(int flow_width) {
  return {.flow_width = flow_width,
          .leading_keys = {"apiVersion", "kind",          "name",       "seed",     "include", "chaos",   "cluster",
                           "drivers",    "devicePlugins", "csiDrivers", "programs", "allows",  "always",  "apply",
                           "patch",      "delete",        "exit",       "install",  "helm",    "run",     "expect",
                           "wait",       "until",         "driver",     "api",      "watch",   "write",   "verb",
                           "method",     "resource",      "object",     "node",     "after",   "metadata"}};
}

bool strikes_once(const Json& fault) {
  return fault["times"] == Json(1) || fault.has("crash") || fault.has("reboot") || fault.has("cut") ||
         fault.has("behind");
}

/// The step that ends a fault which may go on.
Json clearing(const Json& fault) {
  Json clear = Json::map({{"clear", true}});
  for (const std::string_view key : kSubjectKeys) {
    if (fault.has(key)) clear.set(key, fault[key]);
  }
  return Json::map({{"fault", clear}});
}

}  // namespace

Json with_faults(const Scenario& scenario, const Plan& plan, std::uint64_t seed) {
  Json steps = Json::list();
  auto injection = plan.faults.begin();
  for (std::size_t index = scenario.included_steps; index <= plan.steps; ++index) {
    for (; injection != plan.faults.end() && injection->before == index; ++injection) {
      for (const Json& step : injection->steps) steps.push(step);
    }
    if (index < plan.steps) add_patiently(steps, scenario.steps[index]);
  }

  bool settled = false;
  for (const Injection& each : plan.faults) {
    if (each.fault().is_null() || strikes_once(each.fault())) continue;
    if (!std::exchange(settled, true)) steps.push(Json::map({{"wait", "settled"}}));
    steps.push(clearing(each.fault()));
  }

  Json document = scenario.source.json();
  document.erase("description");
  for (const auto& [key, value] : scenario.included_settings.members()) {
    if (document[key] == value) document.erase(key);
  }
  return document.set("name", scenario.name + "-under-faults")
      .set("seed", seed)
      .set("chaos", false)
      .set("steps", steps);
}

std::string scenario_text(const Json& document) { return to_yaml(document, style_of_width(120)); }

std::string step_text(const Json& step) { return std::string(trim(to_yaml(step, style_of_width(1000)))); }

}  // namespace fauxlet::sim
