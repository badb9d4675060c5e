#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/steps/verbs.hpp"
#include "sim/steps/writes.hpp"

namespace fauxlet::sim {
namespace {

/// Parsed once a process.
const std::vector<Json>& manifests_of(const System& system) {
  static std::map<std::string, std::vector<Json>, std::less<>> parsed;
  if (const auto known = parsed.find(system.manifests); known != parsed.end()) return known->second;
  std::vector<Json> manifests;
  for (const Field& document : Field::parse("the manifests of " + system.name, system.manifests))
    manifests.push_back(document.json());
  return parsed[std::string(system.manifests)] = std::move(manifests);
}

bool is_workload(const Json& manifest) { return manifest["kind"] == "Deployment" || manifest["kind"] == "DaemonSet"; }

void add_args(std::vector<Json>& manifests, const Field& args) {
  if (!args.given()) return;
  const auto main = std::ranges::find_if(manifests, is_workload);
  if (main == manifests.end()) args.fail_at_key("this system runs no container, so it takes no args");
  Json& container = main->edit_at({"spec", "template", "spec", "containers"}).edit_items().at(0);
  for (const std::string& argument : args.texts()) container.edit("args").push(argument);
}

bool is_rolled_out(const Cluster& cluster, const kube::Object& manifest) {
  const bool is_daemon_set = manifest.kind() == "DaemonSet";
  const kube::Resource& resource = is_daemon_set ? kube::kDaemonSets : kube::kDeployments;
  const kube::Object workload = cluster.objects().peek(resource, key_within(resource, manifest.ns(), manifest.name()));
  const Json& status = workload.status();
  const std::int64_t wanted =
      (is_daemon_set ? status["desiredNumberScheduled"] : workload.spec()["replicas"]).integer();
  return workload && status["observedGeneration"].integer() == workload.generation() &&
         status[is_daemon_set ? "updatedNumberScheduled" : "updatedReplicas"].integer() == wanted &&
         status[is_daemon_set ? "numberAvailable" : "availableReplicas"].integer() == wanted;
}

/// The last lines that the system's containers logged, which is where a program says why it gave up.
class LastWords {
 public:
  explicit LastWords(Trace& trace)
      : observation_(trace.observe([this](const TraceEntry& entry) {
          const auto* log = entry.as<Logged>();
          if (log != nullptr && entry.component.starts_with("container/"))
            lines_[std::string(entry.component)] = log->line;
        })) {}

  std::vector<std::string> lines() const {
    std::vector<std::string> all;
    for (const auto& [component, line] : lines_) all.push_back(component + ": " + line);
    return all;
  }

 private:
  std::map<std::string, std::string> lines_;
  Subscription observation_;
};

void await_ready(Stage& stage, const System& system, const std::vector<Json>& manifests, const LastWords& last_words) {
  for (const Json& manifest : manifests) {
    const kube::Object object(manifest);
    if (!is_workload(manifest) || stage.reach([&] { return is_rolled_out(stage.cluster(), object); })) continue;
    throw reports::Failure{
        .code = "step",
        .message = fmt::format("{} {} of {} did not become ready within 3m", object.kind(), object.name(), system.name),
        .details = last_words.lines()};
  }
  stage.finish(Wait::Work);
}

}  // namespace

Action read_install(const Field& value, const Field& step, StepContext& context) {
  const auto system = std::ranges::find(context.systems, value.text(), &System::name);
  if (system == context.systems.end()) {
    std::vector<std::string> known;
    for (const System& each : context.systems) known.push_back(each.name);
    value.fail(unknown_message("system", value.text(), known));
  }
  std::vector<Json> manifests = manifests_of(*system);
  add_args(manifests, step["args"]);
  for (const Json& manifest : manifests) context.kinds.learn(manifest);
  context.runs_programs = true;

  return [&system = *system, manifests = std::move(manifests), waits = step["ready"].flag_or(true)](Stage& stage) {
    const LastWords last_words(stage.cluster().world().trace());
    stage.cluster().enable_programs(system);
    for (const Json& manifest : manifests) {
      const kube::ApiResult<> applied = apply_manifest(stage, manifest);
      if (!applied)
        fail_step(fmt::format("the API server refused a manifest of {}: {}", system.name, applied.error().message));
    }
    stage.cluster().enable_admission(system);
    if (waits) await_ready(stage, system, manifests, last_words);
  };
}

}  // namespace fauxlet::sim
