#include "src/drivers/cpu/pinner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace fauxlet::drivers::cpu {

namespace {

using plugin::ContainerAdjustment;
using plugin::ContainerUpdates;
using plugin::NriContainer;
using plugin::RpcCode;
using plugin::RpcError;
using plugin::RpcResult;

const Probe kLateEvent("cpu-driver/late-event-ignored", "An NRI event is about an instance that has been replaced");
const Probe kForgedEntry("cpu-driver/forged-cpuset-ignored", "A running container names CPUs that no claim gave it");

ContainerKey key_of(const NriContainer& container) { return {container.pod_uid, container.name}; }

std::string describe(const NriContainer& container) {
  return fmt::format("container {} of pod {}/{}", container.name, container.pod_namespace, container.pod_name);
}

Result<std::map<std::string, CpuSet>> claims_in_env(const NriContainer& container) {
  std::map<std::string, CpuSet> claims;
  for (const auto& [name, value] : container.env) {
    if (!name.starts_with(kCpusetVariablePrefix)) continue;
    const auto cpus = CpuSet::parse(value);
    if (!cpus) return Error{fmt::format("{}: {}", name, cpus.error().message)};
    claims[name.substr(kCpusetVariablePrefix.size())] = *cpus;
  }
  return claims;
}

bool runs_on_its_claims(const NriContainer& container) {
  CpuSet claimed;
  for (const auto& [uid, cpus] : claims_in_env(container).value_or({})) claimed = claimed | cpus;
  return !claimed.empty() && claimed.str() == container.cpuset;
}

}  // namespace

Result<> Pinner::check_prepared(const std::string& uid, const CpuSet& cpus) const {
  const auto holding = ledger_.claims.find(uid);
  if (holding == ledger_.claims.end()) return Error{fmt::format("claim {} is not prepared by this driver", uid)};
  if (holding->second.cpus == cpus) return {};
  return Error{fmt::format("cpuset mismatch: claim {} holds {}, not {}", uid, holding->second.cpus.str(), cpus.str())};
}

ContainerUpdates Pinner::updates_for_shared() {
  const std::string pool = ledger_.shared_pool().str();
  ContainerUpdates updates;
  if (pool.empty()) {
    executor_.log("the shared pool is empty, so shared containers keep the CPUs that they have");
    return updates;
  }
  for (const auto& [key, id] : shared_) updates.push_back({id, pool});
  return updates;
}

Result<ContainerAdjustment> Pinner::adjust(const NriContainer& container) {
  const auto claims = claims_in_env(container);
  if (!claims) return claims.error();
  const ContainerKey key = key_of(container);
  if (claims->empty()) {
    const CpuSet pool = ledger_.shared_pool();
    if (pool.empty()) return Error{"no CPU is left for shared containers"};
    shared_[key] = container.id;
    return ContainerAdjustment{pool.str(), {}, {}};
  }

  CpuSet pinned;
  bool newly_owned = false;
  for (const auto& [uid, cpus] : *claims) {
    if (auto prepared = check_prepared(uid, cpus); !prepared) return prepared.error();
    const auto& owner = ledger_.claims.at(uid).owner;
    if (owner && *owner != key) {
      return Error{fmt::format("claim {} is already bound to pod {}, container {}", uid, owner->pod_uid, owner->name)};
    }
    newly_owned = newly_owned || !owner;
    pinned = pinned | cpus;
  }
  for (const auto& [uid, cpus] : *claims) ledger_.claims.at(uid).owner = key;
  return ContainerAdjustment{pinned.str(), {}, newly_owned ? updates_for_shared() : ContainerUpdates()};
}

Task<RpcResult<ContainerAdjustment>> Pinner::create_container(NriContainer container) {
  auto adjustment = adjust(container);
  if (adjustment) co_return std::move(*adjustment);
  executor_.log(fmt::format("refusing {}: {}", describe(container), adjustment.error().message));
  co_return RpcError{RpcCode::Unknown, adjustment.error().message};
}

/// Any pod can set the variable itself, so only the driver's own record counts.
Pinner::Claims Pinner::trusted_claims(const NriContainer& container, Claims claims) {
  std::erase_if(claims, [&](const auto& claim) {
    const auto prepared = check_prepared(claim.first, claim.second);
    if (prepared) return false;
    executor_.reach(kForgedEntry);
    executor_.log(fmt::format("ignoring a cpuset of {}: {}", describe(container), prepared.error().message));
    return true;
  });
  return claims;
}

Task<RpcResult<ContainerUpdates>> Pinner::synchronize(std::vector<NriContainer> containers) {
  std::map<std::string, ContainerKey> owners;
  std::map<ContainerKey, std::string> shared;
  CpuSet all_pinned;
  ContainerUpdates updates;
  // While the driver is away, the runtime starts even a container whose claim has an owner. The owner keeps it.
  std::stable_partition(containers.begin(), containers.end(), runs_on_its_claims);
  for (const NriContainer& container : containers) {
    if (container.stopped) continue;
    const auto claims = claims_in_env(container);
    if (!claims) {
      executor_.log(fmt::format("skipping {}: {}", describe(container), claims.error().message));
      continue;
    }
    CpuSet pinned;
    for (const auto& [uid, cpus] : trusted_claims(container, *claims)) {
      if (owners.contains(uid)) {
        executor_.log(fmt::format("{} does not get claim {}, which another container has", describe(container), uid));
        continue;
      }
      if (const CpuSet clash = cpus & all_pinned; !clash.empty()) {
        co_return RpcError{RpcCode::Unknown, fmt::format("{} has CPUs {} of claim {}, which another container has too",
                                                         describe(container), clash.str(), uid)};
      }
      owners[uid] = key_of(container);
      pinned = pinned | cpus;
      all_pinned = all_pinned | cpus;
    }
    if (pinned.empty()) {
      shared[key_of(container)] = container.id;
    } else {
      updates.push_back({container.id, pinned.str()});
    }
  }

  shared_ = std::move(shared);
  for (auto& [uid, holding] : ledger_.claims) holding.owner.reset();
  for (const auto& [uid, owner] : owners) ledger_.claims.at(uid).owner = owner;
  const ContainerUpdates narrowed = updates_for_shared();
  updates.insert(updates.begin(), narrowed.begin(), narrowed.end());
  co_return updates;
}

/// A claim keeps its CPUs and its owner until it is unprepared, since the container may restart.
void Pinner::forget(const NriContainer& container) {
  const auto known = shared_.find(key_of(container));
  if (known == shared_.end()) return;
  if (known->second == container.id) {
    shared_.erase(known);
  } else {
    executor_.reach(kLateEvent);
  }
}

Task<RpcResult<ContainerUpdates>> Pinner::stop_container(NriContainer container) {
  forget(container);
  co_return ContainerUpdates();
}

Task<RpcResult<>> Pinner::remove_container(NriContainer container) {
  forget(container);
  co_return RpcResult<>();
}

}  // namespace fauxlet::drivers::cpu
