#include "sim/steps/rollout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "sim/steps/writes.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::ptrdiff_t kLinesPerContainer = 5;
constexpr std::size_t kMostLastWords = 30;

bool is_rolled_out(const Cluster& cluster, const kube::Object& manifest) {
  const kube::Resource resource = cluster.objects().find_resource(manifest.api_version(), manifest.kind()).value();
  const kube::Object workload = cluster.objects().peek(resource, key_within(resource, manifest.ns(), manifest.name()));
  const Json& status = workload.status();
  if (!workload || status["observedGeneration"].integer() != workload.generation()) return false;
  const auto all_are = [&status](std::int64_t wanted, std::initializer_list<std::string_view> counts) {
    return std::ranges::all_of(counts, [&](std::string_view count) { return status[count].integer() == wanted; });
  };
  if (resource == kube::kDaemonSets)
    return all_are(status["desiredNumberScheduled"].integer(), {"updatedNumberScheduled", "numberAvailable"});
  // Until the old pods are gone, those that are available may be old ones.
  const std::int64_t wanted = workload.spec()["replicas"].integer();
  const Json& strategy = workload.spec()["updateStrategy"];
  const bool keeps_old_pods = strategy["type"] == "OnDelete" || strategy["rollingUpdate"]["partition"].integer() > 0;
  return all_are(wanted, {"replicas", "availableReplicas"}) && (keeps_old_pods || all_are(wanted, {"updatedReplicas"}));
}

/// The last lines that the containers logged, which is where a program says why it gave up.
std::vector<std::string> last_words(Runner& runner, const kube::Object& workload) {
  std::vector<std::string> words;
  const std::string ns = key_within(kube::kPods, workload.ns(), "").ns;
  for (const kube::Pod pod :
       objects_labelled(runner, kube::kPods, ns, workload.spec().at({"template", "metadata", "labels"}))) {
    for (const Json& container : pod.all_containers()) {
      const auto* known = runner.cluster().history().container(pod.uid(), container["name"].str());
      if (pod.ready() || known == nullptr || !known->created || words.size() >= kMostLastWords) continue;
      const fakes::ContainerRef& ran = known->created->container;
      const std::vector<std::string> lines =
          split(trim(runner.cluster().machine(ran.node)->runtime().log(ran.id)), '\n');
      for (auto line = lines.end() - std::min(kLinesPerContainer, std::ssize(lines)); line != lines.end(); ++line)
        words.push_back(ran.component().str() + ": " + *line);
    }
  }
  return words;
}

}  // namespace

bool is_workload(const Json& manifest) {
  return manifest["kind"] == "Deployment" || manifest["kind"] == "DaemonSet" || manifest["kind"] == "StatefulSet";
}

void await_rollout(Runner& runner, const kube::Object& workload, std::string_view whose, Duration limit) {
  if (runner.reach([&] { return is_rolled_out(runner.cluster(), workload); }, limit)) return;
  throw reports::Failure{.code = "step",
                         .message = fmt::format("{} {} of {} did not become ready within {}", workload.kind(),
                                                workload.name(), whose, format_duration(limit)),
                         .details = last_words(runner, workload)};
}

}  // namespace fauxlet::sim
