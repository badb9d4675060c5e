#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/console.hpp"
#include "sim/run/play.hpp"
#include "sim/scenario/scenario.hpp"

namespace fauxlet::sim {

/// `body` is all that follows a scenario's first two lines, so its own first line is line 3.
inline Scenario scenario_from(std::string_view body, const std::vector<System>& systems) {
  return read_scenario(Field::parse("test.yaml", "apiVersion: fauxlet/v1\nkind: Scenario" + std::string(body)).at(0),
                       systems);
}

inline reports::RunRecord play_text(std::string_view body, const std::vector<System>& systems = {},
                                    const PlayOptions& options = {}) {
  return play(scenario_from(body, systems), options);
}

/// What the console says of the run's failure; empty if it passed.
inline std::string failure_of(std::string_view body, const std::vector<System>& systems = {}) {
  const reports::RunRecord record = play_text(body, systems);
  return record.passed() ? "" : reports::to_text(record.failures.front(), reports::Colour::Off);
}

/// A system without manifests whose image, of the same name, runs this program.
inline std::vector<System> system_of(const std::string& name, Program program) {
  return {{.name = name, .builtins = {{name, name, std::move(program)}}}};
}

/// A driver, and a first step that applies a claim and a pod "user" whose container "main" has it.
inline const std::string kPodWithDevice = R"(
drivers: [{name: gpu.example.com, devices: 1}]
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: user, labels: {app: user}}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}])";

}  // namespace fauxlet::sim
