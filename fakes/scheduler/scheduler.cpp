#include "fakes/scheduler/scheduler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fakes/common/disruption_budget.hpp"
#include "fakes/platform/gated_kinds.hpp"
#include "fakes/platform/releases.hpp"
#include "fakes/scheduler/binder.hpp"
#include "fakes/scheduler/claim_cache.hpp"
#include "fakes/scheduler/claim_writer.hpp"
#include "fakes/scheduler/cluster/cluster.hpp"
#include "fakes/scheduler/eviction.hpp"
#include "fakes/scheduler/filters/binding_conditions.hpp"
#include "fakes/scheduler/nominations.hpp"
#include "fakes/scheduler/placement/gang.hpp"
#include "fakes/scheduler/placement/placer.hpp"
#include "fakes/scheduler/pod_groups.hpp"
#include "fakes/scheduler/queue.hpp"
#include "fakes/scheduler/refusal_reporter.hpp"
#include "fakes/scheduler/siblings.hpp"
#include "fakes/scheduler/volume_binder.hpp"
#include "fakes/scheduler/volume_watch.hpp"
#include "fauxlet/core/probe.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/waiting.hpp"
#include "fauxlet/kube/events.hpp"
#include "fauxlet/kube/informer.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

constexpr std::string_view kSchedulerName = "default-scheduler";
/// Lets the last writes of an earlier life land before the first list, as a leader election does.
constexpr Duration kStartUp = 50ms;

constexpr Obstacles kNeighbours{Obstacle::Spread, Obstacle::PodAffinity, Obstacle::PodAntiAffinity};

const Probe kClaimDeallocated{"scheduler/claim-deallocated",
                              "An unused allocation kept a pod off every node, and was taken back."};
const Probe kAttemptFailed{"scheduler/error", "An attempt to schedule a pod ended in an error, such as a selector's."};
const Probe kExtendedClaimMade{"scheduler/extended-resource-claim",
                               "The scheduler made a claim for a pod's extended resources."};

class Scheduler {
 public:
  Scheduler(Platform& platform, Executor& executor, kube::Client& api)
      : platform_(platform),
        executor_(executor),
        api_(api),
        informers_(executor, api),
        siblings_(informers_),
        events_(executor, api, std::string(kSchedulerName), ""),
        pods_ready_(executor),
        queue_(executor, [this] { pods_ready_.notify(); }),
        cluster_(platform.features().minor_version()),
        groups_(platform.features(), executor, api, informers_, cluster_),
        claims_(cluster_.inventory(), [this](const ClaimCache::Change& change) { on_claim(change); }),
        writer_(platform.features(), executor, api, claims_),
        placer_(cluster_, executor.random()),
        volume_binder_(executor, api, cluster_),
        volumes_(executor, informers_, cluster_.storage(), queue_, volume_binder_),
        binder_(executor, api, events_, cluster_, claims_, writer_, volume_binder_),
        reporter_(executor, api, events_) {}

  Task<> run() {
    follow_cluster();
    co_await informers_.synced();
    for (;;) {
      while (const kube::Pod pod = queue_.pop()) attempt(pod);
      co_await pods_ready_.wait();
    }
  }

 private:
  using Object = kube::Object;

  void follow_cluster() {
    informers_.of(kube::kPods).on_change([this](const Object& before, const Object& after) { on_pod(before, after); });
    informers_.of(kube::kNodes).on_change([this](const Object& before, const Object& after) {
      on_node(before, after);
    });
    informers_.of(kDisruptionBudgets).on_change([this](const Object& before, const Object& after) {
      cluster_.budgets().erase(before.key());
      if (after) cluster_.budgets().emplace(after.key(), after);
    });
    informers_.of(kube::kNamespaces).on_change([this](const Object& before, const Object& after) {
      if (cluster_.update_namespace(before, after)) queue_.wake(kNeighbours, "");
    });
    if (!releases::kHasDra.in(platform_.features())) return;
    informers_.of(kube::kResourceClaims).on_change([this](const Object& before, const Object& after) {
      claims_.observe((after ? after : before).key(), after);
    });
    follow_inventory(kube::kResourceSlices, &Inventory::update_slice,
                     platform_.features().enabled(Gate::DRANodeAllocatableResources)
                         ? Obstacles{Obstacle::Devices, Obstacle::NodeClaims, Obstacle::Resources}
                         : Obstacles{Obstacle::Devices});
    follow_inventory(kube::kDeviceClasses, &Inventory::update_class, {Obstacle::Devices, Obstacle::Resources});
    if (const std::optional<kube::Resource> rules = device_taint_rules(platform_.features()))
      follow_inventory(*rules, &Inventory::update_taint_rule, {Obstacle::Devices});
    groups_.follow([this](const std::string& uid) { queue_.wake_pod(uid); });
  }

