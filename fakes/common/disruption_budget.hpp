#pragma once

#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes {

extern const kube::Resource kDisruptionBudgets;

bool budget_covers(const kube::Object& budget, const kube::Object& pod);
/// Makes the condition DisruptionAllowed agree with the rest of a budget's status.
void set_disruption_condition(Json& status, Time now);

}  // namespace fauxlet::fakes
