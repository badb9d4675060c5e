#pragma once

#include <string>
#include <vector>

#include "reports/console.hpp"
#include "sim/explain/evidence.hpp"
#include "sim/explain/explanation.hpp"

namespace fauxlet::sim::explain {

std::string to_text(const Explanation& explanation, reports::Colour colour);
std::string to_text(const Overview& overview, reports::Colour colour);
/// What to do about kinds that a dump does not hold; empty if there are none.
std::string missing_kinds_text(const std::vector<const kube::Resource*>& kinds);

Json to_json(const Explanation& explanation);
Json to_json(const Overview& overview);

}  // namespace fauxlet::sim::explain
