#pragma once

#include <cstdint>
#include <string>

#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::controllers {

/// Names a workload's present pod template: up to ten characters that spell no word.
std::string template_hash(const kube::Object& workload);

enum class Round : bool { Down, Up };

/// A number, or a percentage of `total`, as `maxSurge` and `maxUnavailable` are.
std::int64_t scaled_amount(const Json& amount, std::int64_t total, Round round);

/// By creation time, then by name.
bool created_before(const kube::Object& left, const kube::Object& right);

}  // namespace fauxlet::fakes::controllers
