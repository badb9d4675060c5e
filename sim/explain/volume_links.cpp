#include "sim/explain/volume_links.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::sim::explain {
namespace {

/// What the scheduler says of nodes that a volume rules out, and what helps.
constexpr std::pair<std::string_view, std::string_view> kVolumeRefusals[] = {
    {"didn't find available persistent volumes",
     "Create a PersistentVolume of the claim's class and size that a suitable node reaches, or widen the class's "
     "allowedTopologies."},
    {"did not have enough free storage",
     "Ask for less, or free some storage. If kubectl get csistoragecapacities -A lists none, the driver publishes "
     "none."},
    {"match PersistentVolume's node affinity", "Let the pod run on a node that reaches its volume."},
    {"had no available volume zone", "Let the pod run in its volume's zone."},
    {"exceed max volume count", "End a pod that holds a volume of this driver, or add a node."},
    {"ReadWriteOncePod", "End the other pod that uses the claim."},
};

class VolumeExaminer {
 public:
  VolumeExaminer(const Subject& subject, const Json& entry)
      : subject_(subject),
        evidence_(subject.evidence),
        entry_(entry),
        claim_name_(kube::claim_name_of(subject.pod, entry)),
        claim_(evidence_.find(kube::kPersistentVolumeClaims, {subject.pod.ns(), claim_name_})) {}

  Chain chain() const {
    Chain chain{.claim = claim_name_, .way = Way::Volume, .volume = entry_["name"].str()};
    for (const Json& container : subject_.pod.all_containers()) {
      const auto lists_it = [&](std::string_view list) {
        return !container[list].item_with("name", chain.volume).is_null();
      };
      if (lists_it("volumeMounts") || lists_it("volumeDevices")) chain.containers.push_back(container["name"].str());
    }
    const auto check = [&](Link link, bool reachable, LinkStatus (VolumeExaminer::*judge)() const) {
      LinkStatus verdict = reachable && !chain.broken() ? (this->*judge)() : LinkStatus();
      chain.links.push_back({link, std::move(verdict)});
    };
    if (!claim_name_.empty()) {
      check(Link::Claim, true, &VolumeExaminer::check_claim);
      check(Link::Binding, true, &VolumeExaminer::check_binding);
      check(Link::Attachment, subject_.bound(), &VolumeExaminer::check_attachment);
    }
    check(Link::Mount, subject_.bound(), &VolumeExaminer::check_mount);
    return chain;
  }

 private:
  LinkStatus check_claim() const {
    const auto unusable = [&](const std::string& why, std::string fix) {
      return LinkStatus::broken(Code::VolumeClaimUnusable, fmt::format("The claim {} {}.", claim_name_, why), {},
                                std::move(fix));
    };
    if (!claim_) {
      const bool missing =
          evidence_.covers(kube::kPersistentVolumeClaims) ||
          contains(subject_.scheduler_message(), "persistentvolumeclaim " + quote(claim_name_) + " not found");
      if (!missing)
        return LinkStatus::unknown("claims were not collected", collect_command({&kube::kPersistentVolumeClaims}));
      const Event* refused = subject_.latest("FailedBinding");
      if (entry_.has("ephemeral") && refused == nullptr) return LinkStatus::waiting("it is yet to be made");
      return LinkStatus::broken(
          Code::VolumeClaimMissing,
          fmt::format("There is no PersistentVolumeClaim {} in namespace {}.", claim_name_, subject_.pod.ns()),
          facts_of(refused), "Create it, or correct the name in the pod.");
    }
    if (claim_.deleting() && !subject_.bound()) return unusable("is being deleted", "Create it anew once it is gone.");
    if (claim_.status()["phase"] == "Lost")
      return unusable("has lost its volume " + kube::volume_name_of(claim_),
                      "Restore the PersistentVolume, or replace the claim.");
    if (entry_.has("ephemeral") && !claim_.controlled_by(subject_.pod))
      return unusable("was not made for this pod", "Delete that claim, or rename the pod or its volume.");
    return LinkStatus::ok("exists");
  }

  LinkStatus check_binding() const {
    const bool bound = kube::is_fully_bound(claim_);
    const std::string said = subject_.scheduler_message();
    const bool selected = claim_.annotations().has(kube::kSelectedNode);
    for (const auto& [words, fix] : kVolumeRefusals) {
      if (!contains(said, words) || (selected && !bound)) continue;
      return LinkStatus::broken(Code::VolumeUnschedulable,
                                "The pod's volumes rule out nodes, and no other node takes it.",
                                {{"the scheduler says", said}}, std::string(fix));
    }
    if (bound) return LinkStatus::ok("bound to " + kube::volume_name_of(claim_));
    const std::vector<Event> events =
        claim_ ? evidence_.events_about(kube::kPersistentVolumeClaims, claim_) : std::vector<Event>();
    const auto warning = std::ranges::find_if(events.rbegin(), events.rend(), &Event::warning);
    const Event* last = warning != events.rend() ? &*warning : events.empty() ? nullptr : &events.back();
    const std::string& provisioner = claim_.annotations()[kube::kStorageProvisioner].str();
    if (!provisioner.empty()) {
      return LinkStatus::broken(Code::VolumeNotProvisioned,
                                fmt::format("{} has made no volume for the claim {}.", provisioner, claim_name_),
                                facts_of(last), "See that its provisioner runs, and read that log.");
    }
    const bool immediate = contains(said, "unbound immediate PersistentVolumeClaims");
    if (!immediate && !(subject_.bound() && claim_))
      return claim_ ? LinkStatus::waiting("it waits for the pod's node") : LinkStatus();
    return LinkStatus::broken(
        Code::VolumeNotBound, fmt::format("The claim {} is not bound.", claim_name_), facts_of(last),
        "Give it a StorageClass that exists, or create a PersistentVolume that fits it. A class that "
        "waits for the first consumer needs the scheduler, so leave out nodeName.");
  }

