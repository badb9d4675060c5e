#pragma once

#include <cstdint>
#include <string>
#include <vector>

// The cluster's IPv4 addresses. Nodes are numbered from 1.
namespace fauxlet::fakes::host {

/// How many addresses a node has for its pods.
inline constexpr std::uint32_t kPodAddresses = 1021;

/// They count up from 192.0.2.1.
std::string node_address(int node);
/// Each node has a /22 of 10.128.0.0, without its first two addresses and its last.
std::string pod_address(int node, std::uint32_t index);
/// The node that would have the address for itself or a pod; 0 if none would.
int node_number_of(const std::string& address);
/// The ranges that a cluster of so many nodes has for them, for its pods and for its Services: "10.96.0.0/16".
std::vector<std::string> cluster_ranges(int nodes);
bool is_cluster_address(const std::string& address, int nodes);

}  // namespace fauxlet::fakes::host
