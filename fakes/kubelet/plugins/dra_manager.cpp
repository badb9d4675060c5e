#include "fakes/kubelet/plugins/dra_manager.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fakes/kubelet/checkpoint.hpp"
#include "fakes/kubelet/delays.hpp"
#include "fauxlet/admission/claim_reservation.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/device_requests.hpp"
#include "src/kube/pod_group.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

const Probe kSharedClaim("kubelet/shared-claim-prepared-once", "A pod joins a claim that is already prepared");
const Probe kPrepareAwaitsUnprepare("kubelet/prepare-waits-for-unprepare",
                                    "A pod needs a claim while a driver is unpreparing it");
const Probe kUnprepareFailed("kubelet/unprepare-failed", "A claim cannot be unprepared, which holds its pod");

constexpr std::string_view kDraCheckpoint = "/var/lib/kubelet/dra_manager_state";

const std::string& error_of(const plugin::PreparedClaim& result) { return result.error; }
const std::string& error_of(const std::string& result) { return result; }

/// Hands `on_done` each claim that the driver has dealt with, and gives the first thing that is wrong.
template <class Reply, class OnDone>
Result<> read_reply(std::string_view method, const std::vector<plugin::ClaimRef>& claims,
                    const plugin::RpcResult<Reply>& reply, OnDone on_done) {
  if (!reply) return Error{fmt::format("{}: {}", method, reply.error().str())};
  std::vector<std::string> errors;
  for (const auto& [uid, result] : *reply) {
    const auto claim = std::ranges::find(claims, uid, &plugin::ClaimRef::uid);
    if (claim == claims.end()) {
      errors.push_back(fmt::format("{} returned result for unknown claim UID {}", method, uid));
    } else if (!error_of(result).empty()) {
      errors.push_back(fmt::format("{} failed for ResourceClaim {}: {}", method, claim->name, error_of(result)));
    } else {
      on_done(*claim, result);
    }
  }
  if (!errors.empty()) return Error{errors.front()};
  if (reply->size() == claims.size()) return {};
  return Error{fmt::format("{} skipped {} ResourceClaims", method, claims.size() - reply->size())};
}

Result<> check_usable(const kube::Pod& pod, const kube::ResourceClaim& claim) {
  const bool generated = std::ranges::any_of(pod.claims(), [&](const kube::PodClaim& entry) {
    return entry.claim_name == claim.name() && !entry.template_name.empty();
  });
  if (generated && !kube::was_generated_for(claim, pod)) {
    return Error{fmt::format("ResourceClaim {} was not created for pod {} (pod is not owner)", claim.key().str(),
                             pod.key().str())};
  }
  return admission::check_reserved(pod, claim);
}

}  // namespace

DraManager::DraManager(Context& context, DraDrivers& drivers)
    : context_(context), drivers_(drivers), ledger_(claims_from_checkpoint(read_checkpoint(context, kDraCheckpoint))) {}

Task<Result<>> DraManager::prepare(kube::Pod pod) {
  const auto claims = co_await read_claims(pod);
  if (!claims) co_return claims.error();
  if (claims->empty()) co_return Result<>();
  co_await wait_for_other_pods(*claims);

  const Result<Batches> batches = accept(pod, *claims);
  if (!batches) co_return batches.error();
  const auto done = std::make_shared<Latch>(context_.executor);
  for (const kube::ResourceClaim& claim : *claims) preparing_[claim.key()] = done;
  Result<> outcome;
  for (const auto& batch : *batches) {
    outcome = co_await prepare_batch(batch.first, batch.second);
    if (!outcome) break;
  }
  if (outcome && !batches->empty()) outcome = save();
  for (const kube::ResourceClaim& claim : *claims) {
    preparing_.erase(claim.key());
    if (outcome) ledger_.at(claim.key()).prepared = true;
  }
  done->open();
  co_return outcome;
}

