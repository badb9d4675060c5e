#include "fakes/kubelet/containers/prober.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "fakes/kubelet/containers/container_events.hpp"
#include "fakes/kubelet/containers/environment.hpp"
#include "fakes/kubelet/delays.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/waiting.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

const Probe kContainerUnhealthy("kubelet/probe-kills-container", "A container fails its startup or liveness probe");

constexpr Duration kShortestEagerPause = 10ms;

struct ProbeNames {
  std::string_view field;
  std::string_view title;
};
constexpr std::array<ProbeNames, 3> kProbeNames{
    {{"startupProbe", "Startup"}, {"livenessProbe", "Liveness"}, {"readinessProbe", "Readiness"}}};

Duration period_of(const Json& probe) {
  return from_seconds(std::max<std::int64_t>(probe["periodSeconds"].integer(), 1));
}

/// The first of the times `first + N * period` by which the initial delay has passed.
Time first_due(const Json& probe, Time first, Time container_started) {
  const Duration early = container_started + from_seconds(probe["initialDelaySeconds"].integer()) - first;
  const Duration period = period_of(probe);
  return early <= 0s ? first : first + (early + period - 1ns) / period * period;
}

/// A command's `$(NAME)` stands for a variable that the container's spec gives a plain value.
Result<runtime::ProbeRequest> probe_request(const Json& probe, const Json& container) {
  auto request = request_for(probe, container);
  if (!request || request->command.empty()) return request;
  Variables plain;
  for (const Json& entry : container["env"].items()) plain[entry["name"].str()] = entry["value"].str();
  for (std::string& word : request->command) word = expand(word, plain);
  return request;
}

}  // namespace

struct Prober::Target {
  Context& context;
  std::function<void()> on_change;
  Json container;
  runtime::ContainerStatus instance;
  ContainerEvents events;
  Latch dropped;
  Health health;
  bool winding_down = false;
};

Result<runtime::ProbeRequest> request_for(const Json& handler, const Json& container) {
  using Kind = runtime::ProbeRequest::Kind;
  runtime::ProbeRequest request;
  request.timeout = from_seconds(handler["timeoutSeconds"].integer(1));
  Json port;
  if (handler.has("httpGet")) {
    request.kind = Kind::Http;
    request.path = handler["httpGet"]["path"].str();
    request.host = handler["httpGet"]["host"].str();
    request.https = handler["httpGet"]["scheme"] == "HTTPS";
    for (const Json& header : handler["httpGet"]["httpHeaders"].items())
      request.headers.emplace_back(header["name"].str(), header["value"].str());
    port = handler["httpGet"]["port"];
  } else if (handler.has("grpc")) {
    request.kind = Kind::Grpc;
    request.path = handler["grpc"]["service"].str();
    port = handler["grpc"]["port"];
  } else {
    request.kind = handler.has("tcpSocket") ? Kind::Tcp : Kind::Exec;
    request.host = handler["tcpSocket"]["host"].str();
    request.command = handler["exec"]["command"].strings();
    port = handler["tcpSocket"]["port"];
  }
  if (port.is_string()) {
    const Json& named = container["ports"].item_with("name", port.str());
    if (named.is_null()) return Error{fmt::format("strconv.Atoi: parsing {}: invalid syntax", quote(port.str()))};
    port = named["containerPort"];
  }
  request.port = static_cast<int>(port.integer());
  return request;
}

void Prober::follow(const kube::Pod& pod, const Observation& seen) {
  std::map<std::string, std::shared_ptr<Target>> current;
  for (const Json& container : pod.all_containers()) {
    const bool probed = std::ranges::any_of(kProbeNames, [&](const auto& names) { return container.has(names.field); });
    if (!probed || !seen.is_running(container)) continue;
    const runtime::ContainerStatus& instance = *seen.instance(container);
    if (auto known = targets_.extract(instance.id)) {
      current.insert(std::move(known));
      continue;
    }
    const auto target = std::make_shared<Target>(Target{
        context_, on_change_, container, instance, {context_.events, pod, container}, Latch(context_.executor), {}});
    current[instance.id] = target;
    if (container.has("startupProbe")) {
      context_.executor.spawn(keep_probing(target, Kind::Startup));
    } else {
      begin_steady_probes(target);
    }
  }
  for (const auto& [id, ended] : targets_) ended->dropped.open();
  targets_ = std::move(current);
}

void Prober::wind_down() {
  for (const auto& [id, target] : targets_) target->winding_down = true;
}

