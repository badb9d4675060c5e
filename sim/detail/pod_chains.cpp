#include "sim/detail/pod_chains.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/kube/pod_group.hpp"

namespace fauxlet::sim {
namespace {

using reports::ChainLink;

ChainLink allocation_link(const kube::ResourceClaim& claim, Duration allocated) {
  if (!claim.allocated()) return {};
  ChainLink link{allocated};
  for (const kube::AllocatedDevice& device : claim.devices()) link.facts.push_back(device.id().str());
  return link;
}

void add_fact(ChainLink& link, const std::string& fact) {
  if (std::ranges::find(link.facts, fact) == link.facts.end()) link.facts.push_back(fact);
}

bool asks_for_claim(const kube::Pod& pod, const std::string& container, const std::string& entry) {
  return std::ranges::any_of(pod.all_containers(), [&](const Json& each) {
    return each["name"] == container && !each["resources"]["claims"].item_with("name", entry).is_null();
  });
}

std::string message_of(const kube::Pod& pod) {
  return (pod.node_name().empty() ? pod.condition("PodScheduled") : pod.status())["message"].str();
}

int rank_of(const reports::PodRecord& pod) {
  if (pod.claims.empty()) return 2;
  return std::ranges::all_of(pod.claims,
                             [](const reports::ClaimChain& chain) { return chain.container.time.has_value(); })
             ? 1
             : 0;
}

}  // namespace

void PodChains::observe(const TraceEntry& entry) {
  now_ = entry.time;
  std::visit([this](const auto& happening) { note(happening); }, entry.happening);
}

void PodChains::note(const fakes::ObjectWritten& write) {
  if (write.resource == kube::kPods) note_pod(write);
  if (write.resource == kube::kResourceClaims) note_claim(write);
}

void PodChains::note_pod(const fakes::ObjectWritten& write) {
  const auto [known, is_new] = places_by_uid_.try_emplace(subject_of(write).uid(), pods_.size());
  if (is_new) pods_.push_back({.created = now_});
  FollowedPod& pod = pods_[known->second];
  pod.object = subject_of(write);
  if (!write.after) pod.deleted = now_;

  for (const std::string& name : pod.object.claim_names()) {
    FollowedClaim& claim = claims_[{pod.object.ns(), name}];
    if (pod.deleted) {
      claim.users.erase(known->second);
    } else if (claim.users.insert(known->second).second) {
      follow_api(pod, name, claim);
    }
  }
}

void PodChains::note_claim(const fakes::ObjectWritten& write) {
  const kube::Key key = subject_of(write).key();
  FollowedClaim& claim = claims_[key];
  if (!claim.object) claim.created = now_;
  if (!claim.object.allocated()) claim.allocated = now_;
  claim.object = write.after;
  for (const std::size_t user : claim.users) follow_api(pods_[user], key.name, claim);
}

void PodChains::follow_api(FollowedPod& pod, const std::string& name, const FollowedClaim& claim) const {
  reports::ClaimChain& chain = pod.uses[name].chain;
  // What a pod was bound with stays on record when the claim is released.
  const bool bound_with_it = chain.reservation.time && !pod.object.node_name().empty();
  if (bound_with_it || !pod.object.active()) return;

  chain.claim = claim.object ? ChainLink{claim.created, {name}} : ChainLink{.error = "there is no claim " + name};
  chain.allocation = allocation_link(claim.object, claim.allocated);
  const bool reserved = kube::is_reserved_for(claim.object, pod.object);
  chain.reservation =
      reserved ? ChainLink{chain.reservation.time.value_or(now_), {"for " + pod.object.name()}} : ChainLink();
}

void PodChains::note(const fakes::ClaimAccepted& use) {
  FollowedPod* pod = pod_with(use.pod.uid());
  if (pod == nullptr) return;
  pod->uses[use.claim.name()].accepted_uid = use.claim.uid();
  waiting_[{use.node, use.claim.name()}].insert(places_by_uid_.at(use.pod.uid()));
  follow_kubelet(*pod, use.claim.key());
}

void PodChains::note(const fakes::ClaimPrepared& claim) {
  FollowedClaim& followed = claims_[claim.claim];
  followed.prepared[{claim.node, claim.driver}] = claim;
  for (const std::size_t user : followed.users) follow_kubelet(pods_[user], claim.claim);
}

void PodChains::note(const fakes::ClaimUnprepared& claim) {
  claims_[claim.claim].prepared.erase({claim.node, claim.driver});
}

void PodChains::follow_kubelet(FollowedPod& pod, const kube::Key& key) {
  Use& use = pod.uses[key.name];
  const FollowedClaim& claim = claims_[key];
  const std::string& node = pod.object.node_name();
  const auto prepared_by = [&](const std::string& driver) {
    const auto found = claim.prepared.find({node, driver});
    return found != claim.prepared.end() && found->second.claim_uid == use.accepted_uid ? &found->second : nullptr;
  };
  const std::vector<kube::AllocatedDevice> allocated = claim.object.devices();
  const bool all_prepared =
      std::ranges::all_of(allocated, [&](const auto& device) { return prepared_by(device.driver()) != nullptr; });
  if (use.chain.prepare.time || use.accepted_uid.empty() || !claim.object.allocated() || !all_prepared) return;

  use.chain.prepare.time = use.chain.cdi.time = now_;
  for (const kube::AllocatedDevice& device : allocated) {
    add_fact(use.chain.prepare, fmt::format("by {} on {}", device.driver(), node));
    for (const fakes::PreparedDevice& prepared : prepared_by(device.driver())->devices) {
      for (const std::string& id : prepared.cdi_ids) add_fact(use.chain.cdi, id);
    }
  }
  waiting_[{node, key.name}].erase(places_by_uid_.at(pod.object.uid()));
}

void PodChains::note(const fakes::CallStarted& call) {
  if (call.method == "NodePrepareResources") open_prepares_.emplace(call.id, call);
}

void PodChains::note(const fakes::CallFinished& call) {
  const auto started = open_prepares_.extract(call.id);
  if (!started || call.error.empty()) return;
  for (const std::string& name : started.mapped().claims) {
    for (const std::size_t user : waiting_[{started.mapped().node, name}]) {
      if (!pods_[user].deleted) pods_[user].uses[name].chain.prepare.error = call.error;
    }
  }
}

void PodChains::note(const fakes::ContainerCreated& made) {
  FollowedPod* pod = pod_with(made.container.pod_uid);
  if (pod == nullptr) return;
  Container& container = pod->containers[made.container.name];
  container.record = {made.container.name, "created", made.cdi_devices, made.cpuset};
  container.id = made.container.id;
  container.created = container.created.value_or(now_);
}

void PodChains::note(const fakes::ContainerRefused& refusal) {
  FollowedPod* pod = pod_with(refusal.container.pod_uid);
  if (pod == nullptr) return;
  Container& container = pod->containers[refusal.container.name];
  container.record = {refusal.container.name, "refused: " + refusal.error, refusal.cdi_devices};
  container.last_refusal = refusal.error;
}

void PodChains::note(const fakes::ContainerStarted& start) {
  if (Container* container = latest(start.container)) container->record.state = "running";
}

void PodChains::note(const fakes::ContainerExited& end) {
  if (Container* container = latest(end.container)) container->record.state = fmt::format("exited with {}", end.code);
}

void PodChains::note(const fakes::CpusetChanged& change) {
  if (Container* container = latest(change.container)) container->record.cpuset = change.cpuset;
}

PodChains::FollowedPod* PodChains::pod_with(const std::string& uid) {
  const auto place = places_by_uid_.find(uid);
  return place != places_by_uid_.end() ? &pods_[place->second] : nullptr;
}

PodChains::Container* PodChains::latest(const fakes::ContainerRef& reference) {
  FollowedPod* pod = pod_with(reference.pod_uid);
  if (pod == nullptr) return nullptr;
  const auto container = pod->containers.find(reference.name);
  return container != pod->containers.end() && container->second.id == reference.id ? &container->second : nullptr;
}

reports::ClaimChain PodChains::chain_of(const FollowedPod& pod, const std::string& entry,
                                        const std::string& claim_name) {
  const auto use = pod.uses.find(claim_name);
  reports::ClaimChain chain = use != pod.uses.end() ? use->second.chain : reports::ClaimChain();
  chain.entry = entry;
  const std::vector<std::string>& ids = chain.cdi.facts;
  for (const auto& [name, container] : pod.containers) {
    // A driver that works through NRI may give no CDI ID.
    const bool has_it = ids.empty() ? asks_for_claim(pod.object, name, entry)
                                    : std::ranges::find_first_of(ids, container.record.cdi_devices) != ids.end();
    if (!has_it) continue;
    if (!container.last_refusal.empty()) chain.container.error = container.last_refusal;
    if (!container.created) continue;
    chain.container.time = std::min(*container.created, chain.container.time.value_or(Duration::max()));
    chain.container.facts.push_back(name);
  }
  return chain;
}

reports::PodRecord PodChains::record_of(const FollowedPod& pod) {
  reports::PodRecord record{.name = pod.object.key().str(),
                            .node = pod.object.node_name(),
                            .phase = pod.object.phase(),
                            .message = message_of(pod.object),
                            .created = pod.created,
                            .deleted = pod.deleted};
  for (const kube::PodClaim& claim : pod.object.claims()) {
    if (claim.state != kube::PodClaim::State::NotNeeded)
      record.claims.push_back(chain_of(pod, claim.entry, claim.claim_name));
  }
  const std::string& extended = pod.object.extended_resource_claim()["resourceClaimName"].str();
  if (!extended.empty()) record.claims.push_back(chain_of(pod, "", extended));
  for (const auto& [name, container] : pod.containers) record.containers.push_back(container.record);
  return record;
}

std::vector<reports::PodRecord> PodChains::most_telling() const {
  std::vector<reports::PodRecord> records;
  records.reserve(pods_.size());
  for (const FollowedPod& pod : pods_) records.push_back(record_of(pod));
  std::ranges::stable_sort(records, {}, rank_of);
  records.resize(std::min(records.size(), kPodsKept));
  return records;
}

}  // namespace fauxlet::sim
