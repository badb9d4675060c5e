#include "src/drivers/cpu/topology.hpp"

#include <fmt/format.h>

#include <optional>
#include <set>

#include "fauxlet/core/text.hpp"

namespace fauxlet::drivers::cpu {

namespace {

/// What some kernels report for "no cluster".
constexpr int kNoCluster = 65535;

std::set<std::string> entries_or_none(const Sysfs& sysfs, const std::string& directory) {
  return sysfs.entries(directory).value_or(std::set<std::string>());
}

std::optional<int> read_numa_node(const Sysfs& sysfs, const std::string& home) {
  for (const std::string& entry : entries_or_none(sysfs, home)) {
    const auto node = entry.starts_with("node") ? parse_integer(entry.substr(4)) : std::nullopt;
    if (node && *node >= 0 && *node <= CpuSet::kHighestCpu) return static_cast<int>(*node);
  }
  return std::nullopt;
}

/// kUnknown for a CPU without one; none if its caches cannot be read.
std::optional<int> read_l3_cache(const Sysfs& sysfs, const std::string& home) {
  const auto caches = sysfs.entries(home + "/cache");
  if (!caches) return std::nullopt;
  for (const std::string& entry : *caches) {
    const std::string cache = fmt::format("{}/cache/{}", home, entry);
    if (!entry.starts_with("index") || sysfs.number(cache + "/level") != 3) continue;
    const auto sharing = sysfs.cpus(cache + "/shared_cpu_list");
    if (!sharing || sharing->empty()) return std::nullopt;
    // ARM kernels give caches no ID.
    return sysfs.number(cache + "/id").value_or(*sharing->begin());
  }
  return kUnknown;
}

std::optional<Cpu> read_cpu(const Sysfs& sysfs, int id) {
  const std::string home = fmt::format("system/cpu/cpu{}", id);
  const auto socket = sysfs.number(home + "/topology/physical_package_id");
  const auto core = sysfs.number(home + "/topology/core_id");
  const auto numa_node = read_numa_node(sysfs, home);
  const auto l3_cache = read_l3_cache(sysfs, home);
  if (!socket || !core || !numa_node || !l3_cache) return std::nullopt;
  const int cluster = sysfs.number(home + "/topology/cluster_id").value_or(kNoCluster);
  return Cpu{id, {*socket, cluster == kNoCluster ? kUnknown : cluster, *core}, *numa_node, *l3_cache};
}

bool read_smt(const Sysfs& sysfs, const Topology& topology) {
  const std::string control = sysfs.text("system/cpu/smt/control").value_or("");
  if (control == "on") return true;
  if (control == "off" || control == "forceoff" || control == "notsupported" || control == "notimplemented")
    return false;
  return topology.cpus.size() > topology.cores.size();
}

std::map<std::string, CpuSet> read_pcie_roots(const Sysfs& sysfs) {
  std::map<std::string, CpuSet> roots;
  for (const std::string& root : entries_or_none(sysfs, "")) {
    if (!root.starts_with("pci")) continue;
    const auto close = sysfs.cpus(fmt::format("{}/pci_bus/{}/cpulistaffinity", root, root.substr(3)));
    if (close) roots[root] = *close;
  }
  return roots;
}

}  // namespace

void Topology::add(const Cpu& cpu) {
  cpus[cpu.id] = cpu;
  all.add(cpu.id);
  sockets[cpu.core.socket].add(cpu.id);
  numa_nodes[cpu.numa_node].add(cpu.id);
  if (cpu.l3_cache != kUnknown) l3_caches[cpu.l3_cache].add(cpu.id);
  cores[cpu.core].add(cpu.id);
}

Result<Topology> read_topology(const Sysfs& sysfs) {
  const auto online = sysfs.cpus("system/cpu/online");
  if (!online) return Error{"cannot tell which CPUs are online: " + online.error().message};
  const auto efficient = sysfs.cpus("cpu_atom/cpus");

  Topology topology;
  for (const int id : *online) {
    auto cpu = read_cpu(sysfs, id);
    if (!cpu) continue;
    if (efficient) cpu->core_type = efficient->contains(id) ? "e-core" : "p-core";
    topology.add(*cpu);
  }
  topology.skipped = *online - topology.all;
  topology.smt = read_smt(sysfs, topology);
  topology.pcie_roots = read_pcie_roots(sysfs);
  return topology;
}

}  // namespace fauxlet::drivers::cpu
