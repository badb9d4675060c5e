#include <fmt/format.h>

#include <algorithm>

#include "fakes/apiserver/kinds/autoscaling/metrics.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/plain_rules.hpp"
#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

Json scaling_policy(const char* type, int value) {
  return Json::map({{"type", type}, {"value", value}, {"periodSeconds", 15}});
}

void default_autoscaler(Json& autoscaler) {
  Json& spec = autoscaler.edit("spec");
  default_if_absent(spec, "minReplicas", 1);
  default_if_zero(spec, "metrics", Json::list({cpu_metric(80)}));
  edit_member(spec, "behavior", [](Json& behavior) {
    default_if_absent(behavior.edit("scaleUp"), "stabilizationWindowSeconds", 0);
    default_if_absent(behavior.edit("scaleUp"), "policies",
                      Json::list({scaling_policy("Pods", 4), scaling_policy("Percent", 100)}));
    default_if_absent(behavior.edit("scaleDown"), "policies", Json::list({scaling_policy("Percent", 100)}));
    for (const char* direction : {"scaleUp", "scaleDown"})
      default_if_absent(behavior.edit(direction), "selectPolicy", "Max");
  });
}

void check_scaled_object(const Part& reference, bool needs_group) {
  reference["kind"].require(formats::path_segment);
  reference["name"].require(formats::path_segment);
  const Part version = reference["apiVersion"];
  if (std::ranges::count(version.str(), '/') > 1) {
    version.invalid("unexpected GroupVersion string: " + version.str());
  } else if (needs_group && (!contains(version.str(), "/") || version.str().starts_with('/'))) {
    version.invalid(version.str(), "apiVersion must specify API group");
  }
}

void check_metric_target(const Part& target, std::string_view source) {
  if (!is_one_of(target["type"].str(), {"AverageValue", "Utilization", "Value"}))
    target["type"].invalid("must be either Utilization, Value, or AverageValue");
  for (const std::string_view amount : {"value", "averageValue"}) {
    if (target.has(amount) && kube::Quantity::of(target.json()[amount]) <= kube::Quantity())
      target[amount].invalid("must be positive");
  }
  if (target.has("averageUtilization")) target["averageUtilization"].positive();

  const bool averages = target.has("averageValue");
  if (source == "resource" || source == "containerResource") {
    if (averages != target.has("averageUtilization")) return;
    if (averages)
      return target["averageValue"].forbidden("may not set both a target raw value and a target utilization");
    target["averageUtilization"].required("must set either a target raw value or a target utilization");
  } else if (!averages && (source == "pods" || !target.has("value"))) {
    target["averageValue"].required(source == "pods" ? "must specify a positive target averageValue"
                                                     : "must set either a target value or averageValue");
  } else if (source == "external" && averages && target.has("value")) {
    target["value"].forbidden("may not set both a target value for metric and a per-pod target");
  }
}

void check_metric_source(const Part& metric, std::string_view name) {
  const Part source = metric[name];
  check_metric_target(source["target"], name);
  if (name == "object") check_scaled_object(source["describedObject"], false);
  if (source.has("metric")) {
    source["metric"]["name"].require(formats::path_segment);
    return;
  }
  const bool is_named = source["name"].require("must specify a resource name");
  if (name != "containerResource") return;
  if (is_named) check_container_resource_name(source["name"], source["name"].str());
  source["container"].require(formats::dns_label);
}

void check_metric(const Part& metric) {
  metric["type"].one_of({"ContainerResource", "External", "Object", "Pods", "Resource"});
  bool is_first = true;
  for (const auto& [type, name] : kMetricSources) {
    const bool is_meant = metric["type"].str() == type;
    if (!metric.has(name)) {
      if (is_meant) metric[name].required("must populate information for the given metric source");
      continue;
    }
    if (std::exchange(is_first, false)) check_metric_source(metric, name);
    // Its members are its type and its sources.
    if (!is_meant && metric.size() > 2) metric[name].forbidden("must populate the given metric source only");
  }
}

void check_scaling_rules(const Part& rules) {
  if (!rules.present()) return;
  rules["stabilizationWindowSeconds"].between(0, 3600);
  rules["selectPolicy"].one_of({"Disabled", "Max", "Min"});
  rules["policies"].require("must specify at least one Policy");
  for (const Part policy : rules["policies"].items()) {
    policy["type"].one_of({"Percent", "Pods"});
    policy["value"].positive();
    policy["periodSeconds"].between(1, 1800);
  }
  check_amount(rules["tolerance"], "");
}

void check_autoscaler(const Part& autoscaler, const Json& /*old*/) {
  const Part spec = autoscaler["spec"];
  const Part least = spec["minReplicas"];
  const Part most = spec["maxReplicas"];
  if (least.integer() < 1) least.invalid("must be greater than or equal to 1");
  if (most.integer() < 1) most.invalid("must be greater than 0");
  if (most.integer() < least.integer()) most.invalid("must be greater than or equal to `minReplicas`");
  check_scaled_object(spec["scaleTargetRef"], spec["scaleTargetRef"]["kind"].str() != "ReplicationController");
  const Part metrics = spec["metrics"];
  for (const Part metric : metrics.items()) check_metric(metric);
  if (least.integer() == 0 && metrics.json().item_with("type", "Object").is_null() &&
      metrics.json().item_with("type", "External").is_null()) {
    metrics.forbidden("must specify at least one Object or External metric to support scaling to zero replicas");
  }
  check_scaling_rules(spec["behavior"]["scaleUp"]);
  check_scaling_rules(spec["behavior"]["scaleDown"]);
}

void check_autoscaler_status(const Part& status) {
  status["currentReplicas"].non_negative();
  status["desiredReplicas"].non_negative();
}

}  // namespace

const KindRules& autoscaler_rules() {
  static const PlainRules rules({}, {default_autoscaler, check_autoscaler, check_autoscaler_status});
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
