#include "src/drivers/cpu/inventory.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <utility>

namespace fauxlet::drivers::cpu {

namespace {

Json int_attribute(std::int64_t value) { return Json::map({{"int", value}}); }

void set_numa_attributes(Json& attributes, int node) {
  for (const char* name : {"resource.kubernetes.io/numaNode", "dra.cpu/numaNodeID", "dra.net/numaNode"}) {
    attributes.set(name, int_attribute(node));
  }
}

class Stocktaker {
 public:
  Stocktaker(Inventory& inventory, const Config& config)
      : inventory_(inventory), topology_(inventory.topology), config_(config) {}

  /// Upward, with each CPU's sibling straight after it.
  void add_single_cpus() {
    CpuSet placed = config_.reserved;
    for (const auto& [id, cpu] : topology_.cpus) {
      if (placed.contains(id)) continue;
      const CpuSet& core = topology_.cores.at(cpu.core);
      for (const int next : (core.size() == 2 ? core : CpuSet::range(id, id)) - placed) {
        add_single_cpu(topology_.cpus.at(next));
        placed.add(next);
      }
    }
  }

  void add_numa_nodes() {
    for (const auto& [node, cpus] : topology_.numa_nodes) {
      Json attributes = Json::map({{"dra.cpu/socketID", int_attribute(topology_.cpus.at(*cpus.begin()).core.socket)}});
      set_numa_attributes(attributes, node);
      add_group(fmt::format("cpudevnuma{:03}", node), cpus, std::move(attributes));
    }
  }

  void add_sockets() {
    for (const auto& [socket, cpus] : topology_.sockets) {
      add_group(fmt::format("cpudevsocket{:03}", socket), cpus,
                Json::map({{"dra.cpu/socketID", int_attribute(socket)}}));
    }
  }

  void add_machine() { add_group("cpudevmachine", topology_.all, Json::map()); }

 private:
  void add_single_cpu(const Cpu& cpu) {
    Json attributes = Json::map({{"dra.cpu/cpuID", int_attribute(cpu.id)},
                                 {"dra.cpu/coreID", int_attribute(cpu.core.core)},
                                 {"dra.cpu/socketID", int_attribute(cpu.core.socket)},
                                 {"dra.cpu/cacheL3ID", int_attribute(cpu.l3_cache)},
                                 {"dra.cpu/coreType", Json::map({{"string", cpu.core_type}})}});
    set_numa_attributes(attributes, cpu.numa_node);
    const Json device =
        Json::map({{"name", fmt::format("cpudev{:03}", inventory_.devices.size())}, {"attributes", attributes}});
    add(device, CpuSet::range(cpu.id, cpu.id), Json::map({{"deviceMultiplier", "1"}}));
  }

  void add_group(const std::string& name, const CpuSet& members, Json attributes) {
    const CpuSet cpus = members - config_.reserved;
    if (cpus.empty()) return;
    attributes.set("dra.cpu/numCPUs", int_attribute(static_cast<std::int64_t>(cpus.size())));
    Json device = Json::map({{"name", name}, {"attributes", attributes}, {"allowMultipleAllocations", true}});
    device.set_at({"capacity", kCpuCapacity, "value"}, std::to_string(cpus.size()));
    add(device, cpus, Json::map({{"capacityKey", kCpuCapacity}, {"capacityMultiplier", "1"}}));
  }

  void add(Json device, const CpuSet& cpus, const Json& allocatable_mapping) {
    device.set_at({"attributes", "dra.cpu/smtEnabled", "bool"}, topology_.smt);
    for (const auto& [root, close] : topology_.pcie_roots) {
      if (!config_.expose_pcie_roots || (close & cpus).empty()) continue;
      device.edit_at({"attributes", "resource.kubernetes.io/pcieRoot", "strings"}).push(root);
    }
    if (config_.publish_node_allocatable)
      device.set_at({"nodeAllocatableResources", "cpu", "mapping"}, allocatable_mapping);
    inventory_.cpus_of[device["name"].str()] = cpus;
    inventory_.devices.push(std::move(device));
  }

  Inventory& inventory_;
  const Topology& topology_;
  const Config& config_;
};

}  // namespace

Inventory take_inventory(Topology topology, const Config& config) {
  Inventory inventory;
  inventory.unit = config.unit;
  inventory.reserved = config.reserved & topology.all;
  inventory.topology = std::move(topology);

  Stocktaker stocktaker(inventory, config);
  switch (config.unit) {
    case Unit::Cpu:
      stocktaker.add_single_cpus();
      break;
    case Unit::NumaNode:
      stocktaker.add_numa_nodes();
      break;
    case Unit::Socket:
      stocktaker.add_sockets();
      break;
    case Unit::Machine:
      stocktaker.add_machine();
      break;
  }
  return inventory;
}

}  // namespace fauxlet::drivers::cpu
