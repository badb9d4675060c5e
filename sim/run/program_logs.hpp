#pragma once

#include <string>
#include <vector>

namespace fauxlet::sim {

class Cluster;

/// For the report of a failure: what a few outside programs have last printed, those that have failed first.
std::vector<std::string> describe_outside_programs(Cluster& cluster);

}  // namespace fauxlet::sim
