#include "fakes/scheduler/placement/gang.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>

namespace fauxlet::fakes::scheduler {

namespace {

/// The placements of a gang's first pods, as the later ones see them. They are taken back at its end.
class GangTrial {
 public:
  explicit GangTrial(Cluster& cluster) : cluster_(cluster) {}
  GangTrial(const GangTrial&) = delete;
  GangTrial& operator=(const GangTrial&) = delete;
  ~GangTrial() {
    for (const std::string& uid : placed_) cluster_.remove(uid);
    for (const VolumePlan& plan : volumes_) cluster_.storage().take_back(plan);
    for (const Json& allocation : held_) cluster_.inventory().release(allocation);
  }

  Applicant beside_the_others(Applicant applicant) const {
    applicant.may_preempt = false;
    if (!placed_.empty()) applicant.group_is_idle = false;
    for (kube::ResourceClaim& claim : applicant.claims) {
      if (const auto shared = allocated_.find(claim.uid()); shared != allocated_.end()) claim = shared->second.as_seen;
    }
    return applicant;
  }

  void accept(const Candidate& member, Placement& placement) {
    const kube::Pod& pod = member.profile->pod;
    cluster_.place(std::make_shared<const PodProfile>(pod, placement.claimed), placement.node);
    placed_.push_back(pod.uid());
    cluster_.storage().assume(volumes_.emplace_back(placement.volumes));
    for (ClaimPlan& plan : placement.claims) {
      if (const auto shared = allocated_.find(plan.claim.uid()); shared != allocated_.end()) {
        plan.claim = shared->second.unallocated;
        plan.allocation = shared->second.as_seen.allocation();
      } else if (!plan.allocation.is_null()) {
        hold(plan, pod);
      }
    }
  }

  std::int64_t size() const { return std::ssize(placed_); }

 private:
  struct Allocated {
    kube::ResourceClaim unallocated;
    kube::ResourceClaim as_seen;
  };

  void hold(const ClaimPlan& plan, const kube::Pod& pod) {
    cluster_.inventory().hold(plan.allocation);
    held_.push_back(plan.allocation);
    if (plan.claim.uid().empty()) return;
    kube::ResourceClaim seen = plan.claim;
    seen.edit().set_at({"status", "allocation"}, plan.allocation);
    seen.reserve_for(pod);
    allocated_.emplace(plan.claim.uid(), Allocated{plan.claim, std::move(seen)});
  }

  Cluster& cluster_;
  std::vector<std::string> placed_;
  std::vector<Json> held_;
  std::vector<VolumePlan> volumes_;
  /// By UID.
  std::map<std::string, Allocated> allocated_;
};

}  // namespace

std::vector<Result<Placement, Refusal>> place_gang(Cluster& cluster, Placer& placer,
                                                   const std::vector<Candidate>& members, std::int64_t least,
                                                   Time now) {
  GangTrial trial(cluster);
  std::vector<Result<Placement, Refusal>> decisions;
  for (const Candidate& member : members) {
    decisions.push_back(placer.place(trial.beside_the_others(member.applicant), now));
    if (decisions.back()) trial.accept(member, *decisions.back());
  }
  if (trial.size() >= least) return decisions;

  const Refusal together{.message = fmt::format("pod group is unschedulable: {} of the {} pods that it needs find room",
                                                trial.size(), least)};
  std::ranges::replace_if(decisions, &Result<Placement, Refusal>::ok, together);
  return decisions;
}

}  // namespace fauxlet::fakes::scheduler
