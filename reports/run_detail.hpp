#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fauxlet/core/time.hpp"

namespace fauxlet::reports {

// All times are virtual, since the run began.

/// One mark on the timeline.
struct Moment {
  Duration time{};
  /// Mostly the name of a component.
  std::string lane;
  /// "step", "fault", "write", "request", "event", "call", "container", "component", "log", "probe" or "clock".
  std::string kind;
  std::string text;
  /// An error, a refusal or a warning.
  bool trouble = false;
};

struct Timeline {
  std::vector<Moment> moments;
  /// How many are left out of the middle of a long run, and the times of the first and the last of them.
  std::uint64_t left_out = 0;
  Duration left_out_from{};
  Duration left_out_to{};
};

/// One stage on a device's way to a container.
struct ChainLink {
  /// None if the stage was never reached.
  std::optional<Duration> time;
  std::vector<std::string> facts;
  /// The last thing that went wrong here, even if the stage was reached later.
  std::string error;
};

/// How far one of a pod's claims got.
struct ClaimChain {
  /// Its name in the pod's `spec.resourceClaims`; empty for the claim that stands for extended resources.
  std::string entry;
  ChainLink claim;
  ChainLink allocation;
  ChainLink reservation;
  ChainLink prepare;
  ChainLink cdi;
  ChainLink container;
};

/// The runtime's latest attempt at one of a pod's containers.
struct ContainerRecord {
  std::string name;
  /// "created", "running", "exited with CODE" or "refused: ERROR".
  std::string state;
  std::vector<std::string> cdi_devices;
  std::string cpuset;
};

/// A pod as it was last seen.
struct PodRecord {
  /// "namespace/name".
  std::string name;
  std::string node;
  std::string phase;
  /// Why it is not scheduled, or has failed.
  std::string message;
  Duration created{};
  std::optional<Duration> deleted;
  std::vector<ClaimChain> claims;
  std::vector<ContainerRecord> containers;
};

/// The course of one run, as the HTML report shows it. Its size is bounded.
struct RunDetail {
  Timeline timeline;
  std::vector<PodRecord> pods;
  std::uint64_t pods_left_out = 0;
};

}  // namespace fauxlet::reports
