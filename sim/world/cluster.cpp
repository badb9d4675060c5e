#include "sim/world/cluster.hpp"

#include <algorithm>

#include "fakes/common/node_lease.hpp"
#include "fakes/controllers/controller_manager.hpp"
#include "fakes/runtime/sandbox/sandbox_manager.hpp"
#include "fakes/scheduler/scheduler.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/world/inert_exit.hpp"
#include "sim/world/webhook_route.hpp"

namespace fauxlet::sim {
namespace {

constexpr int kKilledExitCode = 137;

}  // namespace

Cluster::Cluster(const ClusterSpec& spec, std::uint64_t seed, Trace& trace, std::unique_ptr<Exterior> exterior)
    : spec_(spec),
      world_(spec.features, seed, trace, std::move(exterior)),
      scheduler_(control_plane("scheduler", fakes::scheduler::run_scheduler)),
      controller_manager_(control_plane("controller-manager", fakes::controllers::run_controller_manager)) {
  world_.set_operator({.aliases = [this](const ComponentId& component) { return aliases_of(component); },
                       .node_of = [this](const ComponentId& component) { return node_of(component); },
                       .crash =
                           [this](const ComponentId& component, const Fault& fault) {
                             const bool reboots = fault.effect == Fault::Effect::Reboot;
                             end_abruptly(reboots ? ComponentId::of_node(node_of(component)) : component);
                           }});
  world_.faults().registry().withhold(spec.absent_images);
  world_.api_server().set_webhook_transport([this](fakes::apiserver::WebhookAddress address, Json review) {
    return call_webhook(*this, std::move(address), std::move(review));
  });
  if (world_.exterior() != nullptr) world_.exterior()->attach(*this);
  for (const Builtin& builtin : spec.programs) installed_.push_back({&builtin, ""});

  if (world_.outside() != nullptr) sandboxes_ = std::make_shared<fakes::runtime::sandbox::SandboxManager>(world_);

  scheduler_.start();
  controller_manager_.start();
  const auto program_for = [this](std::string_view image, const kube::Pod& pod) -> fakes::runtime::ImageProgram {
    const auto* outside = outside_program_for(image);
    const Installed* found = installed_for(image);
    patterns_by_image_[std::string(image)] = outside != nullptr ? outside->image
                                             : found != nullptr ? found->builtin->image
                                                                : "";
    if (outside != nullptr) return {.outside = outside, .sandboxes = sandboxes_.get()};
    if (found != nullptr) return {.builtin = found->builtin->program, .stand_in = found->builtin->stand_in};
    if (const InertImage* entry = inert_entry_for(*this, image)) patterns_by_image_[std::string(image)] = entry->image;
    return {.inert_exit = inert_exit_of(*this, image, pod)};
  };
  for (const fakes::host::NodeSpec& node : spec.nodes) {
    machines_.try_emplace(node.name, world_, node, spec, program_for);
  }
  lease_writes_ = trace.observe([this](const TraceEntry& entry) {
    const auto* write = entry.write_to(kube::kLeases);
    if (write == nullptr || subject_of(*write).ns() != fakes::kLeaseNamespace) return;
    if (Machine* holder = machine(subject_of(*write).name())) holder->on_lease_written(write->after);
  });
  for (const PluginSpec& plugin : spec.plugins) {
    for (const std::string& node : plugin.nodes) machines_.at(node).add_plugin(plugin);
    if (!plugin.controller) continue;
    const fakes::ComponentSpec component{plugin.on(""), kube::User::privileged(plugin.name), "driver"};
    const auto added = plugin_controllers_.try_emplace(plugin.name, launcher(component, plugin.controller));
    if (plugin.running) added.first->second.start();
  }
}

Cluster::~Cluster() {
  world_.shut_down();
  if (sandboxes_) sandboxes_->wind_down();
}

Result<> Cluster::prepare_sandboxes() { return spec_.outside_programs.empty() ? Result<>() : sandboxes_->prepare(); }

Part::Launcher Cluster::control_plane(const std::string& name, Main main) {
  return launcher({ComponentId(name), kube::User::privileged("system:kube-" + name), "kube-" + name}, std::move(main));
}

Part::Launcher Cluster::launcher(fakes::ComponentSpec spec, Main main) {
  return [this, spec = std::move(spec), main = std::move(main)]() -> std::shared_ptr<void> {
    auto component = world_.launch(spec);
    component->executor().spawn(main(world_, component->executor(), component->api()));
    return component;
  };
}

Machine* Cluster::machine(std::string_view name) {
  const auto found = machines_.find(name);
  return found != machines_.end() ? &found->second : nullptr;
}

std::vector<Part*> Cluster::parts(const ComponentId& component) {
  if (component == "scheduler") return {&scheduler_};
  if (component == "controller-manager") return {&controller_manager_};
  if (component.is(ComponentId::Kind::Node) || component.is(ComponentId::Kind::Kubelet)) {
    Machine* named = machine(component.node());
    if (named == nullptr) return {};
    return {component.is(ComponentId::Kind::Node) ? &named->power() : &named->kubelet()};
  }

  std::vector<Part*> found;
  if (const auto own = plugin_controllers_.find(component.name());
      own != plugin_controllers_.end() && component.is(ComponentId::Kind::Driver) && component.node().empty()) {
    found.push_back(&own->second);
  }
  for (auto& [node, each] : machines_) {
    if (!component.node().empty() && node != component.node()) continue;
    for (Machine::Plugin& plugin : each.plugins()) {
      if (component.is(plugin.spec->kind) && plugin.spec->name == component.name()) found.push_back(&plugin.part);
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
      world_.launch({.name = ComponentId::of_admission(system.name),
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

kube::Pod Cluster::pod_of(const ComponentId& component) const {
  return component.is_container() ? objects().peek(kube::kPods, component.pod()) : kube::Object();
}

ComponentNames Cluster::aliases_of(const ComponentId& component) const {
  const kube::Pod pod = pod_of(component);
  if (!pod) return {};
  const std::string image = Json(pod.all_containers()).item_with("name", component.name())["image"].str();
  if (const auto* outside = outside_program_for(image)) return {ComponentId(outside->name)};
  const Installed* program = installed_for(image);
  if (program == nullptr) return {};
  return {ComponentId(program->builtin->name), ComponentId(program->system)};
}

std::string Cluster::first_program_in(const kube::Pod& pod) const {
  for (const auto containers : {pod.containers(), pod.init_containers()}) {
    for (const Json& container : containers) {
      if (outside_program_for(container["image"].str()) != nullptr) return container["name"].str();
    }
  }
  return pod.spec()["containers"].item(0)["name"].str();
}

std::string Cluster::node_of(const ComponentId& component) const {
  const kube::Pod pod = pod_of(component);
  return pod ? pod.node_name() : component.node();
}

std::vector<fakes::ContainerRef> Cluster::containers_named(const ComponentId& component) const {
  std::vector<fakes::ContainerRef> named = history().running_containers();
  std::erase_if(named, [&](const fakes::ContainerRef& container) {
    return !picks_component(component.str(), world_.names_of(container.component()));
  });
  return named;
}

void Cluster::end_abruptly(const ComponentId& component) {
  const std::vector<Part*> struck = parts(component);
  for (Part* part : struck) {
    if (!part->running()) continue;
    part->crash(world_.executor());
    if (component.is(ComponentId::Kind::Kubelet)) machine(component.node())->republish_slices_soon();
  }
  if (!struck.empty()) return;
  for (const fakes::ContainerRef& container : containers_named(component))
    machine(container.node)->runtime().end_container(container.id, kKilledExitCode);
}

bool Cluster::crash(const ComponentId& component) {
  if (std::ranges::none_of(parts(component), &Part::running) && containers_named(component).empty()) return false;
  world_.note("world", FaultStruck{component.str() + ": crash", component});
  end_abruptly(component);
  return true;
}

}  // namespace fauxlet::sim
