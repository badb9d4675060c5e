#include "src/drivers/cpu/preparer.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "src/drivers/cpu/assignment.hpp"

namespace fauxlet::drivers::cpu {

namespace {

const Probe kPreparedAgain("cpu-driver/prepared-again", "A claim that already holds CPUs is prepared once more");
const Probe kClaimRecovered("cpu-driver/claim-recovered", "A restarted driver finds a prepared claim in its CDI files");
const Probe kLastCpuKept("cpu-driver/last-shared-cpu-kept", "A claim is refused since it would empty the shared pool");

/// "DRA_CPUSET_UID=".
std::string assignment_prefix(const std::string& claim_uid) {
  return fmt::format("{}{}=", kCpusetVariablePrefix, claim_uid);
}

Result<CpuSet> cpus_in(const Result<cdi::Edits>& edits, const std::string& claim_uid) {
  if (!edits) return edits.error();
  const std::string prefix = assignment_prefix(claim_uid);
  for (const std::string& variable : edits->env) {
    if (variable.starts_with(prefix) && variable != prefix) return CpuSet::parse(variable.substr(prefix.size()));
  }
  return Error{"it sets no cpuset"};
}

}  // namespace

Preparer::Preparer(Executor& executor, Files& files, const Inventory& inventory, Ledger& ledger, Monitor& monitor)
    : executor_(executor), specs_(files, "dra.k8s.io/cpu"), inventory_(inventory), ledger_(ledger), monitor_(monitor) {}

void Preparer::recover() {
  for (const auto& [uid, edits] : specs_.read_all()) {
    const auto cpus = cpus_in(edits, uid);
    if (!cpus) {
      executor_.log(fmt::format("ignoring the CDI file of claim {}: {}", uid, cpus.error().message));
      continue;
    }
    executor_.reach(kClaimRecovered);
    ledger_.claims[uid].cpus = *cpus;
  }
}

Result<CpuSet> Preparer::cpus_for(const kube::ResourceClaim& claim) {
  const auto prepared = ledger_.claims.find(claim.uid());
  if (prepared == ledger_.claims.end()) {
    auto cpus = assign_cpus(inventory_, claim, ledger_.held());
    if (!cpus || !cpus->includes(ledger_.shared_pool())) return cpus;
    // NRI reads an empty cpuset as "no change", which would leave shared containers on these CPUs.
    executor_.reach(kLastCpuKept);
    return Error{fmt::format("taking CPUs {} would leave no CPU for shared containers", cpus->str())};
  }

  executor_.reach(kPreparedAgain);
  const CpuSet& recorded = prepared->second.cpus;
  if (inventory_.unit != Unit::Cpu) return recorded;
  auto named = assign_cpus(inventory_, claim, ledger_.held() - recorded);
  if (!named || *named == recorded) return named;
  return Error{fmt::format("already prepared with CPUs {}, but its devices are CPUs {}", recorded.str(), named->str())};
}

Result<std::vector<plugin::Device>> Preparer::prepare_now(const kube::ResourceClaim& claim) {
  const auto allocated = plugin::devices_of(claim, kDriverName);
  std::vector<plugin::Device> devices;
  if (allocated.empty()) return devices;

  const auto cpus = cpus_for(claim);
  if (!cpus) return cpus.error();
  cdi::Edits edits;
  edits.env.push_back(assignment_prefix(claim.uid()) + cpus->str());
  const auto cdi_id = specs_.write(claim.uid(), std::move(edits));
  if (!cdi_id) return Error{"cannot write the CDI spec: " + cdi_id.error().message};

  if (ledger_.claims.emplace(claim.uid(), Holding{*cpus, std::nullopt}).second) {
    monitor_.count_allocation(cpus->size());
    executor_.log(fmt::format("claim {} holds CPUs {}", claim.key().str(), cpus->str()));
  }
  for (const kube::AllocatedDevice& device : allocated) devices.push_back(plugin::prepared_device(device, {*cdi_id}));
  return devices;
}

Task<Result<std::vector<plugin::Device>>> Preparer::prepare(kube::ResourceClaim claim) {
  const Time began = executor_.now();
  auto devices = prepare_now(claim);
  monitor_.count_prepare(devices.ok(), executor_.now() - began);
  if (devices) co_return devices;
  const Error error{fmt::format("claim {}: {}", claim.key().str(), devices.error().message)};
  executor_.log(error.message);
  co_return error;
}

Task<Result<>> Preparer::unprepare(plugin::ClaimRef claim) {
  const auto removed = specs_.remove(claim.uid);
  monitor_.count_unprepare(removed.ok());
  if (!removed) co_return Error{"cannot remove the CDI spec: " + removed.error().message};
  if (ledger_.claims.erase(claim.uid) > 0) executor_.log(fmt::format("claim {}/{} is released", claim.ns, claim.name));
  co_return Result<>();
}

}  // namespace fauxlet::drivers::cpu
