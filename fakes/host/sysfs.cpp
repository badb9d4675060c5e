#include "fakes/host/sysfs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "fauxlet/core/cpu_set.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::host {

namespace {

class SysfsWriter {
 public:
  SysfsWriter(Disk& disk, const Topology& topology)
      : disk_(disk),
        topology_(topology),
        all_cores_(topology.sockets * topology.cores),
        numa_nodes_(topology.numa_nodes > 0 ? topology.numa_nodes : topology.sockets),
        numa_cores_(all_cores_ / numa_nodes_) {}

  void write() {
    for (const char* name : {"online", "present", "possible"}) {
      put(fmt::format("cpu/{}", name), CpuSet::range(0, topology_.cpus() - 1).str());
    }
    put("cpu/smt/control", topology_.threads > 1 ? "on" : "notsupported");
    put("node/online", CpuSet::range(0, numa_nodes_ - 1).str());
    for (int node = 0; node < numa_nodes_; ++node) {
      put(fmt::format("node/node{}/cpulist", node), cpus_beside(node * numa_cores_, numa_cores_));
    }
    for (int cpu = 0; cpu < topology_.cpus(); ++cpu) write_cpu(cpu);
  }

  void complete(std::int64_t memory_bytes) {
    for (const char* directory : {"bus/pci/devices", "class/net", "fs/cgroup", "kernel/mm", "module"}) {
      std::ignore = disk_.make_directories(std::string("/sys/") + directory);
    }
    add("cpu/kernel_max", "8191");
    add("cpu/offline", "");
    add("cpu/isolated", "");
    add("cpu/smt/active", topology_.threads > 1 ? "1" : "0");
    for (const char* name : {"possible", "has_cpu", "has_memory"}) {
      add(fmt::format("node/{}", name), CpuSet::range(0, numa_nodes_ - 1).str());
    }
    for (int node = 0; node < numa_nodes_; ++node) complete_node(node, memory_bytes / numa_nodes_ / 1024);
    for (int cpu = 0; cpu < topology_.cpus(); ++cpu) complete_cpu(cpu);
  }

 private:
  void add(const std::string& path, const std::string& value) {
    if (disk_.type("/sys/devices/system/" + path) == FileType::Missing) put(path, value);
  }

  void link(const std::string& path, const std::string& target) {
    std::ignore = disk_.make_link("/sys/devices/system/" + path, target);
  }

  void complete_node(int node, std::int64_t kibibytes) {
    std::vector<std::string> distances(static_cast<std::size_t>(numa_nodes_), "20");
    distances[static_cast<std::size_t>(node)] = "10";
    add(fmt::format("node/node{}/cpumap", node), mask_of(cpus_beside(node * numa_cores_, numa_cores_)));
    add(fmt::format("node/node{}/distance", node), join(distances, " "));
    add(fmt::format("node/node{}/meminfo", node),
        fmt::format("Node {0} MemTotal: {1:>14} kB\nNode {0} MemFree: {1:>15} kB", node, kibibytes));
  }

  void complete_cpu(int cpu) {
    const int core = cpu % all_cores_;
    const std::string home = fmt::format("cpu/cpu{}/", cpu);
    link(fmt::format("node/node{}/cpu{}", core / numa_cores_, cpu), "../../" + home.substr(0, home.size() - 1));
    add(home + "topology/die_id", "0");
    add(home + "topology/core_cpus_list", cpus_beside(core, 1));
    add(home + "topology/core_siblings_list", cpus_beside(core, topology_.cores));
    add(home + "topology/package_cpus_list", cpus_beside(core, topology_.cores));
    for (const char* name : {"topology/thread_siblings", "topology/core_cpus", "cache/index2/shared_cpu_map"})
      add(home + name, mask_of(cpus_beside(core, 1)));
    for (const char* name : {"topology/core_siblings", "topology/package_cpus"})
      add(home + name, mask_of(cpus_beside(core, topology_.cores)));
    add(home + "cache/index3/shared_cpu_map", mask_of(cpus_beside(core, std::min(numa_cores_, topology_.cores))));
    add(home + "cache/index2/type", "Unified");
    add(home + "cache/index2/size", "1024K");
    add(home + "cache/index3/type", "Unified");
    add(home + "cache/index3/size", "32768K");
  }

  void put(const std::string& path, const std::string& value) {
    std::ignore = disk_.put("/sys/devices/system/" + path, value + "\n");
  }

  /// The CPUs of the group of `size` cores that a core belongs to.
  std::string cpus_beside(int core, int size) const {
    CpuSet cpus;
    for (int thread = 0; thread < topology_.threads; ++thread) {
      const int first = (thread * all_cores_) + (core / size * size);
      cpus = cpus | CpuSet::range(first, first + size - 1);
    }
    return cpus.str();
  }

  /// A list such as "0-3" as the kernel writes a mask: words of 32 bits in hexadecimal, the highest first.
  std::string mask_of(const std::string& list) const {
    std::vector<std::uint32_t> words(static_cast<std::size_t>((topology_.cpus() + 31) / 32));
    for (const int cpu : CpuSet::parse(list).value_or({}))
      words[words.size() - 1 - static_cast<std::size_t>(cpu / 32)] |= 1U << static_cast<unsigned>(cpu % 32);
    return fmt::format("{:08x}", fmt::join(words, ","));
  }

  void write_cpu(int cpu) {
    const int core = cpu % all_cores_;
    const std::string home = fmt::format("cpu/cpu{}/", cpu);
    put(home + "topology/physical_package_id", std::to_string(core / topology_.cores));
    put(home + "topology/core_id", std::to_string(core % topology_.cores));
    put(home + "topology/thread_siblings_list", cpus_beside(core, 1));
    link(fmt::format("{}node{}", home, core / numa_cores_), fmt::format("../../node/node{}", core / numa_cores_));
    write_cache(home + "cache/index2/", 2, core, 1);
    write_cache(home + "cache/index3/", 3, core, std::min(numa_cores_, topology_.cores));
  }

  void write_cache(const std::string& home, int level, int core, int sharing_cores) {
    put(home + "level", std::to_string(level));
    put(home + "id", std::to_string(core / sharing_cores));
    put(home + "shared_cpu_list", cpus_beside(core, sharing_cores));
  }

  Disk& disk_;
  Topology topology_;
  int all_cores_;
  int numa_nodes_;
  int numa_cores_;
};

Topology topology_of(const NodeSpec& spec) { return spec.topology.value_or(Topology{.cores = spec.cpus}); }

}  // namespace

void write_sysfs(Disk& disk, const NodeSpec& spec) {
  if (topology_of(spec).validate()) SysfsWriter(disk, topology_of(spec)).write();
}

void complete_sysfs(Disk& disk, const NodeSpec& spec) {
  if (topology_of(spec).validate())
    SysfsWriter(disk, topology_of(spec)).complete(kube::Quantity::of(spec.memory).value());
}

}  // namespace fauxlet::fakes::host
