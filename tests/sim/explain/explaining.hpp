#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/text.hpp"
#include "sim/explain/explainer.hpp"
#include "sim/explain/output.hpp"
#include "sim/explain/reading/dump.hpp"
#include "sim/explain/simulated.hpp"
#include "sim/world/cluster.hpp"
#include "sim/world/systems.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim::explain {

using Codes = std::vector<std::string>;

inline const std::vector<System>& shipped_systems() {
  static const std::vector<System> kSystems = systems_with({});
  return kSystems;
}

struct Told {
  Codes codes;
  /// With single spaces between its words.
  std::string text;
  /// Whether the pod is said to be stuck or to have failed, with a cause or without.
  bool stuck = false;
};

inline Told tell(const Evidence& evidence, const std::string& pod) {
  const Explanation explanation = Explainer(evidence).explain(pod_named(evidence, "pod/" + pod));
  Told told{.stuck = explanation.unexplained || std::ranges::any_of(explanation.causes(), &Cause::stops_pod)};
  for (const Cause& cause : explanation.causes()) told.codes.emplace_back(name_of(cause.verdict.code));
  std::vector<std::string> words = split(replace_all(to_text(explanation, reports::Colour::Off), "\n", " "), ' ');
  std::erase(words, "");
  told.text = join(words, " ");
  return told;
}

inline Evidence dump_from(const std::string& text) { return read_dump_text("dump.yaml", text, "").evidence; }

/// How a scenario ended for one pod.
struct Ending {
  Told told;
  /// What `kubectl get` would list.
  Json objects;

  /// Without the objects of one kind.
  Evidence dump_without(std::string_view kind) const {
    Json kept = objects;
    std::erase_if(kept.edit_items(), [&](const Json& object) { return object["kind"] == kind; });
    return dump_from(kept.dump());
  }
  Evidence dump() const { return dump_without(""); }
};

/// The scenario must pass, but for the lost device that is to be explained.
inline Ending ending_of(Scenario scenario, const std::string& pod) {
  scenario.allow({{"device-not-injected"}, {"program-failed"}});
  Ending ending;
  PlayOptions options;
  options.inspect = [&](Cluster& cluster) {
    const Evidence evidence = evidence_of(cluster);
    if (evidence.all(kube::kPods).empty()) return;
    ending.told = tell(evidence, pod);
    for (const kube::Resource* kind : relevant_kinds()) {
      for (const auto& [key, object] : evidence.all(*kind)) ending.objects.push(object.json());
    }
  };
  const reports::RunRecord record = play(scenario, options);
  EXPECT_TRUE(record.passed()) << reports::to_text(record, reports::Colour::Off);
  return ending;
}

/// For the pod "p".
inline Ending ending_of(std::string_view body) { return ending_of(scenario_from(body, shipped_systems()), "p"); }

// Pieces of scenarios.

/// The opening of one whose nodes each have a big and a small device. `driver` adds to the driver's keys.
inline std::string gpus(std::string_view cluster = "", std::string_view driver = "") {
  return fmt::format(R"(
cluster: {{{}}}
drivers:
  - {{name: nic.example.com, devices: 4}}
  - {{name: gpu.example.com, {}
      devices: [{{name: d0, attributes: {{model: {{string: big}}, index: {{int: 0}}}}}},
                {{name: d1, attributes: {{model: {{string: small}}, index: {{int: 1}}}}}}]}}
steps:)",
                     cluster, driver);
}

inline std::string step(std::string_view text) { return fmt::format("\n  - {}", text); }

inline std::string claim_with(std::string_view name, std::string_view devices) {
  return step(
      fmt::format("apply: {{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {{name: {}}}, spec: "
                  "{{devices: {{{}}}}}}}",
                  name, devices));
}

/// With one request, "r".
inline std::string claim(std::string_view name, std::string_view exactly = "deviceClassName: gpu.example.com") {
  return claim_with(name, fmt::format("requests: [{{name: r, exactly: {{{}}}}}]", exactly));
}

/// `gpu` in the expression stands for the driver's attributes.
inline std::string gpu_where(std::string_view expression) {
  return fmt::format(R"(deviceClassName: gpu.example.com, selectors: [{{cel: {{expression: "{}"}}}}])",
                     replace_all(expression, "gpu", "device.attributes['gpu.example.com']"));
}

inline std::string pod_with(std::string_view name, std::string_view spec) {
  return step(fmt::format("apply: {{apiVersion: v1, kind: Pod, metadata: {{name: {}}}, spec: {{{}}}}}", name, spec)) +
         step("wait: 10s");
}

/// Its container "main" names the claims. `more` adds to its spec.
inline std::string pod(std::string_view name, const std::vector<std::string>& claims, std::string_view more = "") {
  std::string entries;
  std::string names;
  for (const std::string& each : claims) {
    entries += fmt::format("{{name: {0}, resourceClaimName: {0}}}, ", each);
    names += fmt::format("{{name: {}}}, ", each);
  }
  return pod_with(
      name,
      fmt::format("resourceClaims: [{}], containers: [{{name: main, image: app, resources: {{claims: [{}]}}}}], {}",
                  entries, names, more));
}

}  // namespace fauxlet::sim::explain
