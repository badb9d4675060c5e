#include <fmt/format.h>

#include <set>

#include "fakes/kubelet/containers/pod_files.hpp"
#include "sim/invariants/checker.hpp"
#include "sim/invariants/volume_ledger.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

/// The publications of one volume, on all nodes.
std::vector<VolumeLedger::Place> publications_of(const VolumeLedger& ledger, const VolumeLedger::Place& like) {
  std::vector<VolumeLedger::Place> found;
  const VolumeLedger::Places& all = ledger.published();
  for (auto each = all.lower_bound({like.driver, like.volume, "", ""});
       each != all.end() && each->first.driver == like.driver && each->first.volume == like.volume; ++each) {
    found.push_back(each->first);
  }
  return found;
}

class StagedBeforePublish final : public Checker {
 public:
  using Checker::Checker;

  void observe(const TraceEntry& entry) override {
    ledger_.observe(entry);
    const auto* call = entry.as<fakes::CallStarted>();
    if (call == nullptr || call->request["stagingPath"].empty()) return;
    const VolumeLedger::Place stage = VolumeLedger::place_of(*call, "stagingPath");
    const std::string subject = fmt::format("on {}, volume {} of {}", stage.node, stage.volume, stage.driver);
    if (call->method == "NodePublishVolume" && !ledger_.staged().contains(stage))
      report(subject + " is being published, and is not staged");
    if (call->method != "NodeUnstageVolume") return;
    for (const VolumeLedger::Place& place : publications_of(ledger_, stage)) {
      if (place.node == stage.node) report(subject + " is being unstaged, and is still published at " + place.path);
    }
  }

 private:
  VolumeLedger ledger_;
};

class OneNodePerVolume final : public Checker {
 public:
  using Checker::Checker;

  void observe(const TraceEntry& entry) override {
    const std::optional<VolumeLedger::Place> place = ledger_.observe(entry);
    if (!place || !ledger_.published().at(*place)["accessMode"].str().starts_with("SINGLE_NODE_")) return;
    for (const VolumeLedger::Place& other : publications_of(ledger_, *place)) {
      if (other.node == place->node) continue;
      report(fmt::format("volume {} of {} is for a single node, and is published on both {} and {}", place->volume,
                         place->driver, other.node, place->node));
    }
  }

 private:
  VolumeLedger ledger_;
};

class NoLeakedVolumes final : public Checker {
 public:
  using Checker::Checker;

  void observe(const TraceEntry& entry) override { ledger_.observe(entry); }

  void on_settled(Cluster& cluster) override {
    if (ledger_.published().empty() || !cluster.healthy()) return;
    std::set<std::string> uids;
    for (const kube::Object& pod : cluster.objects().peek_all(kube::kPods)) uids.insert(pod.uid());
    for (const auto& [place, request] : ledger_.published()) {
      if (uids.contains(pod_uid_in(place.path)) || !cluster.history().registered(place.node, place.driver)) continue;
      report(fmt::format("volume {} is still published by {} on {}, though its pod is gone", place.volume, place.driver,
                         place.node));
    }
  }

 private:
  /// A file system is published in its pod's directory, and a block device under its pod's UID.
  static std::string pod_uid_in(const std::string& target) {
    if (!is_within(target, fakes::kubelet::kPodsDirectory)) return base_name(target);
    const std::size_t start = fakes::kubelet::kPodsDirectory.size() + 1;
    return target.substr(start, target.find('/', start) - start);
  }

  VolumeLedger ledger_;
};

}  // namespace

constinit const CheckerType kStagedBeforePublish{"staged-before-publish", make_checker<StagedBeforePublish>};
constinit const CheckerType kOneNodePerVolume{"one-node-per-volume", make_checker<OneNodePerVolume>};
constinit const CheckerType kNoLeakedVolumes{"no-leaked-volumes", make_checker<NoLeakedVolumes>};

}  // namespace fauxlet::sim