  void follow_inventory(const kube::Resource& resource, void (Inventory::*update)(const Object&, const Object&),
                        Obstacles affected) {
    informers_.of(resource).on_change([this, update, affected](const Object& before, const Object& after) {
      if (before && after && before.spec() == after.spec()) return;
      (cluster_.inventory().*update)(before, after);
      queue_.wake(affected, (after ? after : before).spec()["nodeName"].str());
    });
  }

  void on_node(const Object& before, const Object& after) {
    if (!cluster_.update_node(before, after)) return;
    queue_.wake(kNeighbours, "");
    if (after) queue_.wake(Obstacles::all(), after.name());
  }

  void on_pod(const kube::Pod& before, const kube::Pod& after) {
    if (after && !after.finished() && after.node_name().empty()) {
      if (after.spec()["schedulerName"] == kSchedulerName) on_pending_pod(before, after);
      return;
    }
    const kube::Pod& pod = after ? after : before;
    if (before && before.node_name().empty()) {
      queue_.remove(pod.uid());
      reporter_.forget(pod.uid());
      nominations_.forget(pod.uid());
    }
    if (!after || after.finished()) {
      unplace(pod.uid(), pod.node_name());
    } else if (!cluster_.is_up_to_date(after)) {
      // A pod that was assumed elsewhere, or has shrunk, leaves room behind.
      unplace(pod.uid(), before.node_name());
      place(std::make_shared<const PodProfile>(after), after.node_name());
    }
  }

  void on_pending_pod(const kube::Pod& before, const kube::Pod& after) {
    if (const Json& node = after.status()["nominatedNodeName"]; !before && !node.empty()) {
      nominations_.add(std::make_shared<const PodProfile>(after), {.node = node.str()});
    }
    queue_.update(after);
  }

  void withdraw_nomination(const kube::Pod& pod) {
    if (nominations_.forget(pod.uid())) unplace(pod.uid(), "");
  }

  void on_claim(const ClaimCache::Change& change) {
    queue_.wake_users_of(change.key);
    if (!change.after) queue_.wake_pod(extended_claim_owner(change.before));
    if (change.devices_freed) queue_.wake({Obstacle::Devices}, "");
    if (has_binding_conditions(change.before.allocation())) binder_.recheck_conditions();
  }

  void place(std::shared_ptr<const PodProfile> pod, const std::string& node) {
    cluster_.place(std::move(pod), node);
    queue_.wake({Obstacle::Spread, Obstacle::PodAffinity}, "");
  }

  /// `node` is empty if the pod was only assumed.
  void unplace(const std::string& uid, const std::string& node) {
    if (!cluster_.remove(uid)) return;
    queue_.wake(kNeighbours, "");
    queue_.wake({Obstacle::HostPorts, Obstacle::Resources, Obstacle::NodeClaims}, node);
    queue_.wake({Obstacle::VolumesInUse}, "");
    volume_binder_.recheck(uid);
    if (node.empty()) binder_.recheck_conditions();
  }

  void attempt(const kube::Pod& pod) {
    std::optional<Candidate> candidate = enter(pod);
    if (!candidate) return;
    const kube::Object group = candidate->applicant.group;
    if (const std::int64_t missing = groups_.missing_from_gang(group))
      return attempt_gang(*std::move(candidate), group, missing);

    nominations_.step_aside_for(*candidate->profile);
    std::optional<Refusal> excluded = rule_out(candidate->applicant);
    Result<Placement, Refusal> decision =
        excluded ? *std::move(excluded) : placer_.place(candidate->applicant, executor_.now());
    nominations_.step_back();
    if (decision) groups_.report(group, "");
    decision ? assign(*candidate, *std::move(decision)) : refuse(*candidate, decision.error());
  }

