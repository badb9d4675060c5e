#pragma once

#include <functional>
#include <optional>
#include <string>

#include "sim/explain/explanation.hpp"
#include "sim/explain/subject.hpp"

namespace fauxlet::sim::explain {

/// Why the runtime refused a container; none if that is no matter of devices, or has been put right since. Of
/// unresolvable CDI IDs, only those that `concerns` accepts are looked into.
std::optional<LinkStatus> refusal_cause(const Subject& subject, const Json& container, const Complaint& refusal,
                                        const std::function<bool(const std::string&)>& concerns);

/// None if the ID resolves by now.
std::optional<LinkStatus> why_unresolvable(const Subject& subject, const std::string& container, const std::string& id);

LinkStatus runtime_without_cdi(const Subject& subject, Fact proof);

}  // namespace fauxlet::sim::explain
