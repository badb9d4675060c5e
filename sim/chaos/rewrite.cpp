#include "sim/chaos/rewrite.hpp"

#include <algorithm>
#include <array>

namespace fauxlet::sim {
namespace {

/// Long enough for the slowest recovery: a back-off of five minutes after a retry that came late.
constexpr std::string_view kPatience = "10m";

/// What the expectation says of where the cluster has got to, rather than of how; null if nothing.
Json as_wait(const Json& step) {
  Json until = step["expect"];
  const std::string view = until.members().front().key;
  const bool is_past = view == "call" || view == "event";
  if (view == "metric" || (is_past && step["count"] == Json(0))) return {};

  bool counted = step.has("count") && !is_past;
  for (const std::string_view key : {"restarts", "log", "index", "time"}) {
    if (view != "object" && until.erase_at({view, key})) counted = false;
  }
  if (step["count"] == Json(0) && !counted) return {};
  Json wait = Json::map({{"wait", kPatience}, {"until", until}});
  return counted ? wait.set("count", step["count"]) : wait;
}

void add_patiently(Json& steps, const Step& step) {
  Json json = step.source.json();
  if (step.verb != "expect") {
    const bool may_fail =
        std::ranges::count(std::array{"apply", "patch", "delete", "exit", "install", "start", "restart"}, step.verb) >
        0;
    steps.push(may_fail ? json.set("within", kPatience) : json);
    return;
  }
  if (const Json wait = as_wait(json); !wait.is_null()) steps.push(wait);
  if (json.has("for")) steps.push(Json::map({{"wait", json["for"]}}));
}

/// The step that ends a fault which has not struck.
Json clearing(const Json& fault) {
  Json clear = Json::map({{"clear", true}});
  for (const std::string_view key : {"driver", "api", "watch", "write"}) {
    if (fault.has(key)) clear.set(key, fault[key]);
  }
  return Json::map({{"fault", clear}});
}

}  // namespace

Json with_faults(const Scenario& scenario, const Plan& plan, std::uint64_t seed) {
  Json steps = Json::list();
  auto injection = plan.begin();
  for (std::size_t index = 0; index <= scenario.steps.size(); ++index) {
    for (; injection != plan.end() && injection->before == index; ++injection) steps.push(injection->step);
    if (index < scenario.steps.size()) add_patiently(steps, scenario.steps[index]);
  }

  const Json settle = Json::map({{"wait", "settled"}});
  steps.push(settle);
  for (const Injection& each : plan) {
    if (each.step.has("fault")) steps.push(clearing(each.step["fault"]));
  }
  steps.push(settle);

  Json document = scenario.source.json();
  document.erase("description");
  return document.set("name", scenario.name + "-under-faults")
      .set("seed", seed)
      .set("chaos", false)
      .set("steps", steps);
}

}  // namespace fauxlet::sim
