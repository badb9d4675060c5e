#include "sim/trace/history.hpp"

namespace fauxlet::sim {

void History::add(const TraceEntry& entry) {
  if (const auto* call = entry.as<fakes::CallStarted>()) {
    if (forgetful_) forget_old_calls();
    call_indexes_[call->id] = calls_.size();
    calls_.push_back({*call, entry.time});
  } else if (entry.as<ComponentStopped>() != nullptr) {
    if (entry.component.is(fakes::ComponentId::Kind::Kubelet)) forget_plugins_on(entry.component.node());
    if (entry.component.is(fakes::ComponentId::Kind::Node)) note_power_loss(entry.component.node());
  } else if (const auto* write = forgetful_ ? entry.write_to(kube::kPods) : nullptr) {
    if (!write->after) forget_pod(write->before.uid());
  } else if (const auto* change = entry.write_to(kube::kNodes)) {
    if (entry.component.is(fakes::ComponentId::Kind::Kubelet)) note_labels(*change);
  } else {
    std::visit([this](const auto& happening) { note(happening); }, entry.happening);
  }
}

const History::Container* History::container(const std::string& pod_uid, const std::string& name) const {
  const auto found = containers_.find({pod_uid, name});
  return found != containers_.end() ? &found->second : nullptr;
}

std::vector<fakes::ContainerRef> History::running_containers() const {
  std::vector<fakes::ContainerRef> running;
  for (const auto& [key, known] : containers_) {
    if (known.running) running.push_back(known.created.value().container);
  }
  return running;
}

History::Container* History::latest(const fakes::ContainerRef& reference) {
  const auto found = containers_.find({reference.pod_uid, reference.name});
  if (found == containers_.end()) return nullptr;
  Container& known = found->second;
  return known.created && known.created->container.id == reference.id ? &known : nullptr;
}

void History::note_labels(const fakes::ObjectWritten& write) {
  if (!write.before || write.before.labels() == write.after.labels()) return;
  for (const auto& [key, value] : write.after.labels().members()) {
    if (!write.before.labels().has(key)) added_labels_.emplace(write.after.name(), key);
  }
}

void History::forget_old_calls() {
  constexpr std::size_t kCallsKept = 1000;
  if (calls_.size() < 2 * kCallsKept) return;
  calls_.erase(calls_.begin(), calls_.end() - kCallsKept);
  call_indexes_.clear();
  for (std::size_t index = 0; index < calls_.size(); ++index) call_indexes_[calls_[index].started.id] = index;
}

void History::forget_pod(const std::string& uid) {
  auto container = containers_.lower_bound({uid, ""});
  while (container != containers_.end() && container->first.first == uid) {
    // A container outlives a pod that is deleted by force.
    container->second.pod_is_gone = true;
    container =
        container->second.ended || !container->second.created ? containers_.erase(container) : std::next(container);
  }
}

void History::note_power_loss(const std::string& node) {
  for (auto& [key, known] : containers_) {
    if (known.created && known.created->container.node == node) known.lost_power = true;
  }
}

std::string History::socket_of(const std::string& node, const std::string& driver) const {
  const auto found = registered_.find({node, driver});
  return found == registered_.end() ? "" : found->second;
}

void History::forget_plugins_on(const std::string& node) {
  auto plugin = registered_.lower_bound({node, ""});
  while (plugin != registered_.end() && plugin->first.first == node) plugin = registered_.erase(plugin);
}

void History::note(const fakes::CallFinished& call) {
  const auto index = call_indexes_.find(call.id);
  if (index != call_indexes_.end()) calls_[index->second].error = call.error;
}

void History::note(const fakes::ClaimAccepted& use) {
  Claim& claim = claims_[{use.node, use.claim.uid()}];
  claim.key = use.claim.key();
  claim.pods[use.pod.uid()] = use.pod.key();
}

void History::note(const fakes::ClaimPrepared& claim) {
  Claim& known = claims_[{claim.node, claim.claim_uid}];
  known.key = claim.claim;
  known.prepared[claim.driver] = claim.devices;
}

void History::note(const fakes::ClaimUnprepared& claim) {
  const auto known = claims_.find({claim.node, claim.claim_uid});
  if (known == claims_.end()) return;
  known->second.prepared.erase(claim.driver);
  if (known->second.prepared.empty()) claims_.erase(known);
}

void History::note(const fakes::PluginRegistration& plugin) {
  if (plugin.registered) {
    registered_[{plugin.node, plugin.driver}] = plugin.socket;
  } else {
    registered_.erase({plugin.node, plugin.driver});
  }
}

void History::note(const fakes::ContainerCreated& creation) {
  containers_[{creation.container.pod_uid, creation.container.name}] = {.created = creation};
}

void History::note(const fakes::ContainerRefused& refusal) {
  containers_[{refusal.container.pod_uid, refusal.container.name}].refused = refusal;
}

void History::note(const fakes::ContainerStarted& start) {
  if (Container* known = latest(start.container)) known->running = true;
}

void History::note(const fakes::ContainerExited& end) {
  Container* known = latest(end.container);
  if (known == nullptr) return;
  known->running = false;
  known->ended = true;
  known->exit_code = end.code;
  if (known->pod_is_gone) containers_.erase({end.container.pod_uid, end.container.name});
}

void History::note(const fakes::CpusetChanged& change) {
  if (Container* known = latest(change.container)) known->created->cpuset = change.cpuset;
}

}  // namespace fauxlet::sim
