#include "fakes/scheduler/filters/filters.hpp"

#include <utility>

#include "fakes/platform/releases.hpp"
#include "fakes/scheduler/filters/node_allocatable.hpp"
#include "fakes/scheduler/filters/node_filters.hpp"

namespace fauxlet::fakes::scheduler {

Filters::Filters(Cluster& cluster, const PodProfile& pod, ClaimFilter claims)
    : inventory_(&cluster.inventory()),
      pod_(&pod),
      node_rules_(node_rules_of(pod.pod)),
      named_nodes_(
          nodes_named_by(node_rules_["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"])),
      volumes_(cluster.storage(), pod),
      spread_(cluster, pod.pod),
      pod_affinity_(cluster.census(), pod),
      claims_(std::move(claims)) {}

Result<Filters> Filters::prepare(Cluster& cluster, const Applicant& applicant, Time now) {
  Result<ClaimFilter> claims = ClaimFilter::prepare(cluster.inventory(), applicant.profile.pod, applicant.claims,
                                                    applicant.extended_resources, now);
  if (!claims) return claims.error();
  Filters filters(cluster, applicant.profile, *std::move(claims));
  if (filters.named_nodes_ && filters.named_nodes_->empty()) return Error{"pod affinity terms conflict"};
  return filters;
}

Result<DeviceChoice, Rejection> Filters::check(const NodeState& node) {
  std::optional<Rejection> rejection = check_node_rules(*pod_, node_rules_, node);
  if (!rejection) rejection = check_host_ports(*pod_, node);
  if (!rejection) rejection = check_resources(*pod_, claims_.classes(), node);
  if (!rejection) rejection = volumes_.check(node);
  if (!rejection) rejection = spread_.check(node);
  if (!rejection) rejection = pod_affinity_.check(node);
  if (rejection) return *std::move(rejection);

  Result<DeviceChoice, Rejection> choice = claims_.check(node);
  if (!choice || !releases::kHasNodeAllocatableClaims.in(inventory_->minor_version()) || !claims_.applies())
    return choice;
  Result<Json, Rejection> claimed =
      check_node_allocatable(*inventory_, *pod_, claims_.classes(), claims_.allocated_claims(), *choice, node);
  if (!claimed) return claimed.error();
  choice->claimed = *std::move(claimed);
  return choice;
}

}  // namespace fauxlet::fakes::scheduler
