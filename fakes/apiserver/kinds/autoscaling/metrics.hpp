#pragma once

#include <string_view>
#include <utility>

#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

/// Each type of metric, and the member that describes one of that type.
inline constexpr std::pair<std::string_view, std::string_view> kMetricSources[] = {
    {"Object", "object"},
    {"External", "external"},
    {"Pods", "pods"},
    {"Resource", "resource"},
    {"ContainerResource", "containerResource"}};

/// The metric that aims at this percentage of the requested CPU.
Json cpu_metric(Json percentage);

// A HorizontalPodAutoscaler of version 1 has only a target for CPU, and keeps the rest in annotations.
Json autoscaler_as_v1(Json autoscaler);
Json autoscaler_as_v2(Json autoscaler);

}  // namespace fauxlet::fakes::apiserver
