#include "fakes/apiserver/kinds/autoscaling/metrics.hpp"

#include <string>

#include "fakes/apiserver/schema/decode.hpp"
#include "fakes/platform/features.hpp"
#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

/// Where version 2 and version 1 keep one fact about a metric's source.
struct MetricMember {
  std::string outer;
  /// Empty if `outer` holds the fact itself.
  std::string inner;
  std::string flat;
};

/// `side` is "target" in a spec, and "current" in a status.
std::vector<MetricMember> members_of_source(std::string_view source, const std::string& side) {
  return {{"name", "", "name"},
          {"container", "", "container"},
          {"describedObject", "", "target"},
          {"metric", "name", "metricName"},
          {"metric", "selector", source == "external" ? "metricSelector" : "selector"},
          {side, "value", side + "Value"},
          {side, "averageValue", source == "object" ? "averageValue" : side + "AverageValue"},
          {side, "averageUtilization", side + "AverageUtilization"}};
}

Json flatten_source(const Json& nested, std::string_view source, const std::string& side) {
  Json flat = Json::map();
  for (const auto& [outer, inner, name] : members_of_source(source, side)) {
    if (const Json& value = inner.empty() ? nested[outer] : nested[outer][inner]; !value.is_null())
      flat.set(name, value);
  }
  return flat;
}

Json nest_source(const Json& flat, std::string_view source, const std::string& side) {
  Json nested = Json::map();
  for (const auto& [outer, inner, name] : members_of_source(source, side)) {
    if (flat.has(name)) (inner.empty() ? nested.edit(outer) : nested.edit_at({outer, inner})) = flat[name];
  }
  if (side != "target") return nested;
  const Json target = nested[side];
  return nested.set_at({side, "type"}, target.has("averageUtilization") ? "Utilization"
                                       : target.has("averageValue")     ? "AverageValue"
                                                                        : "Value");
}

Json reshaped_metrics(const Json& metrics, const std::string& side, decltype(nest_source)& reshape) {
  Json reshaped = Json::list();
  for (Json metric : metrics.items()) {
    for (const auto& [type, source] : kMetricSources) {
      if (metric.has(source)) metric.set(source, reshape(metric[source], source, side));
    }
    reshaped.push(std::move(metric));
  }
  return reshaped;
}

const Json& cpu_percentage(const Json& metric, std::string_view side) {
  static const Json kNone;
  return metric["resource"]["name"] == "cpu" ? metric["resource"][side]["averageUtilization"] : kNone;
}

std::string annotation_for(std::string_view part) { return "autoscaling.alpha.kubernetes.io/" + std::string(part); }

/// Kubernetes writes the behaviour with Go's names, which begin with a capital.
Json with_api_names(const Json& value) {
  Json renamed = value.is_list() ? Json::list() : value.is_map() ? Json::map() : value;
  for (const Json& item : value.items()) renamed.push(with_api_names(item));
  for (const auto& [key, member] : value.members()) {
    if (!key.empty()) renamed.set(to_lower(key.substr(0, 1)) + key.substr(1), with_api_names(member));
  }
  return renamed;
}

}  // namespace

Json cpu_metric(Json percentage) {
  const Json target = Json::map({{"type", "Utilization"}, {"averageUtilization", std::move(percentage)}});
  return Json::map({{"type", "Resource"}, {"resource", Json::map({{"name", "cpu"}, {"target", target}})}});
}

Json autoscaler_as_v1(Json autoscaler) {
  const Json spec = autoscaler["spec"];
  const Json status = autoscaler["status"];
  Json others;
  for (const Json& metric : spec["metrics"].items()) {
    const Json& percentage = cpu_percentage(metric, "target");
    if (percentage.is_null()) {
      others.push(metric);
    } else if (!autoscaler["spec"].has("targetCPUUtilizationPercentage")) {
      autoscaler.set_at({"spec", "targetCPUUtilizationPercentage"}, percentage);
    }
  }
  for (const Json& metric : status["currentMetrics"].items()) {
    if (const Json& percentage = cpu_percentage(metric, "current"); !percentage.is_null())
      autoscaler.set_at({"status", "currentCPUUtilizationPercentage"}, percentage);
  }
  const auto keep = [&](std::string_view part, const Json& value) {
    if (!value.empty()) autoscaler.set_at({"metadata", "annotations", annotation_for(part)}, value.dump());
  };
  keep("metrics", reshaped_metrics(others, "target", flatten_source));
  keep("current-metrics", reshaped_metrics(status["currentMetrics"], "current", flatten_source));
  keep("behavior", spec["behavior"]);
  keep("conditions", status["conditions"]);
  for (const char* member : {"metrics", "behavior"}) autoscaler.erase_at({"spec", member});
  for (const char* member : {"currentMetrics", "conditions"}) autoscaler.erase_at({"status", member});
  return autoscaler.set_at({"status", "currentReplicas"}, status["currentReplicas"].integer());
}

Json autoscaler_as_v2(Json autoscaler) {
  const Schema& schema = *builtin_schema("autoscaling/v2", "HorizontalPodAutoscaler");
  const auto take = [&](std::string_view part) {
    const Result<Json> value = parse_json(autoscaler["metadata"]["annotations"][annotation_for(part)].str());
    autoscaler.erase_at({"metadata", "annotations", annotation_for(part)});
    return value.value_or(Json());
  };
  // Kubernetes ignores an annotation that it cannot read.
  const auto restore = [&](std::string_view half, std::string_view member, const Json& value) {
    const auto decoded = decode(value, *schema.member(half)->member(member), Json(), Features::kNewestMinor);
    if (decoded && !value.empty()) autoscaler.set_at({half, member}, decoded->value);
  };
  restore("spec", "metrics", reshaped_metrics(take("metrics"), "target", nest_source));
  restore("spec", "behavior", with_api_names(take("behavior")));
  restore("status", "currentMetrics", reshaped_metrics(take("current-metrics"), "current", nest_source));
  restore("status", "conditions", take("conditions"));
  if (const Json percentage = autoscaler["spec"]["targetCPUUtilizationPercentage"]; !percentage.is_null())
    autoscaler.edit_at({"spec", "metrics"}).push(cpu_metric(percentage));
  const Json current = autoscaler["status"]["currentCPUUtilizationPercentage"];
  if (!current.is_null() && autoscaler["status"]["currentMetrics"].empty()) {
    const Json source = Json::map({{"name", "cpu"}, {"current", Json::map({{"averageUtilization", current}})}});
    autoscaler.edit_at({"status", "currentMetrics"}).push(Json::map({{"type", "Resource"}, {"resource", source}}));
  }
  autoscaler.erase_at({"spec", "targetCPUUtilizationPercentage"});
  autoscaler.erase_at({"status", "currentCPUUtilizationPercentage"});
  return autoscaler;
}

}  // namespace fauxlet::fakes::apiserver
