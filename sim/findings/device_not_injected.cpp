#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "sim/findings/expected.hpp"
#include "sim/findings/finding.hpp"

namespace fauxlet::sim {
namespace {

/// A spec that a driver is still writing again may be missed once or twice.
constexpr int kRefusalsInPassing = 2;

bool has_any(const std::vector<std::string>& ids, const fakes::PreparedDevice& device) {
  return std::ranges::find_first_of(ids, device.cdi_ids) != ids.end();
}

/// Gives the containers that name the claim. If none does, the one that forgot is taken to be the pod's first.
std::vector<std::string> meant_containers(const kube::Pod& pod, const kube::Key& claim) {
  std::set<std::string> entries;
  for (const kube::PodClaim& each : pod.claims()) {
    if (each.claim_name == claim.name) entries.insert(each.entry);
  }
  std::vector<std::string> names;
  for (const Json& container : pod.all_containers()) {
    const auto is_this_claim = [&](const Json& named) { return entries.contains(named["name"].str()); };
    if (std::ranges::any_of(container["resources"]["claims"].items(), is_this_claim))
      names.push_back(container["name"].str());
  }
  if (names.empty()) names.push_back(pod.containers().front()["name"].str());
  return names;
}

/// Judges a claim's devices when it is unprepared or the run ends, by the latest attempt at each container.
class DeviceNotInjected final : public Detector {
 public:
  using Detector::Detector;

  void observe(const TraceEntry& entry) override {
    if (const auto* use = entry.as<fakes::ClaimAccepted>()) {
      Pod& pod = pods_[use->pod.uid()];
      if (claims_[{use->node, use->claim.uid()}].pods.insert(use->pod.uid()).second) ++pod.claims;
      pod.object = use->pod;
    } else if (const auto* prepared = entry.as<fakes::ClaimPrepared>()) {
      claims_[{prepared->node, prepared->claim_uid}].by_driver[prepared->driver] = *prepared;
    } else if (const auto* creation = entry.as<fakes::ContainerCreated>()) {
      if (Attempt* attempt = attempt_at(creation->container)) *attempt = {creation->cdi_devices};
    } else if (const auto* refusal = entry.as<fakes::ContainerRefused>()) {
      if (Attempt* attempt = attempt_at(refusal->container))
        *attempt = {refusal->cdi_devices, attempt->refusals + 1, refusal->error};
    } else if (const auto* unprepared = entry.as<fakes::ClaimUnprepared>()) {
      if (const auto claim = claims_.extract({unprepared->node, unprepared->claim_uid})) {
        judge(claim.mapped(), kRefusalsInPassing);
        for (const std::string& uid : claim.mapped().pods) {
          if (--pods_.at(uid).claims == 0) pods_.erase(uid);
        }
      }
    }
  }

  void on_end() override {
    for (const auto& [place, claim] : claims_) judge(claim, 0);
  }

 private:
  struct Attempt {
    std::vector<std::string> cdi_devices;
    /// This counts the refusals since the container was last created.
    int refusals = 0;
    std::string error;
  };

  struct Pod {
    kube::Pod object;
    /// This counts the entries of `claims_` that name it.
    std::size_t claims = 0;
    std::map<std::string, Attempt> containers;

    bool complete() const {
      const auto created = [](const auto& named) { return named.second.refusals == 0; };
      return std::ranges::count_if(containers, created) >=
             std::ssize(object.containers()) + std::ssize(object.init_containers());
    }
  };

  struct Claim {
    std::set<std::string> pods;
    std::map<std::string, fakes::ClaimPrepared> by_driver;
  };

  Attempt* attempt_at(const fakes::ContainerRef& container) {
    const auto pod = pods_.find(container.pod_uid);
    return pod != pods_.end() ? &pod->second.containers[container.name] : nullptr;
  }

  void judge(const Claim& claim, int refusals_forgiven) const {
    for (const auto& [driver, prepared] : claim.by_driver) {
      for (const fakes::PreparedDevice& device : prepared.devices) {
        if (!device.cdi_ids.empty()) judge_device(claim, prepared.claim, device, refusals_forgiven);
      }
    }
  }

  void judge_device(const Claim& claim, const kube::Key& key, const fakes::PreparedDevice& device,
                    int refusals_forgiven) const {
    const Pod* complete = nullptr;
    bool asked_for = false;
    for (const std::string& uid : claim.pods) {
      const Pod& pod = pods_.at(uid);
      if (pod.complete() && (complete == nullptr || pod.object.key() < complete->object.key())) complete = &pod;
      for (const auto& [name, attempt] : pod.containers) {
        if (!has_any(attempt.cdi_devices, device)) continue;
        asked_for = true;
        if (attempt.refusals > refusals_forgiven) report_refusal({pod.object, name}, key, device, attempt.error);
      }
    }
    if (complete != nullptr && !asked_for) report_absence(*complete, key, device);
  }

  static Finding finding_for(const kube::Pod& pod, const kube::Key& claim, const fakes::PreparedDevice& device) {
    const std::string& stem = pod.metadata().has("generateName") ? pod.metadata()["generateName"].str() : pod.name();
    return {.kind = &fakes::kDeviceNotInjected,
            .message = fmt::format("{} was prepared for claim {}, but reached no container of pod {}",
                                   device.cdi_ids.front(), claim.str(), pod.key().str()),
            .stable_part = fmt::format("pod {}/{}", pod.ns(), stem),
            .explained_pod = pod};
  }

  void report_absence(const Pod& pod, const kube::Key& claim, const fakes::PreparedDevice& device) const {
    Finding finding = finding_for(pod.object, claim, device);
    finding.is_expected_by = [pod, device, names = meant_containers(pod.object, claim)](const Expectation& held) {
      return std::ranges::any_of(names, [&](const std::string& name) {
        std::vector<std::string> ids = pod.containers.at(name).cdi_devices;
        const Json without = Json::list_from(std::set(ids.begin(), ids.end()));
        ids.insert(ids.end(), device.cdi_ids.begin(), device.cdi_ids.end());
        return picks(held, {pod.object, name}) &&
               expects_value(held, "cdiDevices", without, Json::list_from(std::set(ids.begin(), ids.end())));
      });
    };
    report(std::move(finding));
  }

  void report_refusal(const PodContainer& container, const kube::Key& claim, const fakes::PreparedDevice& device,
                      const std::string& error) const {
    Finding finding = finding_for(container.pod, claim, device);
    finding.details = {fmt::format("the runtime refuses container {}: {}", container.name, error)};
    finding.is_expected_by = [container, error](const Expectation& held) {
      if (!picks(held, container)) return says_of_pod(held, container.pod, {"CreateContainerError", "failed"});
      return expects_value(held, "reason", "CreateContainerError", nullptr) ||
             expects_value(held, "message", error, nullptr) || expects_value(held, "created", false, true);
    };
    report(std::move(finding));
  }

  /// Pods are found by UID, and claims by node and UID.
  std::map<std::string, Pod> pods_;
  std::map<std::pair<std::string, std::string>, Claim> claims_;
};

}  // namespace

std::unique_ptr<Detector> detect_devices_not_injected(Findings& findings) {
  return std::make_unique<DeviceNotInjected>(findings);
}

}  // namespace fauxlet::sim
