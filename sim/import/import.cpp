#include "sim/import/import.hpp"

#include <fmt/format.h>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "sim/import/setting.hpp"
#include "sim/import/steps.hpp"

namespace fauxlet::sim::importing {
namespace {

std::string description_of(const Excerpt& excerpt) {
  std::vector<std::string> sentences = {fmt::format("Imported from pod/{}.", excerpt.pod().key().str())};
  for (const explain::Cause& cause : excerpt.causes)
    sentences.push_back(fmt::format("Reproduces {}.", name_of(cause.verdict.code)));
  const explain::CheckedLink* suspect = excerpt.explanation.suspect();
  if (excerpt.causes.empty()) {
    sentences.push_back(suspect == nullptr
                            ? "The dump shows no cause for a missing device."
                            : fmt::format("Assumes {}, which is only suspected.", name_of(suspect->verdict.code)));
  }
  if (const auto& symptom = excerpt.explanation.unexplained; symptom && excerpt.bound())
    sentences.push_back(fmt::format("Its state, {}, is not reproduced.", symptom->state));
  if (excerpt.has_stand_ins) sentences.emplace_back("What the report lacks is made up.");
  return join(sentences, " ");
}

}  // namespace

std::string scenario_for(const explain::Evidence& evidence, const kube::Pod& pod) {
  const Excerpt excerpt = Excerpt::of(evidence, pod);
  Json scenario = setting_of(excerpt);
  scenario.set("apiVersion", "fauxlet/v1").set("kind", "Scenario").set("name", pod.name());
  scenario.set("description", description_of(excerpt));

  const YamlStyle style{.flow_width = 116, .leading_keys = {"apiVersion",
                                                            "kind",
                                                            "pod",
                                                            "name",
                                                            "description",
                                                            "cluster",
                                                            "drivers",
                                                            "devicePlugins",
                                                            "apply",
                                                            "patch",
                                                            "expect",
                                                            "metadata",
                                                            "driver",
                                                            "method",
                                                            "schedulerName",
                                                            "resourceClaims",
                                                            "initContainers",
                                                            "containers",
                                                            "image",
                                                            "request",
                                                            "nodeName",
                                                            "pool",
                                                            "resourceClaimName",
                                                            "state"}};
  std::string text = to_yaml(scenario, style) + "steps:\n";
  // Written one by one, so that no step is folded into braces.
  for (const auto& steps : {staging_steps(excerpt), expecting_steps(excerpt)}) {
    for (const Json& step : steps) text += "  - " + replace_all(trim(to_yaml(step, style)), "\n", "\n    ") + "\n";
  }
  return text;
}

}  // namespace fauxlet::sim::importing
