#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "fakes/apiserver/http/tables/cells.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::apiserver::http::tables {

namespace {

struct Restarts {
  std::int64_t count = 0;
  std::string latest;

  void add(const Json& status) {
    count += status["restartCount"].integer();
    latest = std::max(latest, status["lastState"]["terminated"]["finishedAt"].str());
  }
};

/// A pod in the few words of its row.
class PodSummary {
 public:
  explicit PodSummary(const Row& row) : pod_(kube::Object(row.object)), now_(row.now) {
    state_ = or_else(pod_.status()["reason"].str(), pod_.phase());
    if (pod_.condition("PodScheduled")["reason"] == "SchedulingGated") state_ = "SchedulingGated";
    if (read_init_containers() || pod_.condition_is_true("Initialized")) read_containers();
    if (pod_.deleting() && pod_.status()["reason"] == "NodeLost") {
      state_ = "Unknown";
    } else if (pod_.deleting() && !pod_.finished()) {
      state_ = "Terminating";
    }
  }

  std::string readiness() const {
    const auto sidecars = static_cast<std::size_t>(std::ranges::count_if(pod_.init_containers(), kube::is_sidecar));
    return fmt::format("{}/{}", ready_, pod_.containers().size() + sidecars);
  }
  std::string state() const { return state_; }
  std::string restarts() const {
    if (restarts_.count == 0 || restarts_.latest.empty()) return std::to_string(restarts_.count);
    return fmt::format("{} ({} ago)", restarts_.count, time_since(restarts_.latest, now_));
  }

 private:
  static std::string how_it_ended(const Json& terminated) {
    if (!terminated["reason"].empty()) return terminated["reason"].str();
    const std::int64_t signal = terminated["signal"].integer();
    return signal != 0 ? fmt::format("Signal:{}", signal)
                       : fmt::format("ExitCode:{}", terminated["exitCode"].integer());
  }

  /// False if one of them holds the pod up.
  bool read_init_containers() {
    const Json& statuses = pod_.status()["initContainerStatuses"];
    for (std::size_t i = 0; i < statuses.size(); ++i) {
      const Json& status = statuses.item(i);
      const bool sidecar = kube::is_sidecar(pod_.spec()["initContainers"].item_with("name", status["name"].str()));
      restarts_.add(status);
      if (sidecar) sidecar_restarts_.add(status);
      const Json& terminated = status["state"]["terminated"];
      if (!terminated.is_null() && terminated["exitCode"].integer() == 0) continue;
      if (sidecar && status["started"].boolean()) {
        ready_ += status["ready"].boolean() ? 1 : 0;
        continue;
      }
      const std::string& waiting = status["state"]["waiting"]["reason"].str();
      if (!terminated.is_null()) {
        state_ = "Init:" + how_it_ended(terminated);
      } else if (!waiting.empty() && waiting != "PodInitializing") {
        state_ = "Init:" + waiting;
      } else {
        state_ = fmt::format("Init:{}/{}", i, pod_.init_containers().size());
      }
      return false;
    }
    return true;
  }

  /// The first container that does not run gives the state.
  void read_containers() {
    restarts_ = sidecar_restarts_;
    std::string trouble;
    std::string failure;
    bool any_runs = false;
    for (const Json& status : pod_.status()["containerStatuses"].items()) {
      restarts_.add(status);
      const Json& state = status["state"];
      const Json& terminated = state["terminated"];
      if (trouble.empty()) trouble = terminated.is_null() ? state["waiting"]["reason"].str() : how_it_ended(terminated);
      if (failure.empty() && terminated["exitCode"].integer() != 0) failure = how_it_ended(terminated);
      if (state.has("running") && status["ready"].boolean()) {
        any_runs = true;
        ++ready_;
      }
    }
    if (!trouble.empty()) state_ = trouble;
    if (state_ != "Completed") return;
    state_ = any_runs && pod_.ready() ? "Running" : or_else(failure, any_runs ? "NotReady" : "Completed");
  }

  kube::Pod pod_;
  Time now_;
  std::string state_;
  int ready_ = 0;
  Restarts restarts_;
  Restarts sidecar_restarts_;
};

Json readiness_gates(const Row& row) {
  const kube::Object pod(row.object);
  const auto gates = row.spec()["readinessGates"].items();
  if (gates.empty()) return kNone;
  const auto is_open = [&](const Json& gate) { return pod.condition_is_true(gate["conditionType"].str()); };
  return fmt::format("{}/{}", std::ranges::count_if(gates, is_open), gates.size());
}

}  // namespace

Columns pod_columns(std::string_view kind) {
  if (kind != "Pod") return {};
  return {name_column(),
          {"Ready", [](const Row& row) { return PodSummary(row).readiness(); }},
          {"Status", [](const Row& row) { return PodSummary(row).state(); }},
          {"Restarts", [](const Row& row) { return PodSummary(row).restarts(); }},
          age_column(),
          wide(text_column("IP", ".status.podIP", kNone)),
          wide(text_column("Node", ".spec.nodeName", kNone)),
          wide(text_column("Nominated Node", ".status.nominatedNodeName", kNone)),
          wide({"Readiness Gates", readiness_gates})};
}

}  // namespace fauxlet::fakes::apiserver::http::tables