  LinkStatus check_attachment() const {
    kube::Object attachment;
    for (const auto& [key, each] : evidence_.all(kube::kVolumeAttachments)) {
      if (each.spec()["nodeName"] == subject_.pod.node_name() &&
          each.spec()["source"]["persistentVolumeName"] == kube::volume_name_of(claim_))
        attachment = each;
    }
    const Event* last = latest_about_volume({"FailedAttachVolume", "SuccessfulAttachVolume"});
    if (attachment ? attachment.status()["attached"].boolean() : last == nullptr || !last->warning)
      return LinkStatus::ok(attachment || last != nullptr ? "attached" : "nothing waits to be attached");
    const std::string summary = fmt::format("The volume is not attached to {}.", subject_.pod.node_name());
    if (last != nullptr && last->message.starts_with("Multi-Attach")) {
      return LinkStatus::broken(Code::VolumeNotAttached, summary, facts_of(last),
                                "End the pod that has it on another node. If that node is dead, taint it with "
                                "node.kubernetes.io/out-of-service.");
    }
    return LinkStatus::broken(
        Code::VolumeNotAttached, summary, facts_of(last),
        "See that the driver's attacher runs, and read its log. A driver that does not attach needs a "
        "CSIDriver with attachRequired: false.");
  }

  LinkStatus check_mount() const {
    const Event* failure = latest_about_volume({"FailedMount", "FailedMapVolume"});
    if (failure == nullptr) return LinkStatus::waiting("the kubelet has reported no failure");
    const std::string& node = subject_.pod.node_name();
    if (contains(failure->message, "list of registered CSI drivers")) {
      return LinkStatus::broken(
          Code::CsiDriverNotRegistered, fmt::format("The volume's CSI driver is not registered on {}.", node),
          facts_of(failure),
          fmt::format(
              "Get its node plugin and registrar running there; kubectl get csinode {} -o yaml lists those that are.",
              node));
    }
    return LinkStatus::broken(Code::MountFailed, fmt::format("The kubelet of {} cannot mount the volume.", node),
                              facts_of(failure),
                              "Remove that fault. The kubelet tries again within about two minutes.");
  }

  /// An Event names a persistent volume by its own name. Without the claim, any name that the pod lacks may be that.
  const Event* latest_about_volume(std::initializer_list<std::string_view> reasons) const {
    const auto names = [](const Event& event, const Json& entry) {
      return contains(event.message, "volume " + quote(entry["name"].str()));
    };
    const auto found = std::ranges::find_if(subject_.events.rbegin(), subject_.events.rend(), [&](const Event& event) {
      if (std::ranges::count(reasons, event.reason) == 0) return false;
      if (claim_name_.empty()) return names(event, entry_);
      if (claim_)
        return contains(event.message, "volume " + quote(kube::volume_name_of(claim_))) ||
               contains(event.message, "volume " + entry_["name"].str() + " has");
      return std::ranges::none_of(subject_.pod.spec()["volumes"].items(), std::bind_front(names, event));
    });
    return found != subject_.events.rend() ? &*found : nullptr;
  }

  static std::vector<Fact> facts_of(const Event* event) {
    if (event == nullptr) return {};
    return {{"Event " + event->reason, event->message}};
  }

  const Subject& subject_;
  const Evidence& evidence_;
  const Json& entry_;
  std::string claim_name_;
  kube::Object claim_;
};

/// The kubelet makes a sandbox, prepares devices and pulls images only once every volume is mounted.
bool is_past_mounting(const Subject& subject) {
  if (subject.pod.condition_is_true("PodReadyToStartContainers")) return true;
  for (auto event = subject.events.rbegin(); event != subject.events.rend(); ++event) {
    if (event->reason == "FailedMount" || event->reason == "FailedAttachVolume") return false;
    if (!event->container.empty() || event->reason == "FailedPrepareDynamicResources" ||
        event->reason == "FailedCreatePodSandBox")
      return true;
  }
  return subject.pod.phase() == "Running";
}

}  // namespace

void add_volume_chains(const Subject& subject, std::vector<Chain>& chains) {
  for (const Json& entry : subject.pod.spec()["volumes"].items()) {
    if (kube::claim_name_of(subject.pod, entry).empty() && !entry.has("csi")) continue;
    if (!subject.pod.active() || is_past_mounting(subject)) return;
    if (Chain chain = VolumeExaminer(subject, entry).chain(); chain.broken()) chains.push_back(std::move(chain));
  }
}

}  // namespace fauxlet::sim::explain
