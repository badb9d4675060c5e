#include "sim/world/machine.hpp"

#include "fakes/common/node_lease.hpp"
#include "fakes/kubelet/node/lease.hpp"

namespace fauxlet::sim {
namespace {

/// A life that calls `at_end` when it ends.
std::shared_ptr<void> life_until(void* owner, Callback at_end) {
  return {owner, [at_end = std::move(at_end)](void* /*owner*/) { at_end(); }};
}

}  // namespace

Machine::Machine(World& world, const fakes::host::NodeSpec& spec, const ClusterSpec& cluster,
                 fakes::runtime::ProgramLookup programs)
    : world_(world),
      claim_admission_(cluster.claim_admission),
      host_(world, spec),
      runtime_(fakes::runtime::make_runtime(host_, std::move(programs), cluster.image_users)),
      kubelet_([this] { return launch_kubelet(); }),
      power_([this] { return boot(); }) {
  power_.start();
}

Machine::~Machine() { power_.stop(); }

Part& Machine::add_plugin(const PluginSpec& spec) {
  const auto launch = [this, &spec]() -> std::shared_ptr<void> {
    if (!host_.powered()) return nullptr;
    return host_.run({.name = spec.on(name()), .user = kube::User::privileged(spec.name), .agent = "driver"},
                     spec.program);
  };
  return plugins_.emplace_back(Plugin{&spec, Part(launch)}).part;
}

void Machine::republish_slices_soon() {
  republishing_ = world_.executor().after(2s, Wait::Work, [this] {
    for (auto& [spec, part] : plugins_) {
      if (!spec->has_device_class || !part.running()) continue;
      part.stop();
      part.start();
    }
  });
}

std::shared_ptr<void> Machine::boot() {
  if (!host_.powered()) host_.power_on();
  for (Part* plugin : std::exchange(started_at_boot_, {})) plugin->start();
  kubelet_.start();
  return life_until(this, [this] { lose_power(); });
}

void Machine::lose_power() {
  kubelet_.stop();
  for (Plugin& plugin : plugins_) {
    if (plugin.part.wanted()) started_at_boot_.push_back(&plugin.part);
    plugin.part.stop();
  }
  host_.power_off();
  world_.note(fakes::ComponentId::of_node(name()), ComponentStopped{});
}

std::shared_ptr<void> Machine::launch_kubelet() {
  if (!host_.powered()) return nullptr;
  lapse_.cancel();
  std::shared_ptr<fakes::Component> component = world_.launch({.name = fakes::ComponentId::of_kubelet(name()),
                                                               .user = kube::User::privileged("system:node:" + name()),
                                                               .agent = "kubelet"});
  component->executor().spawn(fakes::kubelet::run_kubelet(world_, component->executor(), component->api(), host_,
                                                          *runtime_, {.claim_admission = claim_admission_}));
  running_kubelet_ = component;
  return life_until(this, [this, component] { let_lease_lapse(); });
}

void Machine::on_lease_written(const kube::Object& lease) {
  const std::shared_ptr<fakes::Component> kubelet = running_kubelet_.lock();
  if (!kubelet || lease.annotations()[fakes::kRenewsImplicitly] == "true") return;
  kubelet->executor().spawn(fakes::kubelet::renew_lease(kubelet->executor(), kubelet->api(), name()));
}

// A running kubelet's Lease counts as renewed without any writes, so its end has to be written instead. The delay
// lets a renewal that was still on its way arrive first.
void Machine::let_lease_lapse() {
  lapse_ = world_.executor().after(
      100ms, Wait::Work, [this, when = world_.loop().now()] { world_.executor().spawn(write_last_heartbeat(when)); });
}

Task<> Machine::write_last_heartbeat(Time when) {
  kube::Request request{.verb = kube::Verb::Patch,
                        .resource = kube::kLeases,
                        .key = {fakes::kLeaseNamespace, name()},
                        .field_manager = "kubelet"};
  request.body.set_at({"metadata", "annotations", fakes::kRenewsImplicitly}, nullptr);
  request.body.set_at({"spec", "renewTime"}, format_micro_time(when));
  // This fails only if the kubelet never made its Lease, and then there is nothing to end.
  static_cast<void>(co_await world_.api_server().handle(request, kube::User::privileged("system:node:" + name())));
}

}  // namespace fauxlet::sim