Task<Result<std::vector<kube::ResourceClaim>>> DraManager::read_claims(kube::Pod pod) {
  for (const kube::PodClaim& entry : pod.claims()) {
    if (entry.state != kube::PodClaim::State::NotGenerated) continue;
    co_return Error{fmt::format("pod {}: ResourceClaim not created yet", quote(pod.key().str()))};
  }
  std::vector<kube::ResourceClaim> claims;
  const std::vector<std::string> names = pod.claim_names();
  for (const std::string& name : names) {
    const kube::Key key{pod.ns(), name};
    const auto stored = co_await context_.api.get(kube::kResourceClaims, key);
    if (!stored) co_return Error{fmt::format("fetch ResourceClaim {}: {}", name, stored.error().message)};
    const kube::ResourceClaim& claim = claims.emplace_back(*stored);
    if (const Result<> usable = check_usable(pod, claim); !usable) co_return usable.error();
    for (const kube::AllocatedDevice& device : claim.devices()) {
      if (const auto endpoint = drivers_.find(device.driver()); !endpoint) co_return endpoint.error();
    }
  }
  co_return claims;
}

Task<> DraManager::wait_for_other_pods(std::vector<kube::ResourceClaim> claims) {
  // Real pods do not get here in the same instant, so only a slow driver is asked twice for one claim.
  for (const kube::ResourceClaim& claim : claims) {
    if (!preparing_.contains(claim.key())) continue;
    const std::shared_ptr<Latch> done = preparing_.at(claim.key());
    co_await done->wait_for(kSyncTime, Wait::Work);
  }
  const auto is_busy = [this](const kube::ResourceClaim& claim) { return unpreparing_.contains(claim.key()); };
  for (auto busy = std::ranges::find_if(claims, is_busy); busy != claims.end();
       busy = std::ranges::find_if(claims, is_busy)) {
    context_.executor.reach(kPrepareAwaitsUnprepare);
    const std::shared_ptr<Latch> done = unpreparing_.at(busy->key());
    co_await done->wait();
  }
}

Result<DraManager::Batches> DraManager::accept(const kube::Pod& pod, const std::vector<kube::ResourceClaim>& claims) {
  for (const kube::ResourceClaim& claim : claims) {
    const auto held = ledger_.find(claim.key());
    if (held == ledger_.end() || held->second.uid == claim.uid()) continue;
    return Error{fmt::format(
        "old ResourceClaim with same name {} and different UID {} still exists (previous pod force-deleted?!)",
        claim.name(), held->second.uid)};
  }

  Batches batches;
  for (const kube::ResourceClaim& claim : claims) {
    HeldClaim& held = ledger_[claim.key()];
    held.uid = claim.uid();
    const bool joins = held.pod_uids.insert(pod.uid()).second;
    context_.platform.record(ClaimAccepted{context_.host.name(), pod, claim});
    if (held.prepared) {
      if (joins) context_.executor.reach(kSharedClaim);
      continue;
    }
    std::set<std::string> drivers;
    for (const kube::AllocatedDevice& device : claim.devices()) drivers.insert(device.driver());
    for (const std::string& driver : drivers) {
      held.drivers.try_emplace(driver);
      batches[driver].push_back({claim.ns(), claim.name(), claim.uid()});
    }
  }
  // Before any call, so that a crash cannot leave a claim prepared and forgotten.
  if (const Result<> saved = save(); !saved) return saved.error();
  return batches;
}

Task<Result<>> DraManager::prepare_batch(std::string driver, std::vector<plugin::ClaimRef> claims) {
  const auto endpoint = drivers_.find(driver);
  if (!endpoint) co_return endpoint.error();
  const auto reply = co_await endpoint->service().node_prepare_resources(claims);
  co_return read_reply("NodePrepareResources", claims, reply,
                       [&](const auto& claim, const auto& result) { note_prepared(driver, claim, result); });
}

