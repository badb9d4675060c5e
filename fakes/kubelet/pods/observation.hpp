#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "fakes/runtime/state.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::kubelet {

/// What the probes have found of one running container.
struct Health {
  enum class Failure : std::uint8_t { None, Startup, Liveness };

  bool started = false;
  bool ready = false;
  Failure failure = Failure::None;
};

/// Why a container did not start: the `reason` and `message` of its waiting state.
struct StartFailure {
  std::string reason;
  std::string message;
};

/// A pod as its worker last saw it. An instance is one creation of a container, and is running or has exited.
struct Observation {
  runtime::PodState state;
  /// Both by instance ID.
  std::map<std::string, Health> health;
  std::map<std::string, std::string> termination_messages;
  /// By container name.
  std::map<std::string, StartFailure> failures;

  /// Null unless the newest one is ready.
  const runtime::SandboxStatus* sandbox() const;

  /// Whether a container or the sandbox has ended since this was seen.
  bool misses_an_end_in(const runtime::PodState& now) const;

  // These take a container of the pod's spec.
  /// The newest instance but `skip`, or null.
  const runtime::ContainerStatus* instance(const Json& container, int skip = 0) const;
  bool has_run_in_sandbox(const Json& container) const;
  bool is_running(const Json& container) const;
  bool is_started(const Json& container) const;
  bool is_ready(const Json& container) const;
  Health health_of(const Json& container) const;
};

}  // namespace fauxlet::fakes::kubelet
