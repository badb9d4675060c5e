#include "fakes/host/sysfs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <tuple>

#include "fauxlet/core/cpu_set.hpp"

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

 private:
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

  void write_cpu(int cpu) {
    const int core = cpu % all_cores_;
    const std::string home = fmt::format("cpu/cpu{}/", cpu);
    put(home + "topology/physical_package_id", std::to_string(core / topology_.cores));
    put(home + "topology/core_id", std::to_string(core % topology_.cores));
    put(home + "topology/thread_siblings_list", cpus_beside(core, 1));
    put(fmt::format("{}node{}/cpulist", home, core / numa_cores_), cpus_beside(core, numa_cores_));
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

}  // namespace

void write_sysfs(Disk& disk, const Topology& topology) { SysfsWriter(disk, topology).write(); }

}  // namespace fauxlet::fakes::host
