#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "fakes/kubelet/context.hpp"
#include "fakes/kubelet/pods/observation.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::kubelet {

/// What a probe's or a hook's `exec`, `httpGet`, `tcpSocket` or `grpc` asks of a container.
Result<runtime::ProbeRequest> request_for(const Json& handler, const Json& container);

/// Probes the running containers of one pod. An inert container always passes, so it is probed only until it is
/// ready.
class Prober {
 public:
  Prober(Context& context, std::function<void()> on_change) : context_(context), on_change_(std::move(on_change)) {}

  /// Begins to probe the instances that are new, and drops those that have exited.
  void follow(const kube::Pod& pod, const Observation& seen);
  /// For a pod that is being stopped: only readiness is probed from now on.
  void wind_down();
  std::map<std::string, Health> health() const;

 private:
  enum class Kind : std::uint8_t { Startup, Liveness, Readiness };
  struct Target;

  static void begin_steady_probes(const std::shared_ptr<Target>& target);
  static Task<> keep_probing(std::shared_ptr<Target> target, Kind kind);
  /// Seconds on the wall clock are not free, so an outside program that is starting is also probed between the
  /// regular turns. Only a pass counts.
  static Task<bool> try_eagerly(std::shared_ptr<Target> target, runtime::ProbeRequest request, Time from, Time until);
  /// Returns whether to go on.
  static bool conclude(const std::shared_ptr<Target>& target, Kind kind, const Result<>& outcome);

  Context& context_;
  std::function<void()> on_change_;
  /// By instance ID.
  std::map<std::string, std::shared_ptr<Target>> targets_;
};

}  // namespace fauxlet::fakes::kubelet
