#include "fakes/scheduler/filters/claim_filter.hpp"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include "fakes/scheduler/allocator/search.hpp"
#include "fakes/scheduler/filters/binding_conditions.hpp"
#include "src/kube/pod_group.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

constexpr std::size_t kMaxConsumers = 256;
/// After this many nodes without a fit, it pays to ask whether any device could fit.
constexpr int kNodesBeforeDoubt = 4;

constexpr std::string_view kOverBudget =
    "timed out trying to allocate devices (the search used up its budget of 1,000,000 steps)";
static_assert(kSearchBudget == 1'000'000);

Rejection rejection_for(const SearchFailure& failure) {
  if (failure.kind == SearchFailure::Kind::Faulty) return {.obstacle = Obstacle::Devices, .error = failure.message};
  if (failure.kind == SearchFailure::Kind::InvalidPool)
    return {Obstacle::Devices, {"invalid resource pools were encountered"}};
  return {Obstacle::Devices, {failure.kind == SearchFailure::Kind::NoFit ? "cannot allocate all claims" : kOverBudget}};
}

}  // namespace

ClaimFilter::ClaimFilter(const Inventory& inventory, kube::Pod pod, ClassByResource classes)
    : inventory_(&inventory), pod_(std::move(pod)), classes_(std::move(classes)) {}

Result<ClaimFilter> ClaimFilter::prepare(const Inventory& inventory, const kube::Pod& pod,
                                         const std::vector<kube::ResourceClaim>& claims, ClassByResource classes,
                                         Time now) {
  ClaimFilter filter(inventory, pod, std::move(classes));
  for (const kube::ResourceClaim& claim : claims) {
    if (!claim.allocated()) {
      filter.unallocated_.push_back(claim);
      continue;
    }
    if (claim.consumers().size() >= kMaxConsumers && !kube::is_reserved_for(claim, pod))
      return Error{"resourceclaim in use"};
    filter.allocated_.push_back({.claim = claim, .binding_failed = !ready_for_binding(claim, now).ok()});
  }
  if (const Result<const NodeDemand*> read = filter.demand_with({}); !read) return read.error();
  return filter;
}

Result<const NodeDemand*> ClaimFilter::demand_with(const ClassByResource& extended) {
  if (const auto known = demands_.find(extended); known != demands_.end()) return &known->second;

  std::vector<kube::ResourceClaim> claims = unallocated_;
  Json mappings;
  if (!extended.empty()) {
    ExtendedClaim made = ExtendedClaim::of(pod_, extended, inventory_->minor_version());
    mappings = std::move(made.mappings);
    if (!mappings.is_null()) claims.push_back(std::move(made.claim));
  }
  Result<Demand> demand = Demand::of(*inventory_, std::move(claims));
  if (!demand) return demand.error();
  return &demands_.emplace(extended, NodeDemand{*std::move(demand), std::move(mappings)}).first->second;
}

Result<DeviceChoice, Rejection> ClaimFilter::check(const NodeState& node) {
  Result<DeviceChoice, Rejection> choice = choose_devices(node);
  if (!choice) return choice;

  bool reachable = true;
  for (Allocated& each : allocated_) {
    if (!each.binding_failed && node.node.matches_selector(each.claim.allocation()["nodeSelector"])) continue;
    each.in_the_way = true;
    reachable = false;
  }
  if (!reachable) return Rejection{Obstacle::Devices, {"resourceclaim not available on the node"}};
  return choice;
}

Result<DeviceChoice, Rejection> ClaimFilter::choose_devices(const NodeState& node) {
  ClassByResource extended = classes_;
  std::erase_if(extended, [&](const auto& entry) { return node.allocatable.contains(entry.first); });
  const Result<const NodeDemand*> wanted = demand_with(extended);
  if (!wanted) return Rejection{.obstacle = Obstacle::Devices, .error = wanted.error().message};

  const Demand& demand = (*wanted)->demand;
  if (demand.requests.empty()) return DeviceChoice{.wanted = *wanted};
  const NodeDevices& offer = inventory_->devices_on(node.node);
  if (hopeless_ == &demand && !offer.invalid_pool) return rejection_for({});
  Result<std::vector<Pick>, SearchFailure> picks = find_devices(demand, offer);
  if (picks) return DeviceChoice{*wanted, *std::move(picks)};
  if (++nodes_without_fit_ == kNodesBeforeDoubt && demand.wants_no_device_in(inventory_->traits())) hopeless_ = &demand;
  return rejection_for(picks.error());
}

std::vector<kube::ResourceClaim> ClaimFilter::allocated_claims() const {
  std::vector<kube::ResourceClaim> claims;
  for (const Allocated& each : allocated_) claims.push_back(each.claim);
  return claims;
}

kube::ResourceClaim ClaimFilter::claim_to_deallocate(const std::string& idle_group) const {
  const auto is_this_pod = [&](const Json& consumer) {
    return consumer["uid"] == pod_.uid() || consumer["uid"] == idle_group;
  };
  for (const Allocated& each : allocated_) {
    if (each.in_the_way && std::ranges::all_of(each.claim.consumers(), is_this_pod)) return each.claim;
  }
  return {};
}

}  // namespace fauxlet::fakes::scheduler
