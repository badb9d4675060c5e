#include "src/drivers/cpu/inventory.hpp"

#include "tests/src/drivers/cpu/machine.hpp"
#include "tests/support/mock_seams.hpp"

namespace fauxlet::drivers::cpu {
namespace {

using plugin::from_yaml;

class CpuTopology : public testing::Test {
 protected:
  CpuTopology() { fakes::host::write_sysfs(disk_, {.topology = kTwoSockets}); }

  void put(const std::string& path, const std::string& text) { ASSERT_TRUE(disk_.put("/sys/devices/" + path, text)); }
  void remove(const std::string& path) { ASSERT_TRUE(disk_.remove("/sys/devices/system/cpu/" + path)); }
  Result<Topology> read(const std::string& overlay = "") { return read_topology(*Sysfs::open(disk_, overlay)); }

  fakes::host::Disk disk_;
};

TEST_F(CpuTopology, CoresOfDifferentSocketsStayApart) {
  const Topology topology = *read();
  EXPECT_EQ(topology.cores.size(), 8U);
  EXPECT_EQ(topology.cores.at({1, kUnknown, 0}).str(), "4,12");
  EXPECT_EQ(topology.numa_nodes.at(1).str(), "4-7,12-15");
  EXPECT_TRUE(topology.smt);
}

TEST_F(CpuTopology, ACpuThatIsNotFullyDescribedIsSkipped) {
  remove("cpu0/topology/core_id");
  put("system/cpu/cpu1/topology/physical_package_id", "-1");
  remove("cpu2/node0");
  remove("cpu3/cache");
  remove("cpu4/cache/index3/shared_cpu_list");
  remove("cpu5/cache/index3");
  remove("cpu6/cache/index3/id");
  const Topology topology = *read();
  EXPECT_EQ(topology.skipped.str(), "0-4");
  EXPECT_EQ(topology.cpus.at(5).l3_cache, kUnknown);
  EXPECT_EQ(topology.cpus.at(6).l3_cache, 4);
  remove("online");
  EXPECT_FALSE(read());
}

TEST_F(CpuTopology, SmtIsInferredOnlyWhenTheKernelDoesNotSay) {
  put("system/cpu/smt/control", "forceoff");
  EXPECT_FALSE(read()->smt);
  put("system/cpu/smt/control", "4");
  EXPECT_TRUE(read()->smt);
  put("system/cpu/online", "0-7");
  EXPECT_FALSE(read()->smt);
}

TEST_F(CpuTopology, AnOverlayReplacesAndAddsFiles) {
  remove("cpu0/node0");
  ASSERT_TRUE(
      disk_.put("/overlay.yaml", "{/sys/devices/cpu_atom/cpus: 4-7, /sys/devices/system/cpu/cpu0/node5/x: ''}"));
  const Topology topology = *read("/overlay.yaml");
  EXPECT_EQ(topology.cpus.at(0).numa_node, 5);
  EXPECT_EQ(topology.cpus.at(0).core_type, "p-core");
  EXPECT_EQ(topology.cpus.at(4).core_type, "e-core");
  ASSERT_TRUE(disk_.put("/overlay.yaml", "/etc/hosts: x"));
  EXPECT_FALSE(Sysfs::open(disk_, "/overlay.yaml"));
}

TEST_F(CpuTopology, AGroupWithoutUnreservedCpusIsLeftOut) {
  const Inventory inventory = take_inventory(*read(), {.reserved = cpus("0-4,8-11,99")});
  EXPECT_EQ(inventory.reserved.size(), 9U);
  EXPECT_EQ(inventory.devices, from_yaml(R"([{name: cpudevnuma001, allowMultipleAllocations: true,
      capacity: {dra.cpu/cpu: {value: "7"}},
      attributes: {dra.cpu/socketID: {int: 1}, dra.cpu/numCPUs: {int: 7}, dra.cpu/smtEnabled: {bool: true},
        resource.kubernetes.io/numaNode: {int: 1}, dra.cpu/numaNodeID: {int: 1}, dra.net/numaNode: {int: 1}}}])"));
}

TEST_F(CpuTopology, SingleCpusAreNumberedWithTheirSiblings) {
  const Inventory inventory = take_inventory(*read(), {.unit = Unit::Cpu, .reserved = cpus("0,9")});
  std::vector<std::string> order;
  for (const auto& [name, cpu] : inventory.cpus_of) order.push_back(cpu.str());
  EXPECT_THAT(order, testing::ElementsAre("1", "2", "10", "3", "11", "4", "12", "5", "13", "6", "14", "7", "15", "8"));
}

TEST_F(CpuTopology, OptionsAddPcieRootsAndTheNodeAllocatableMapping) {
  put("pci0000:80/pci_bus/0000:80/cpulistaffinity", "4-7,12-15");
  Config config{.unit = Unit::Socket, .expose_pcie_roots = true, .publish_node_allocatable = true};
  const Json devices = take_inventory(*read(), config).devices;
  EXPECT_FALSE(devices.item(0)["attributes"].has("resource.kubernetes.io/pcieRoot"));
  EXPECT_EQ(devices.item(1)["attributes"]["resource.kubernetes.io/pcieRoot"], from_yaml("strings: ['pci0000:80']"));
  EXPECT_EQ(devices.item(0)["nodeAllocatableResources"],
            from_yaml("cpu: {mapping: {capacityKey: dra.cpu/cpu, capacityMultiplier: '1'}}"));
  config.unit = Unit::Cpu;
  EXPECT_EQ(take_inventory(*read(), config).devices.item(0)["nodeAllocatableResources"],
            from_yaml("cpu: {mapping: {deviceMultiplier: '1'}}"));
}

}  // namespace
}  // namespace fauxlet::drivers::cpu
