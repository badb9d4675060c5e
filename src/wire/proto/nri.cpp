#include "src/wire/proto/nri.hpp"

#include <initializer_list>
#include <map>
#include <string_view>
#include <utility>

namespace fauxlet::wire::proto {

namespace {

/// Before a variable's name, asks for its removal.
constexpr char kRemovalMark = '-';

using NamedFields = std::initializer_list<std::pair<const char*, std::string_view>>;

void name_those_set(NamedFields fields, std::set<std::string>& names) {
  for (const auto& [name, bytes] : fields) {
    if (!bytes.empty()) names.insert(name);
  }
}

void name_unread(const NriResources& resources, std::set<std::string>& names) {
  const auto& cpu = resources.cpu();
  name_those_set({{"CPU shares", cpu.shares()},
                  {"CPU quota", cpu.quota()},
                  {"CPU period", cpu.period()},
                  {"real-time runtime", cpu.realtime_runtime()},
                  {"real-time period", cpu.realtime_period()},
                  {"memory nodes", cpu.mems()},
                  {"memory limits", resources.memory()},
                  {"huge page limits", resources.hugepage_limits()},
                  {"block I/O class", resources.blockio_class()},
                  {"RDT class", resources.rdt_class()},
                  {"cgroup parameters", resources.unified()},
                  {"device rules", resources.devices()},
                  {"PID limit", resources.pids()}},
                 names);
}

}  // namespace

void write(const plugin::NriIdentity& identity, Pair& message) {
  message.set_key(identity.name);
  message.set_value(identity.index);
}

void read(const Pair& message, plugin::NriIdentity& identity) { identity = {message.key(), message.value()}; }

void write(const plugin::NriContainer& container, NriPod& message) {
  message.set_id(container.pod_uid);
  message.set_uid(container.pod_uid);
  message.set_ns(container.pod_namespace);
  message.set_name(container.pod_name);
  write(container.pod_labels, *message.mutable_labels());
  write(container.pod_annotations, *message.mutable_annotations());
}

void write(const plugin::NriContainer& container, NriContainer& message) {
  message.set_id(container.id);
  message.set_pod_id(container.pod_uid);
  message.set_name(container.name);
  message.set_state(container.stopped ? NriContainer::STOPPED : NriContainer::RUNNING);
  write(container.args, *message.mutable_args());
  for (const auto& [name, value] : container.env) message.add_env(name + "=" + value);
  message.mutable_on_linux()->mutable_resources()->mutable_cpu()->set_cpus(container.cpuset);
  write(container.cdi_devices, *message.mutable_cdi_devices());
}

plugin::NriContainer container_of(const NriPod& pod, const NriContainer& container) {
  plugin::NriContainer whole{.id = container.id(),
                             .name = container.name(),
                             .pod_namespace = pod.ns(),
                             .pod_name = pod.name(),
                             .pod_uid = pod.uid(),
                             .cpuset = container.on_linux().resources().cpu().cpus(),
                             .stopped = container.state() == NriContainer::STOPPED};
  for (const std::string& entry : container.env()) {
    const std::size_t equals = entry.find('=');
    whole.env[entry.substr(0, equals)] = equals == std::string::npos ? "" : entry.substr(equals + 1);
  }
  read(pod.labels(), whole.pod_labels);
  read(pod.annotations(), whole.pod_annotations);
  read(container.args(), whole.args);
  read(container.cdi_devices(), whole.cdi_devices);
  return whole;
}

void write(const plugin::NriContainer& container, NriSubject& message) {
  write(container, *message.mutable_pod());
  write(container, *message.mutable_container());
  // Only a creation is about one container that has not stopped, and that one has no state yet.
  if (!container.stopped) message.mutable_container()->clear_state();
}

void read(const NriSubject& message, plugin::NriContainer& container) {
  container = container_of(message.pod(), message.container());
}

std::vector<plugin::NriContainer> containers_of(const NriSynchronization& message) {
  std::map<std::string_view, const NriPod*> pods;
  for (const NriPod& pod : message.pods()) pods[pod.id()] = &pod;
  std::vector<plugin::NriContainer> containers;
  for (const NriContainer& container : message.containers()) {
    const auto pod = pods.find(container.pod_id());
    if (pod != pods.end()) containers.push_back(container_of(*pod->second, container));
  }
  return containers;
}

void write(const plugin::ContainerUpdate& update, NriUpdate& message) {
  message.set_container_id(update.container_id);
  message.mutable_on_linux()->mutable_resources()->mutable_cpu()->set_cpus(update.cpuset);
}

void read(const NriUpdate& message, plugin::ContainerUpdate& update) {
  update = {message.container_id(), message.on_linux().resources().cpu().cpus()};
}

void write(const plugin::ContainerAdjustment& adjustment, NriCreation& message) {
  auto& own = *message.mutable_adjustment();
  write(adjustment.env, *own.mutable_env());
  if (!adjustment.cpuset.empty())
    own.mutable_on_linux()->mutable_resources()->mutable_cpu()->set_cpus(adjustment.cpuset);
  write(adjustment.updates, *message.mutable_updates());
}

void read(const NriCreation& message, plugin::ContainerAdjustment& adjustment) {
  adjustment.cpuset = message.adjustment().on_linux().resources().cpu().cpus();
  read(message.adjustment().env(), adjustment.env);
  std::erase_if(adjustment.env, [](const auto& variable) { return variable.first.starts_with(kRemovalMark); });
  read(message.updates(), adjustment.updates);
}

std::set<std::string> unread_changes(const Repeated<NriUpdate>& updates) {
  std::set<std::string> names;
  for (const NriUpdate& update : updates) name_unread(update.on_linux().resources(), names);
  return names;
}

std::set<std::string> unread_changes(const NriCreation& creation) {
  std::set<std::string> names = unread_changes(creation.updates());
  const auto& own = creation.adjustment();
  const auto& on_linux = own.on_linux();
  name_unread(on_linux.resources(), names);
  name_those_set({{"evictions", creation.evictions()},
                  {"annotations", own.annotations()},
                  {"mounts", own.mounts()},
                  {"hooks", own.hooks()},
                  {"rlimits", own.rlimits()},
                  {"CDI devices", own.cdi_devices()},
                  {"arguments", own.args()},
                  {"device nodes", on_linux.devices()},
                  {"cgroup path", on_linux.cgroups_path()},
                  {"OOM score", on_linux.oom_score()},
                  {"I/O priority", on_linux.io_priority()},
                  {"seccomp policy", on_linux.seccomp_policy()},
                  {"namespaces", on_linux.namespaces()},
                  {"sysctls", on_linux.sysctl()},
                  {"network devices", on_linux.net_devices()},
                  {"scheduling policy", on_linux.scheduler()},
                  {"RDT", on_linux.rdt()}},
                 names);
  // A removal followed by a new value is how a plugin replaces a variable.
  std::map<std::string, std::string> env;
  read(own.env(), env);
  for (const auto& [name, value] : env) {
    if (name.starts_with(kRemovalMark) && !env.contains(name.substr(1))) names.insert("removal of variables");
  }
  return names;
}

}  // namespace fauxlet::wire::proto