  /// Takes the group's other waiting pods in hand too, and binds none of them unless enough find room.
  void attempt_gang(Candidate first, const kube::Object& group, std::int64_t missing) {
    std::vector<Candidate> members;
    const auto enlist = [&](std::optional<Candidate> member) {
      if (!member) return;
      const std::optional<Refusal> excluded = rule_out(member->applicant);
      excluded ? refuse(*member, *excluded) : members.push_back(*std::move(member));
    };
    const std::string first_uid = first.profile->pod.uid();
    const std::vector<kube::Pod> unplaced = groups_.unplaced_pods(group);
    if (std::ssize(unplaced) < missing) return set_aside(first.profile->pod);
    enlist(std::move(first));
    for (const kube::Pod& pod : unplaced) {
      if (pod.uid() != first_uid && queue_.take(pod.uid())) enlist(enter(pod));
    }
    if (std::ssize(members) < missing) {
      for (const Candidate& member : members) set_aside(member.profile->pod);
      return;
    }

    auto decisions = place_gang(cluster_, placer_, members, missing, executor_.now());
    const bool complete = std::ranges::any_of(decisions, &Result<Placement, Refusal>::ok);
    groups_.report(group, complete ? "" : "pod group is unschedulable");
    for (std::size_t index = 0; index < members.size(); ++index) {
      if (decisions[index]) {
        assign(members[index], *std::move(decisions[index]));
      } else {
        refuse(members[index], decisions[index].error());
      }
    }
  }

  /// The pod then waits for a change of itself, its claims or its group.
  void set_aside(const kube::Pod& pod) {
    withdraw_nomination(pod);
    queue_.move_on(pod.uid());
    queue_.release(pod.uid());
  }

  /// None if the pod is not ready for an attempt; it is then out of the caller's hands.
  std::optional<Candidate> enter(const kube::Pod& pod) {
    std::optional<std::vector<kube::ResourceClaim>> claims = claims_.claims_of(pod);
    if (!claims || pod.deleting() || !pod.spec()["schedulingGates"].empty() || groups_.awaits_group(pod) ||
        !volumes_.covers(pod)) {
      set_aside(pod);
      return std::nullopt;
    }
    if (const kube::ResourceClaim leftover = claims_.extended_claim_of(pod)) {
      queue_.move_on(pod.uid());
      executor_.spawn(discard(pod, leftover));
      return std::nullopt;
    }
    const auto profile = std::make_shared<const PodProfile>(pod);
    return Candidate{profile, describe(*profile, *std::move(claims))};
  }

  void assign(const Candidate& candidate, Placement placement) {
    const kube::Pod& pod = candidate.profile->pod;
    withdraw_nomination(pod);
    if (!placement.extended_mappings.is_null()) executor_.reach(kExtendedClaimMade);
    queue_.move_on(pod.uid());
    place(placement.claimed.is_null() ? candidate.profile : std::make_shared<const PodProfile>(pod, placement.claimed),
          placement.node);
    executor_.spawn(await_binding(pod, binder_.bind(pod, std::move(placement))));
  }

  Applicant describe(const PodProfile& profile, std::vector<kube::ResourceClaim> claims) {
    Applicant applicant{.profile = profile,
                        .claims = std::move(claims),
                        .siblings = siblings_.of(profile.pod),
                        .nominated_node = nominations_.node_of(profile.pod.uid()),
                        .awaits_victims = nominations_.awaits_victims(profile),
                        .group = groups_.group_of(profile.pod)};
    applicant.group_is_idle = applicant.group &&
                              std::ranges::any_of(applicant.claims, &kube::ResourceClaim::allocated) &&
                              groups_.placed_count(applicant.group) == 0;
    if (platform_.features().enabled(Gate::DRAExtendedResource)) {
      applicant.extended_resources = resources_offered_by_classes(profile, cluster_.inventory());
    }
    return applicant;
  }

