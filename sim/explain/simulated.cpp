#include "sim/explain/simulated.hpp"

#include <algorithm>

#include "fakes/platform/gated_kinds.hpp"
#include "fakes/runtime/last_words.hpp"
#include "fakes/runtime/spec_cache.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/explain/explainer.hpp"
#include "sim/explain/output.hpp"
#include "sim/explain/wording.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim::explain {
namespace {

/// Drivers write into the usual ones, whichever the runtime reads.
std::vector<std::string> spec_directories_of(Machine& machine) {
  std::vector<std::string> directories = machine.host().spec().runtime.cdi_spec_dirs;
  for (const std::string_view usual : {cdi::kDynamicDirectory, cdi::kStaticDirectory}) {
    if (std::ranges::count(directories, usual) == 0) directories.emplace(directories.begin(), usual);
  }
  return directories;
}

bool mounts_plugin_registry(const fakes::ContainerCreated& container) {
  return std::ranges::any_of(container.mounts, [](const auto& mount) {
    return is_within("/var/lib/kubelet/plugins_registry", clean_path(mount.second));
  });
}

class SimulatedNodes final : public NodeFacts {
 public:
  explicit SimulatedNodes(Cluster& cluster) : cluster_(cluster) {
    for (const History::Call& call : cluster.history().calls()) {
      for (const std::string& claim : call.started.claims) {
        auto& errors = unprepare_errors_[{call.started.node, claim}];
        errors.erase(call.started.driver);
        if (call.started.method == "NodeUnprepareResources" && !call.error.empty())
          errors[call.started.driver] = call.error;
      }
    }
  }

  std::optional<bool> registered(const std::string& node, const std::string& driver) const override {
    Machine* machine = cluster_.machine(node);
    if (machine == nullptr || !machine->kubelet().running()) return std::nullopt;
    return cluster_.history().registered(node, driver);
  }

  std::optional<HeldClaim> held(const kube::Pod& pod, const kube::ResourceClaim& claim) const override {
    const auto& claims = cluster_.history().claims();
    const auto found = claims.find({pod.node_name(), claim.uid()});
    if (found == claims.end() || !found->second.pods.contains(pod.uid())) return HeldClaim();
    HeldClaim held{.prepared = found->second.prepared};
    const auto errors = unprepare_errors_.find({pod.node_name(), claim.name()});
    if (errors != unprepare_errors_.end()) held.unprepare_errors = errors->second;
    return held;
  }

  std::optional<cdi::Resolution> resolve(const std::string& node, const std::string& id) const override {
    Machine* machine = cluster_.machine(node);
    if (machine == nullptr) return std::nullopt;
    if (!specs_.contains(node)) {
      specs_.emplace(node, std::pair(fakes::runtime::read_specs(machine->host().spec().runtime, machine->host().disk()),
                                     cdi::Registry(spec_directories_of(*machine))));
      specs_.at(node).second.read_all(machine->host().disk());
    }
    const cdi::Resolution by_runtime = specs_.at(node).first.resolve(id);
    return by_runtime.outcome == cdi::Resolution::Outcome::Resolved ? by_runtime : specs_.at(node).second.resolve(id);
  }

  std::vector<SpecFile> spec_files(const std::string& node) const override {
    Machine* machine = cluster_.machine(node);
    return machine == nullptr ? std::vector<SpecFile>()
                              : spec_files_in(machine->host().disk(), spec_directories_of(*machine));
  }

  std::optional<RuntimeFacts> runtime(const std::string& node) const override {
    Machine* machine = cluster_.machine(node);
    if (machine == nullptr) return std::nullopt;
    const fakes::host::RuntimeSettings& settings = machine->host().spec().runtime;
    return RuntimeFacts{settings.cdi, settings.cdi_spec_dirs, settings.cdi_version};
  }

  std::optional<std::vector<std::string>> missed_nri_plugins(const kube::Pod& pod,
                                                             const std::string& container) const override {
    Machine* machine = cluster_.machine(pod.node_name());
    const fakes::runtime::PodState* state = machine == nullptr ? nullptr : machine->runtime().pod(pod.uid());
    std::vector<std::string> missed;
    if (state == nullptr) return missed;
    for (const fakes::runtime::ContainerStatus& run : state->containers) {
      if (run.name == container) missed.assign(run.missed_nri_plugins.begin(), run.missed_nri_plugins.end());
    }
    return missed;
  }

  std::optional<StraySpec> stray_spec(const std::string& node, const std::string& id) const override {
    Machine* machine = cluster_.machine(node);
    if (machine == nullptr) return std::nullopt;
    for (const fakes::runtime::PodState* pod : machine->runtime().pods()) {
      for (const fakes::runtime::ContainerStatus& container : pod->containers) {
        const fakes::host::FileView* files = container.inert ? nullptr : machine->runtime().files(container.id);
        if (files == nullptr) continue;
        const std::vector<std::string> paths = fakes::runtime::read_specs({}, files->private_files()).resolve(id).files;
        if (!paths.empty()) return StraySpec{{container.id, node, pod->key, pod->uid, container.name}, paths.front()};
      }
    }
    return std::nullopt;
  }

  std::vector<FailedProgram> failed_plugins(const std::string& node) const override {
    std::vector<FailedProgram> failed;
    Machine* machine = cluster_.machine(node);
    if (machine == nullptr) return failed;
    for (const fakes::runtime::PodState* pod : machine->runtime().pods()) {
      for (const fakes::runtime::ContainerStatus& run : pod->containers) {
        const History::Container* latest = cluster_.history().container(pod->uid, run.name);
        if (!run.outside || run.exit_code == 0 || latest == nullptr || !latest->created) continue;
        if (latest->created->container.id != run.id || !mounts_plugin_registry(*latest->created)) continue;
        const auto words = fakes::runtime::last_words(machine->runtime().log(run.id), 1);
        failed.push_back(
            {latest->created->container, run.exit_code, run.message.empty() ? join(words, "") : run.message});
      }
    }
    return failed;
  }

 private:
  Cluster& cluster_;
  /// By node and the claim's name, then by driver.
  std::map<std::pair<std::string, std::string>, std::map<std::string, std::string>> unprepare_errors_;
  /// By node, as its runtime reads them and as the latest library would.
  mutable std::map<std::string, std::pair<cdi::Registry, cdi::Registry>> specs_;
};

}  // namespace

Evidence evidence_of(Cluster& cluster) {
  Evidence evidence;
  evidence.cover_all_kinds();
  for (const kube::Resource* kind : relevant_kinds()) {
    kube::Resource served = *kind;
    if (served == kube::kDeviceTaintRules) served.version = fakes::taint_rule_version(evidence.minor_version());
    if (!cluster.objects().find_resource(served.api_version(), served.kind)) continue;
    for (kube::Object& object : cluster.objects().peek_all(served)) evidence.add(*kind, std::move(object));
  }
  evidence.set_node_facts(std::make_unique<SimulatedNodes>(cluster));
  return evidence;
}

std::string explain_as_text(Cluster& cluster, const std::vector<kube::Object>& pods) {
  if (pods.empty()) return "";
  const Evidence evidence = evidence_of(cluster);
  Explainer explainer(evidence);
  std::vector<std::string> texts;
  for (auto pod = pods.begin(); pod != pods.end() && texts.size() < kShown; ++pod) {
    const Explanation explanation = explainer.explain(*pod);
    if (!explanation.chains.empty()) texts.push_back(to_text(explanation, reports::Colour::Off));
  }
  return join(texts, "\n");
}

}  // namespace fauxlet::sim::explain
