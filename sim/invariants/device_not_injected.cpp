#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "sim/invariants/checker.hpp"

namespace fauxlet::sim {
namespace {

/// A device counts only once some pod of its claim has had all its containers created, and is judged when the claim
/// is unprepared or the run ends.
class DeviceNotInjected final : public Checker {
 public:
  using Checker::Checker;

  void observe(const TraceEntry& entry) override {
    if (const auto* use = entry.as<fakes::ClaimAccepted>()) {
      Pod& pod = pods_[use->pod.uid()];
      if (claims_[{use->node, use->claim.uid()}].pods.insert(use->pod.uid()).second) ++pod.claims;
      pod.key = use->pod.key();
      pod.containers = use->pod.containers().size() + use->pod.init_containers().size();
    } else if (const auto* prepared = entry.as<fakes::ClaimPrepared>()) {
      claims_[{prepared->node, prepared->claim_uid}].by_driver[prepared->driver] = *prepared;
    } else if (const auto* creation = entry.as<fakes::ContainerCreated>()) {
      const auto pod = pods_.find(creation->container.pod_uid);
      if (pod == pods_.end()) return;
      pod->second.created.insert(creation->container.name);
      pod->second.cdi_devices.insert(creation->cdi_devices.begin(), creation->cdi_devices.end());
    } else if (const auto* unprepared = entry.as<fakes::ClaimUnprepared>()) {
      if (const auto claim = claims_.extract({unprepared->node, unprepared->claim_uid})) {
        judge(claim.mapped());
        for (const std::string& uid : claim.mapped().pods) {
          if (--pods_.at(uid).claims == 0) pods_.erase(uid);
        }
      }
    }
  }

  void on_settled(Cluster& /*cluster*/) override {
    for (const auto& [place, claim] : claims_) judge(claim);
  }

 private:
  struct Pod {
    kube::Key key;
    std::size_t containers = 0;
    /// How many of `claims_` name it.
    std::size_t claims = 0;
    std::set<std::string> created;
    std::set<std::string> cdi_devices;
  };

  struct Claim {
    std::set<std::string> pods;
    std::map<std::string, fakes::ClaimPrepared> by_driver;
  };

  void judge(const Claim& claim) const {
    const Pod* complete = nullptr;
    std::set<std::string_view> injected;
    for (const std::string& uid : claim.pods) {
      const Pod& pod = pods_.at(uid);
      if (pod.created.size() >= pod.containers && (complete == nullptr || pod.key < complete->key)) complete = &pod;
      injected.insert(pod.cdi_devices.begin(), pod.cdi_devices.end());
    }
    if (complete == nullptr) return;
    for (const auto& [driver, prepared] : claim.by_driver) {
      for (const fakes::PreparedDevice& device : prepared.devices) {
        if (device.cdi_ids.empty() ||
            std::ranges::any_of(device.cdi_ids, [&](const auto& id) { return injected.contains(id); }))
          continue;
        report(fmt::format("{} was prepared for claim {}, but reached no container of pod {}", device.cdi_ids.front(),
                           prepared.claim.str(), complete->key.str()));
      }
    }
  }

  /// By UID; claims by node too.
  std::map<std::string, Pod> pods_;
  std::map<std::pair<std::string, std::string>, Claim> claims_;
};

}  // namespace

constinit const CheckerType kDeviceNotInjected{"device-not-injected", make_checker<DeviceNotInjected>};

}  // namespace fauxlet::sim
