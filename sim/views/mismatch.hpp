#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/run_record.hpp"
#include "sim/views/expectation.hpp"

namespace fauxlet::sim {

/// Says why an expectation is not met now. `lead` opens the message.
reports::Failure describe_mismatch(Cluster& cluster, const Expectation& expectation, View& view, std::string_view lead);

/// The last few Events about these objects; if there are none, the cluster's last warnings.
std::vector<std::string> last_events(const Cluster& cluster, const std::vector<kube::Object>& objects);

}  // namespace fauxlet::sim