  /// The refusal of a pod about which no node need be asked.
  std::optional<Refusal> rule_out(const Applicant& applicant) {
    const auto because = [&](const std::string& reason) {
      return placer_.rule_out(applicant, reason, executor_.now());
    };
    if (const Result<> usable = check_volume_claims(cluster_.storage(), applicant.profile); !usable)
      return placer_.rule_out_for_volumes(applicant, usable.error().message, executor_.now());
    for (const kube::ResourceClaim& claim : applicant.claims) {
      if (claim.allocated() || !claims_.is_pending(claim.key())) continue;
      return because(fmt::format("resource claim {} is in the process of being allocated", claim.key().str()));
    }
    return std::nullopt;
  }

  void refuse(const Candidate& candidate, const Refusal& refusal) {
    const kube::Pod pod = candidate.profile->pod;
    const Nomination& nomination = refusal.nomination;
    if (nomination.node != nominations_.node_of(pod.uid())) withdraw_nomination(pod);
    if (!nomination.victims.empty()) nominations_.add(candidate.profile, nomination);
    if (refusal.is_error) {
      executor_.reach(kAttemptFailed);
      queue_.back_off(pod.uid());
    } else if (refusal.awaits_volume_claims) {
      queue_.move_on(pod.uid());
    } else {
      queue_.park(pod.uid(), shape_of(candidate.applicant) + candidate.applicant.group.uid() + nomination.node,
                  refusal.obstacles, refusal.only_node);
    }
    executor_.spawn(follow_up(pod, refusal));
  }

  Task<> follow_up(kube::Pod pod, Refusal refusal) {
    Result<> made_room;
    if (refusal.deallocate) {
      executor_.reach(kClaimDeallocated);
      made_room = co_await writer_.deallocate(refusal.deallocate);
    }
    if (made_room) made_room = co_await evict_victims(executor_, api_, events_, pod, refusal.nomination);
    if (!made_room) {
      withdraw_nomination(pod);
      refusal = Refusal{.message = made_room.error().message, .is_error = true};
    }
    bool reported = true;
    if (queue_.contains(pod.uid())) reported = co_await reporter_.report(pod, refusal);
    if (!made_room || (!reported && !refusal.is_error)) queue_.back_off(pod.uid());
    queue_.release(pod.uid());
  }

  /// A bound pod stays in the queue's hands until the watch shows it bound.
  Task<> await_binding(kube::Pod pod, Task<Result<>> binding) {
    const Result<> outcome = co_await binding;
    if (outcome || !queue_.contains(pod.uid())) co_return;
    unplace(pod.uid(), "");
    co_await fail(pod, outcome.error());
  }

  /// A claim that an unfinished attempt made for extended resources fits only that attempt's node. Its
  /// disappearance wakes the pod.
  Task<> discard(kube::Pod pod, kube::ResourceClaim leftover) {
    const Result<> outcome = co_await writer_.discard(leftover);
    if (outcome) {
      queue_.release(pod.uid());
    } else {
      co_await fail(pod, outcome.error());
    }
  }

  Task<> fail(const kube::Pod& pod, const Error& error) {
    executor_.reach(kAttemptFailed);
    queue_.back_off(pod.uid());
    return follow_up(pod, Refusal{.message = error.message, .is_error = true});
  }

  Platform& platform_;
  Executor& executor_;
  kube::Client& api_;
  kube::Informers informers_;
  Siblings siblings_;
  kube::EventRecorder events_;
  Signal pods_ready_;
  PodQueue queue_;
  Cluster cluster_;
  PodGroups groups_;
  Nominations nominations_{cluster_};
  ClaimCache claims_;
  ClaimWriter writer_;
  Placer placer_;
  VolumeBinder volume_binder_;
  VolumeWatch volumes_;
  Binder binder_;
  RefusalReporter reporter_;
};

}  // namespace

Task<> run_scheduler(Platform& platform, Executor& executor, kube::Client& api) {
  co_await sleep(executor, kStartUp, Wait::Work);
  Scheduler scheduler(platform, executor, api);
  co_await scheduler.run();
}

}  // namespace fauxlet::fakes::scheduler
