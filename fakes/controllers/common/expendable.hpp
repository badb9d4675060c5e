#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

/// How many pods of one application each node has.
using Crowding = std::map<std::string, int, std::less<>>;

/// The `count` pods that are least missed: unbound, then pending, unready, cheap by their annotation, on a crowded
/// node, lately ready, often restarted, and young.
std::vector<kube::Pod> most_expendable(const std::vector<kube::Pod>& pods, std::size_t count, const Crowding& crowding);

}  // namespace fauxlet::fakes::controllers
