#include "fakes/host/node_spec.hpp"

#include <fmt/format.h>

#include <cstdint>

namespace fauxlet::fakes::host {

Result<> Topology::validate() const {
  constexpr int kMostCpus = 8192;
  if (sockets < 1 || cores < 1 || threads < 1 || numa_nodes < 0) {
    return Error{"sockets, numaNodes, cores and threads must be positive"};
  }
  const std::int64_t all_cores = std::int64_t{sockets} * cores;
  if (all_cores > kMostCpus || all_cores * threads > kMostCpus) {
    return Error{fmt::format("a node has at most {} CPUs", kMostCpus)};
  }
  if (numa_nodes == 0) return {};
  if (all_cores % numa_nodes != 0 || (numa_nodes % sockets != 0 && sockets % numa_nodes != 0)) {
    return Error{
        fmt::format("{} sockets of {} cores do not divide evenly into {} NUMA nodes", sockets, cores, numa_nodes)};
  }
  return {};
}

}  // namespace fauxlet::fakes::host
