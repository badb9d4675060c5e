#include "sim/world/cluster.hpp"

#include <algorithm>

#include "fakes/controllers/controller_manager.hpp"
#include "fakes/runtime/sandbox/sandbox_manager.hpp"
#include "fakes/scheduler/scheduler.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/live/real_world.hpp"
#include "sim/world/webhook_route.hpp"

namespace fauxlet::sim {

Cluster::Cluster(const ClusterSpec& spec, std::uint64_t seed, Trace& trace)
    : spec_(spec),
      world_(spec.features, seed, trace, spec.live),
      scheduler_(control_plane("scheduler", fakes::scheduler::run_scheduler)),
      controller_manager_(control_plane("controller-manager", fakes::controllers::run_controller_manager)) {
  world_.set_operator({.aliases = [this](const std::string& component) { return aliases_of(component); },
                       .crash =
                           [this](const std::string& component, const Fault& fault) {
                             return crash_parts(fault.effect == Fault::Effect::Reboot ? "node/" + node_of(component)
                                                                                      : component);
                           }});
  world_.api_server().set_webhook_transport([this](fakes::apiserver::WebhookAddress address, Json review) {
    return call_webhook(*this, std::move(address), std::move(review));
  });
  if (RealWorld* real_world = world_.real_world()) real_world->attach(*this);
  for (const Builtin& builtin : spec.programs) installed_.push_back({&builtin, ""});

  if (world_.outside() != nullptr) sandboxes_ = std::make_shared<fakes::runtime::sandbox::SandboxManager>(world_);

  scheduler_.start();
  controller_manager_.start();
  const auto program_for = [this](std::string_view image) -> fakes::runtime::ImageProgram {
    if (const auto* outside = outside_program_for(image)) return {.outside = outside, .sandboxes = sandboxes_.get()};
    const Installed* found = installed_for(image);
    return {found != nullptr ? found->builtin->program : Program()};
  };
  for (const fakes::host::NodeSpec& node : spec.nodes) {
    machines_.try_emplace(node.name, world_, node, spec.claim_admission, program_for);
  }
  for (const PluginSpec& plugin : spec.plugins) {
    for (const std::string& node : plugin.nodes) machines_.at(node).add_plugin(plugin);
  }
}

Cluster::~Cluster() {
  world_.shut_down();
  if (sandboxes_) sandboxes_->wind_down();
}

Result<> Cluster::prepare_sandboxes() { return spec_.outside_programs.empty() ? Result<>() : sandboxes_->prepare(); }

Part::Launcher Cluster::control_plane(std::string name, Main main) {
  return [this, name = std::move(name), main]() -> std::shared_ptr<void> {
    auto component =
        world_.launch({.name = name, .user = kube::User::privileged("system:kube-" + name), .agent = "kube-" + name});
    component->executor().spawn(main(world_, component->executor(), component->api()));
    return component;
  };
}

Machine* Cluster::machine(std::string_view name) {
  const auto found = machines_.find(name);
  return found != machines_.end() ? &found->second : nullptr;
}

std::vector<Part*> Cluster::parts(std::string_view reference) {
  if (reference == "scheduler") return {&scheduler_};
  if (reference == "controller-manager") return {&controller_manager_};
  const std::string_view kind = reference.substr(0, reference.find('/'));
  const std::string_view rest = reference.substr(std::min(reference.size(), kind.size() + 1));
  if (kind == "node" || kind == "kubelet") {
    Machine* named = machine(rest);
    if (named == nullptr) return {};
    return {kind == "node" ? &named->power() : &named->kubelet()};
  }

  const std::size_t at = rest.find('@');
  std::vector<Part*> found;
  for (auto& [node, each] : machines_) {
    if (at != std::string_view::npos && node != rest.substr(at + 1)) continue;
    for (Machine::Plugin& plugin : each.plugins()) {
      if (plugin.spec->kind == kind && plugin.spec->name == rest.substr(0, at)) found.push_back(&plugin.part);
    }
  }
  return found;
}

bool Cluster::healthy() {
  const auto all_up = [](auto& named) {
    return named.second.kubelet().running() &&
           std::ranges::all_of(named.second.plugins(),
                               [](const Machine::Plugin& plugin) { return plugin.part.running(); });
  };
  return scheduler_.running() && controller_manager_.running() && std::ranges::all_of(machines_, all_up) &&
         !world_.faults().any_active();
}

void Cluster::enable_programs(const System& system) {
  for (const Builtin& builtin : system.builtins) installed_.push_back({&builtin, system.name});
}

void Cluster::enable_admission(const System& system) {
  if (!system.admission || admission_components_.contains(system.name)) return;
  const auto& component = admission_components_[system.name] =
      world_.launch({.name = "admission/" + system.name,
                     .user = kube::User::privileged("system:apiserver"),
                     .agent = "kube-apiserver"});
  world_.api_server().add_plugin(system.admission(component->executor(), component->api()));
}

const Cluster::Installed* Cluster::installed_for(std::string_view image) const {
  const auto found = std::ranges::find_if(
      installed_, [&](const Installed& each) { return matches_wildcard(each.builtin->image, image); });
  return found != installed_.end() ? &*found : nullptr;
}

const fakes::runtime::OutsideProgram* Cluster::outside_program_for(std::string_view image) const {
  const auto found = std::ranges::find_if(spec_.outside_programs,
                                          [&](const auto& program) { return matches_wildcard(program.image, image); });
  if (found == spec_.outside_programs.end()) return nullptr;
  const Installed* rival = installed_for(image);
  return rival != nullptr && rival->builtin->image.size() > found->image.size() ? nullptr : &*found;
}

kube::Pod Cluster::pod_of(const std::string& component) const {
  if (!component.starts_with("container/")) return {};
  const std::vector<std::string> names = split(component, '/');
  return objects().peek(kube::kPods, {names.at(1), names.at(2)});
}

ComponentNames Cluster::aliases_of(const std::string& component) const {
  for (const Json& container : pod_of(component).all_containers()) {
    if (!component.ends_with("/" + container["name"].str())) continue;
    if (const auto* outside = outside_program_for(container["image"].str())) return {outside->name};
    if (const Installed* program = installed_for(container["image"].str()))
      return {program->builtin->name, program->system};
  }
  return {};
}

std::string Cluster::node_of(const std::string& component) const {
  if (const kube::Pod pod = pod_of(component)) return pod.node_name();
  return component.substr(component.find_last_of("/@") + 1);
}

bool Cluster::crash_parts(const std::string& reference) {
  const std::vector<Part*> struck = parts(reference);
  for (Part* part : struck) {
    if (!part->running()) continue;
    part->crash(world_.executor());
    if (reference.starts_with("kubelet/")) machine(node_of(reference))->republish_slices_soon();
  }
  return !struck.empty();
}

void Cluster::crash(const std::string& name) {
  world_.note("world", FaultStruck{name + ": crash"});
  if (crash_parts(name)) return;
  for (const fakes::ContainerRef& container : history().running_containers()) {
    const ComponentNames aliases = aliases_of("container/" + container.pod.str() + "/" + container.name);
    if (std::ranges::find(aliases, name) != aliases.end())
      machine(container.node)->runtime().end_container(container.id, 137);
  }
}

}  // namespace fauxlet::sim
