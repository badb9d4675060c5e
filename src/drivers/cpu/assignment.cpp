#include "src/drivers/cpu/assignment.hpp"

#include <fmt/format.h>

#include <cstddef>

#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/quantity.hpp"
#include "fauxlet/plugin/driver.hpp"
#include "src/drivers/cpu/picker.hpp"

namespace fauxlet::drivers::cpu {

namespace {

Result<std::size_t> consumed_cpus(const kube::AllocatedDevice& device) {
  const Json& amount = device.consumed_capacity()[kCpuCapacity];
  if (amount.is_null()) {
    return Error{fmt::format("no consumed capacity {}; is the feature gate DRAConsumableCapacity on?", kCpuCapacity)};
  }
  const auto count = kube::Quantity::of(amount);
  if (count.is_integer() && count.value() > 0) return static_cast<std::size_t>(count.value());
  return Error{
      fmt::format("the consumed capacity {} must be a positive whole number, not {}", kCpuCapacity, count.str())};
}

Result<CpuSet> configured_cpus(const kube::ResourceClaim& claim, const kube::AllocatedDevice& device) {
  const auto configs = plugin::configs_for(claim, device);
  if (configs.size() != 1) {
    return Error{fmt::format("exactly one opaque config must apply to request {}, but {} do", quote(device.request()),
                             configs.size())};
  }
  if (!configs.front().from_claim) return Error{"the cpuset must come from the claim, not from its class"};
  const Json& parameters = configs.front().parameters;
  const Json& cpuset = parameters["cpuConfig"]["cpuset"];
  if (parameters["apiVersion"] != "v1alpha1" || !cpuset.is_string()) {
    return Error{R"(the opaque config must read {"apiVersion": "v1alpha1", "cpuConfig": {"cpuset": "2-5"}})"};
  }
  return CpuSet::parse(cpuset.str());
}

Result<CpuSet> unless_held(const CpuSet& cpus, const CpuSet& held) {
  const CpuSet clash = cpus & held;
  if (clash.empty()) return cpus;
  return Error{fmt::format("CPUs {} are already allocated", clash.str())};
}

Result<CpuSet> assign_device(const Inventory& inventory, const kube::ResourceClaim& claim,
                             const kube::AllocatedDevice& device, const CpuSet& held) {
  const auto found = inventory.cpus_of.find(device.device());
  if (found == inventory.cpus_of.end()) return Error{"this node has no such device"};
  const CpuSet& offered = found->second;
  if (inventory.unit == Unit::Cpu) return unless_held(offered, held);

  const auto count = consumed_cpus(device);
  if (!count) return count.error();
  if (inventory.unit != Unit::Machine) return pick_cpus(inventory.topology, offered - held, *count);

  const auto cpus = configured_cpus(claim, device);
  if (!cpus) return cpus.error();
  if (cpus->size() != *count) {
    return Error{
        fmt::format("the cpuset {} has {} CPUs, but the request consumes {}", cpus->str(), cpus->size(), *count)};
  }
  if (!offered.includes(*cpus)) return Error{fmt::format("CPUs {} are offline or reserved", (*cpus - offered).str())};
  return unless_held(*cpus, held);
}

}  // namespace

Result<CpuSet> assign_cpus(const Inventory& inventory, const kube::ResourceClaim& claim, const CpuSet& held) {
  CpuSet assigned;
  for (const kube::AllocatedDevice& device : plugin::devices_of(claim, kDriverName)) {
    const auto cpus = assign_device(inventory, claim, device, held | assigned);
    if (!cpus) return Error{fmt::format("device {}: {}", device.device(), cpus.error().message)};
    assigned = assigned | *cpus;
  }
  return assigned;
}

}  // namespace fauxlet::drivers::cpu
