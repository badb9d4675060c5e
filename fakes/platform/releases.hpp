#pragma once

#include <climits>

#include "fakes/platform/features.hpp"

// This table names all that differs between the releases of Kubernetes, beside the gates and optional APIs in
// features.cpp and the fields in the schema table. To add a release, review each row.
namespace fauxlet::fakes::releases {

/// The minor versions that behave in some way, from the first to the last.
struct Behaviour {
  int first = 0;
  int last = INT_MAX;

  constexpr bool in(int minor_version) const { return first <= minor_version && minor_version <= last; }
  bool in(const Features& features) const { return in(features.minor_version()); }
};

// These are about the API as a whole.
inline constexpr Behaviour kHasDra{34};
/// The rules of kinds are written for 1.34, so what came later is screened.
inline constexpr Behaviour kHasNewerFields{35};
inline constexpr Behaviour kChecksGateDependencies{35};
/// A WebSocket opens with a GET, and must be allowed to create as well.
inline constexpr Behaviour kStreamsNeedCreate{35};

// These are about claims and slices.
inline constexpr Behaviour kExplainsQualifiedNames{35};
inline constexpr Behaviour kSelectorsHaveListFunctions{35};
/// Earlier, `tolerations` and `distinctAttribute` were kept whatever the gates.
inline constexpr Behaviour kDropsAllGatedClaimFields{35};
inline constexpr Behaviour kWarnsOfUppercaseDrivers{35};
inline constexpr Behaviour kEmptyAttributeIsInvalid{35};
inline constexpr Behaviour kCountersStayWithinSlice{0, 34};
/// A slice whose devices have taints or counters holds 64 of them, and not 128.
inline constexpr Behaviour kCostlySlicesAreSmaller{35};
inline constexpr Behaviour kHasListAttributes{36};
inline constexpr Behaviour kSlicesSelectableByPool{37};
/// Earlier, a claim that Kubernetes made held up its owner's deletion.
inline constexpr Behaviour kGeneratedClaimsDoNotBlock{35};

// These are about device taints.
inline constexpr Behaviour kTaintRulesHaveOwnGate{35};
inline constexpr Behaviour kHasTaintEffectNone{35};
inline constexpr Behaviour kDevicesHaveSixteenTaints{35};
inline constexpr Behaviour kTaintRulesHaveStatus{35};
inline constexpr Behaviour kNewEffectRestartsTaintRule{36};
inline constexpr Behaviour kTaintRulesAreBeta{36, 36};
inline constexpr Behaviour kTaintRulesAreStable{37};

// These are about scheduling and the kubelet.
inline constexpr Behaviour kAllocatesFromWholePools{35};
/// A node is the better the earlier the subrequests that it meets.
inline constexpr Behaviour kRanksSubrequests{35};
/// Claims take over an extended resource from a device plugin that has no devices left.
inline constexpr Behaviour kClaimsReplaceEmptyPlugins{35};
/// An init container may use the extended resource requests of several other containers.
inline constexpr Behaviour kInitContainersBorrowDevices{35};
inline constexpr Behaviour kHasNodeAllocatableClaims{36};
/// A pod's status lists what its claims take of the node as mappings, and no longer by container.
inline constexpr Behaviour kNodeAllocatableIsMapped{37};
inline constexpr Behaviour kAsksOnlyListedHealthServices{37};
inline constexpr Behaviour kKeepsSeveralDevicePluginEndpoints{37};
inline constexpr Behaviour kCountsFullDevicesForAll{37};
inline constexpr Behaviour kOmitsConfigListOfAllRequests{37};

// These are about storage.
inline constexpr Behaviour kCapitalisesStatefulSetEvents{35};

// These are about PodGroups.
inline constexpr Behaviour kWorkloadsWithoutPodGroups{35, 35};
inline constexpr Behaviour kDropsPodGroupPriority{36, 36};
inline constexpr Behaviour kPodGroupsAreBeta{37};
inline constexpr Behaviour kGangsFollowWorkloadGate{37};
inline constexpr Behaviour kGangSizeMayChange{37};
inline constexpr Behaviour kDefaultsDisruptionMode{37};
inline constexpr Behaviour kPodGroupIsInitiallyScheduled{37};

}  // namespace fauxlet::fakes::releases