std::map<std::string, Health> Prober::health() const {
  std::map<std::string, Health> health;
  for (const auto& [id, target] : targets_) health[id] = target->health;
  return health;
}

void Prober::begin_steady_probes(const std::shared_ptr<Target>& target) {
  Executor& executor = target->context.executor;
  if (target->container.has("readinessProbe")) executor.spawn(keep_probing(target, Kind::Readiness));
  if (target->container.has("livenessProbe") && !target->instance.inert) {
    executor.spawn(keep_probing(target, Kind::Liveness));
  }
}

Task<> Prober::keep_probing(std::shared_ptr<Target> target, Kind kind) {
  Executor& executor = target->context.executor;
  const ProbeNames& names = kProbeNames.at(static_cast<std::size_t>(kind));
  const Json probe = target->container[names.field];
  const auto request = probe_request(probe, target->container);
  if (!request) {
    target->events.warning("Unhealthy", fmt::format("{} probe errored and resulted in unknown state: {}", names.title,
                                                    request.error().message));
    co_return;
  }

  // Only readiness is probed as soon as a container is seen to run.
  const Duration lead = kind == Kind::Readiness ? kFirstProbeTime : period_of(probe);
  Time due = first_due(probe, executor.now() + lead, target->instance.started);
  Wait why = due - executor.now() <= kFirstProbeTime ? Wait::Work : Wait::Deadline;
  // Positive for passes in a row, negative for failures.
  std::int64_t streak = 0;
  if (target->instance.outside && kind != Kind::Liveness && probe["successThreshold"].integer(1) == 1) {
    // In place of a readiness probe's first turn, which would come before any real program listens.
    if (why == Wait::Work) due += period_of(probe);
    why = Wait::Periodic;
    const Time from = target->instance.started + from_seconds(probe["initialDelaySeconds"].integer());
    const bool passed = co_await try_eagerly(target, *request, from, due);
    if (passed && !conclude(target, kind, {})) co_return;
  }
  while (true) {
    co_await target->dropped.wait_for(due - executor.now(), why);
    if (target->dropped.is_open() || (target->winding_down && kind != Kind::Readiness)) break;
    Result<> outcome;
    if (!target->instance.inert)
      outcome = co_await target->context.runtime.probe(executor, target->instance.id, *request);
    if (target->dropped.is_open()) break;

    if (!outcome)
      target->events.warning("Unhealthy", fmt::format("{} probe failed: {}", names.title, outcome.error().message));
    streak = outcome ? std::max<std::int64_t>(streak, 0) + 1 : std::min<std::int64_t>(streak, 0) - 1;
    const bool decided =
        streak >= probe["successThreshold"].integer(1) || -streak >= probe["failureThreshold"].integer(3);
    if (decided && !conclude(target, kind, outcome)) break;
    due = std::max(due + period_of(probe), executor.now());
    why = target->instance.inert ? Wait::Deadline : Wait::Periodic;
  }
}

Task<bool> Prober::try_eagerly(std::shared_ptr<Target> target, runtime::ProbeRequest request, Time from, Time until) {
  Executor& executor = target->context.executor;
  for (Time due = std::max(from, executor.now()); due < until;) {
    co_await target->dropped.wait_for(due - executor.now(), Wait::Deadline);
    if (target->dropped.is_open() || target->winding_down) break;
    const Result<> outcome = co_await target->context.runtime.probe(executor, target->instance.id, request);
    if (outcome) co_return !target->dropped.is_open();
    due = executor.now() + std::max<Duration>(kShortestEagerPause, (executor.now() - from) / 8);
  }
  co_return false;
}

bool Prober::conclude(const std::shared_ptr<Target>& target, Kind kind, const Result<>& outcome) {
  const bool passed = outcome.ok();
  Health& health = target->health;
  if (kind == Kind::Readiness) {
    if (std::exchange(health.ready, passed) != passed) target->on_change();
    return !target->instance.inert;
  }
  if (kind == Kind::Liveness && passed) return true;

  if (passed) {
    health.started = true;
    begin_steady_probes(target);
  } else {
    health.failure = kind == Kind::Startup ? Health::Failure::Startup : Health::Failure::Liveness;
    target->context.executor.reach(kContainerUnhealthy);
    target->context.runtime.blame(
        target->instance.id,
        kind == Kind::Startup ? "was killed by its startup probe" : "was killed by its liveness probe",
        outcome.error());
  }
  target->on_change();
  return false;
}

}  // namespace fauxlet::fakes::kubelet
