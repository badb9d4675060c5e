#pragma once

#include "fauxlet/core/random.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/work_queue.hpp"

namespace fauxlet::fakes::kubelet {

// How long a real kubelet's own work takes, roughly. Each lets a state be seen that a person would see.
inline constexpr Duration kProcessStartTime = 300ms;
inline constexpr Duration kPodSourceStartTime = 700ms;
inline constexpr Duration kPluginDiscoveryTime = 100ms;
inline constexpr Duration kSyncTime = 300ms;
inline constexpr Duration kExitNoticeTime = 800ms;
inline constexpr Duration kFirstProbeTime = 500ms;
inline constexpr Duration kTearDownTime = 800ms;

// Kubernetes's intervals.
inline constexpr Duration kStatusRepairPeriod = 10s;
inline constexpr Duration kLeaseRenewalPeriod = 10s;
inline constexpr Duration kEvictionPeriod = 10s;
inline constexpr Duration kSyncRetryPeriod = 10s;
inline constexpr Duration kResyncPeriod = 1min;
inline constexpr Duration kClaimReconcilePeriod = 1min;
inline constexpr Duration kSliceWipeDelay = 30s;
inline constexpr Duration kDevicePluginGrace = 5min;
inline constexpr Duration kShortestGrace = 2s;
/// Of mounts and plugin registrations.
inline constexpr kube::BackOff kOperationBackOff{500ms, 122s};
inline constexpr kube::BackOff kApiBackOff{200ms, 7s};

/// The period, and up to half as much again.
inline Duration jittered(Random& random, Duration period) { return random.between(period, period + period / 2); }

}  // namespace fauxlet::fakes::kubelet
