#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "fakes/apiserver/http/tables/cells.hpp"
#include "fakes/apiserver/kinds/autoscaling/metrics.hpp"
#include "fakes/apiserver/kinds/versions.hpp"
#include "fauxlet/core/text.hpp"

// The kinds that limit, scale or extend a cluster.
namespace fauxlet::fakes::apiserver::http::tables {

namespace {

std::string metric_progress(const Json& metric, const Json& measured) {
  for (const auto& [type, source] : kMetricSources) {
    if (metric["type"] != type) continue;
    const Json& target = metric[source]["target"];
    const bool is_resource = type.ends_with("Resource");
    const std::string_view amount = target.has("averageValue") ? "averageValue"
                                    : is_resource              ? "averageUtilization"
                                                               : "value";
    const auto shown = [&](const Json& values, std::string_view fallback) {
      return values.has(amount) ? scalar_text(values[amount]) + (values[amount].is_int() ? "%" : "")
                                : std::string(fallback);
    };
    return fmt::format("{}{}/{}{}", is_resource ? metric[source]["name"].str() + ": " : "",
                       shown(measured[source]["current"], "<unknown>"), shown(target, "<auto>"),
                       amount == "averageValue" && !is_resource && type != "Pods" ? " (avg)" : "");
  }
  return "<unknown type>";
}

Json autoscaler_targets(const Row& row) {
  constexpr std::size_t kMostShown = 2;
  const Json autoscaler = converted_to("autoscaling/v2", row.object);
  const Json& metrics = autoscaler["spec"]["metrics"];
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(metrics.size(), kMostShown); ++i)
    shown.push_back(metric_progress(metrics.item(i), autoscaler["status"]["currentMetrics"].item(i)));
  return or_else(join(shown, ", ")) +
         (metrics.size() > kMostShown ? fmt::format(" + {} more...", metrics.size() - kMostShown) : "");
}

Json scaled_object(const Row& row) {
  return row.spec()["scaleTargetRef"]["kind"].str() + "/" + row.spec()["scaleTargetRef"]["name"].str();
}

Cell quota_use(bool of_limits) {
  return [of_limits](const Row& row) {
    std::vector<std::string> entries;
    for (const auto& [name, hard] : row.status()["hard"].members()) {
      if (name.starts_with("limits.") != of_limits) continue;
      entries.push_back(fmt::format("{}: {}/{}", name, or_else(row.status()["used"][name].str(), "0"), hard.str()));
    }
    return join(entries, ", ");
  };
}

Json requested_duration(const Row& row) {
  const Json& seconds = row.spec()["expirationSeconds"];
  return seconds.is_null() ? kNone : human_duration(from_seconds(seconds.integer()));
}

Json signing_state(const Row& row) {
  const auto has = [&](const char* type) { return !row.status()["conditions"].item_with("type", type).is_null(); };
  return fmt::format("{}{}{}",
                     has("Denied")     ? "Denied"
                     : has("Approved") ? "Approved"
                                       : "Pending",
                     has("Failed") ? ",Failed" : "", row.status().has("certificate") ? ",Issued" : "");
}

Json api_backend(const Row& row) {
  const Json& service = row.spec()["service"];
  return service.is_null() ? "Local" : service["namespace"].str() + "/" + service["name"].str();
}

Json api_availability(const Row& row) {
  const Json& available = row.status()["conditions"].item_with("type", "Available");
  if (available["status"] == "True" || available["reason"].empty())
    return or_else(available["status"].str(), "Unknown");
  return fmt::format("{} ({})", available["status"].str(), available["reason"].str());
}

Json class_parameters(const Row& row) {
  const Json& reference = row.spec()["parameters"];
  if (reference.is_null()) return kNone;
  return fmt::format("{}{}{}/{}", reference["kind"].str(), reference.has("apiGroup") ? "." : "",
                     reference["apiGroup"].str(), reference["name"].str());
}

Json address_holder(const Row& row) {
  const Json& parent = row.spec()["parentRef"];
  return fmt::format("{}{}{}/{}{}{}", to_lower(parent["resource"].str()), parent.has("group") ? "." : "",
                     parent["group"].str(), parent["namespace"].str(), parent.has("namespace") ? "/" : "",
                     parent["name"].str());
}

Columns flow_control_columns(std::string_view kind) {
  if (kind == "FlowSchema") {
    return between_name_and_age({text_column("PriorityLevel", ".spec.priorityLevelConfiguration.name"),
                                 number_column("MatchingPrecedence", ".spec.matchingPrecedence"),
                                 text_column("DistinguisherMethod", ".spec.distinguisherMethod.type", kNone)},
                                {text_column("MissingPL", ".status.conditions[?(@.type=='Dangling')].status", "?")});
  }
  if (kind != "PriorityLevelConfiguration") return {};
  const std::string queuing = ".spec.limited.limitResponse.queuing.";
  return between_name_and_age({text_column("Type", ".spec.type"),
                               text_column("NominalConcurrencyShares", ".spec.limited.nominalConcurrencyShares", kNone),
                               text_column("Queues", queuing + "queues", kNone),
                               text_column("HandSize", queuing + "handSize", kNone),
                               text_column("QueueLengthLimit", queuing + "queueLengthLimit", kNone)});
}

}  // namespace

Columns extension_columns(std::string_view kind) {
  if (kind == "HorizontalPodAutoscaler") {
    return between_name_and_age({{"Reference", scaled_object},
                                 {"Targets", autoscaler_targets},
                                 text_column("MinPods", ".spec.minReplicas", "<unset>"),
                                 number_column("MaxPods", ".spec.maxReplicas"),
                                 number_column("Replicas", ".status.currentReplicas")});
  }
  if (kind == "CertificateSigningRequest") {
    return between_name_and_age({}, {text_column("SignerName", ".spec.signerName", kNone),
                                     text_column("Requestor", ".spec.username"),
                                     {"RequestedDuration", requested_duration},
                                     {"Condition", signing_state}});
  }
  if (kind == "ResourceQuota") return between_name_and_age({{"Request", quota_use(false)}, {"Limit", quota_use(true)}});
  if (kind == "APIService") return between_name_and_age({{"Service", api_backend}, {"Available", api_availability}});
  if (kind == "IngressClass")
    return between_name_and_age({text_column("Controller", ".spec.controller"), {"Parameters", class_parameters}});
  if (kind == "ServiceCIDR") return between_name_and_age({list_column("CIDRs", ".spec.cidrs[*]")});
  if (kind == "IPAddress") return {name_column(), {"ParentRef", address_holder}};
  if (kind == "ClusterTrustBundle") return {name_column(), text_column("SignerName", ".spec.signerName", kNone)};
  if (kind != "ComponentStatus") return flow_control_columns(kind);
  const auto health = [](const Row& row) {
    return row.object["conditions"].item(0)["status"] == "True" ? "Healthy" : "Unhealthy";
  };
  return {name_column(),
          {"Status", health},
          text_column("Message", ".conditions[0].message"),
          text_column("Error", ".conditions[0].error")};
}

}  // namespace fauxlet::fakes::apiserver::http::tables
