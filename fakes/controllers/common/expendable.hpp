#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

/// How many pods of one application each node has.
using Crowding = std::map<std::string, int, std::less<>>;

/// The least missed pod has the lowest: unbound, then pending, unready, cheap by its annotation, on a crowded node,
/// lately ready, often restarted, and young.
using Worth = std::array<std::int64_t, 8>;

/// This leaves the crowding out of account.
Worth worth_of(const kube::Pod& pod);
Worth among_neighbours(Worth worth, int neighbours);

/// Sorts pods by their worth.
std::vector<kube::Pod> most_expendable_first(std::vector<kube::Pod> pods);

}  // namespace fauxlet::fakes::controllers
