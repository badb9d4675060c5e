#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "reports/run_detail.hpp"
#include "sim/trace/trace.hpp"

namespace fauxlet::sim {

/// Follows each pod's claims to its containers, and remembers how far they got after the pod and the claims are gone.
class PodChains {
 public:
  static constexpr std::size_t kPodsKept = 60;

  void observe(const TraceEntry& entry);

  std::size_t count() const { return pods_.size(); }
  /// At most kPodsKept: first those with a claim that reached no container, then others with claims, then the rest.
  std::vector<reports::PodRecord> most_telling() const;

 private:
  struct Container {
    reports::ContainerRecord record;
    std::string id;
    /// The first creation.
    std::optional<Duration> created;
    std::string last_refusal;
  };

  /// A pod's use of one claim.
  struct Use {
    reports::ClaimChain chain;
    /// Of the claim that the pod's kubelet took on for it.
    std::string accepted_uid;
  };

  struct FollowedPod {
    kube::Pod object;
    Duration created{};
    std::optional<Duration> deleted;
    /// By the claim's name, and by the container's.
    std::map<std::string, Use> uses;
    std::map<std::string, Container> containers;
  };

  struct FollowedClaim {
    /// None while there is no claim of this name.
    kube::ResourceClaim object;
    Duration created{};
    Duration allocated{};
    /// The pods that name it and still exist, as places in `pods_`.
    std::set<std::size_t> users;
    /// By node and driver.
    std::map<std::pair<std::string, std::string>, fakes::ClaimPrepared> prepared;
  };

  void note(const fakes::ObjectWritten& write);
  void note(const fakes::ClaimAccepted& use);
  void note(const fakes::ClaimPrepared& claim);
  void note(const fakes::ClaimUnprepared& claim);
  void note(const fakes::CallStarted& call);
  void note(const fakes::CallFinished& call);
  void note(const fakes::ContainerCreated& made);
  void note(const fakes::ContainerRefused& refusal);
  void note(const fakes::ContainerStarted& start);
  void note(const fakes::ContainerExited& end);
  void note(const fakes::CpusetChanged& change);
  template <class Other>
  void note(const Other& /*happening*/) {}

  void note_pod(const fakes::ObjectWritten& write);
  void note_claim(const fakes::ObjectWritten& write);
  void follow_api(FollowedPod& pod, const std::string& name, const FollowedClaim& claim) const;
  void follow_kubelet(FollowedPod& pod, const kube::Key& key);
  FollowedPod* pod_with(const std::string& uid);
  /// Null unless this is the container's latest creation.
  Container* latest(const fakes::ContainerRef& reference);

  static reports::ClaimChain chain_of(const FollowedPod& pod, const std::string& entry, const std::string& claim_name);
  static reports::PodRecord record_of(const FollowedPod& pod);

  Duration now_{};
  /// In the order of their creation.
  std::vector<FollowedPod> pods_;
  std::map<std::string, std::size_t> places_by_uid_;
  std::map<kube::Key, FollowedClaim> claims_;
  /// By node and the claim's bare name, which is all that a call tells: the pods that wait for it.
  std::map<std::pair<std::string, std::string>, std::set<std::size_t>> waiting_;
  std::map<std::uint64_t, fakes::CallStarted> open_prepares_;
};

}  // namespace fauxlet::sim