void DraManager::note_prepared(const std::string& driver, const plugin::ClaimRef& claim,
                               const plugin::PreparedClaim& reply) {
  std::vector<HeldDevice> devices;
  for (const plugin::Device& device : reply.devices) {
    devices.push_back(
        {{device.pool_name, device.device_name, device.request_names, device.cdi_device_ids}, device.share_id});
  }
  const kube::Key key{claim.ns, claim.name};
  ledger_.at(key).drivers[driver] = devices;
  context_.platform.record(
      ClaimPrepared{context_.host.name(), driver, key, claim.uid, {devices.begin(), devices.end()}});
}

Task<Result<>> DraManager::unprepare(std::string pod_uid) {
  bool holds_any = false;
  std::vector<kube::Key> last_user_of;
  Batches batches;
  for (auto& [key, held] : ledger_) {
    if (!held.pod_uids.contains(pod_uid)) continue;
    holds_any = true;
    if (held.pod_uids.size() > 1) {
      held.pod_uids.erase(pod_uid);
      continue;
    }
    last_user_of.push_back(key);
    for (const auto& [driver, devices] : held.drivers) batches[driver].push_back({key.ns, key.name, held.uid});
  }
  if (!holds_any) co_return Result<>();

  const auto done = std::make_shared<Latch>(context_.executor);
  for (const kube::Key& key : last_user_of) unpreparing_[key] = done;
  Result<> outcome;
  for (const auto& batch : batches) {
    outcome = co_await unprepare_batch(batch.first, batch.second);
    if (!outcome) break;
  }
  for (const kube::Key& key : last_user_of) {
    unpreparing_.erase(key);
    if (outcome) ledger_.erase(key);
  }
  done->open();
  if (outcome) co_return save();
  context_.executor.reach(kUnprepareFailed);
  co_return outcome;
}

Task<Result<>> DraManager::unprepare_batch(std::string driver, std::vector<plugin::ClaimRef> claims) {
  const auto endpoint = drivers_.find(driver);
  if (!endpoint) co_return endpoint.error();
  const auto reply = co_await endpoint->service().node_unprepare_resources(claims);
  co_return read_reply("NodeUnprepareResources", claims, reply, [&](const auto& claim, const auto&) {
    const kube::Key key{claim.ns, claim.name};
    ledger_.at(key).prepared = false;
    context_.platform.record(ClaimUnprepared{context_.host.name(), driver, key, claim.uid});
  });
}

Result<std::vector<std::string>> DraManager::cdi_devices(const kube::Pod& pod, const Json& container) const {
  std::vector<std::string> ids;
  for (const kube::DeviceRequest& request : kube::device_requests(pod, container)) {
    const auto held = ledger_.find({pod.ns(), request.claim_name});
    if (held == ledger_.end()) {
      return Error{"internal error: unable to get claim info for ResourceClaim " + request.claim_name};
    }
    for (const auto& [driver, devices] : held->second.drivers) {
      for (const PreparedDevice& device : devices) {
        if (request.selects(device.requests)) ids.insert(ids.end(), device.cdi_ids.begin(), device.cdi_ids.end());
      }
    }
  }
  return ids;
}

const HeldClaim* DraManager::held_for(const kube::Pod& pod, const std::string& claim_name) const {
  const auto held = ledger_.find({pod.ns(), claim_name});
  return held != ledger_.end() && held->second.pod_uids.contains(pod.uid()) ? &held->second : nullptr;
}

std::set<std::string> DraManager::pods_with_claims() const {
  std::set<std::string> uids;
  for (const auto& [key, held] : ledger_) uids.insert(held.pod_uids.begin(), held.pod_uids.end());
  return uids;
}

Result<> DraManager::save() {
  const Result<> written = write_checkpoint(context_, kDraCheckpoint, to_checkpoint(ledger_));
  if (!written) return Error{"checkpoint ResourceClaim state: " + written.error().message};
  return {};
}

}  // namespace fauxlet::fakes::kubelet
