#include "src/wire/proto/nri.hpp"

#include <functional>
#include <initializer_list>
#include <map>
#include <string_view>
#include <utility>

namespace fauxlet::wire::proto {

namespace {

/// In front of a name or a path, it asks for the removal of what has it.
constexpr char kRemovalMark = '-';
constexpr const char* kNetworkNamespace = "network";

using NamedFields = std::initializer_list<std::pair<const char*, std::string_view>>;

void name_those_set(NamedFields fields, std::set<std::string>& names) {
  for (const auto& [name, bytes] : fields) {
    if (!bytes.empty()) names.insert(name);
  }
}

void name_unread(const NriResources& resources, std::set<std::string>& names) {
  const auto& cpu = resources.cpu();
  const auto& memory = resources.memory();
  name_those_set({{"real-time runtime", cpu.realtime_runtime()},
                  {"real-time period", cpu.realtime_period()},
                  {"memory reservation", memory.reservation()},
                  {"swap", memory.swap()},
                  {"swap", memory.swappiness()},
                  {"kernel memory", memory.kernel()},
                  {"kernel memory", memory.kernel_tcp()},
                  {"OOM killer", memory.disable_oom_killer()},
                  {"memory hierarchy", memory.use_hierarchy()},
                  {"block I/O class", resources.blockio_class()},
                  {"RDT class", resources.rdt_class()},
                  {"cgroup parameters", resources.unified()},
                  {"device rules", resources.devices()},
                  {"PID limit", resources.pids()}},
                 names);
}

/// Moves the names that have the mark to `removed`.
void take_removals(std::map<std::string, std::string>& values, std::set<std::string>& removed) {
  std::erase_if(values, [&](const auto& value) {
    if (value.first.starts_with(kRemovalMark)) removed.insert(value.first.substr(1));
    return value.first.starts_with(kRemovalMark);
  });
}

template <class T, class Name>
void take_removals(std::vector<T>& items, Name name_of, std::set<std::string>& removed) {
  std::erase_if(items, [&](const T& item) {
    const std::string& name = std::invoke(name_of, item);
    if (name.starts_with(kRemovalMark)) removed.insert(name.substr(1));
    return name.starts_with(kRemovalMark);
  });
}

}  // namespace

void write(const plugin::NriIdentity& identity, Pair& message) {
  message.set_key(identity.name);
  message.set_value(identity.index);
}

void read(const Pair& message, plugin::NriIdentity& identity) { identity = {message.key(), message.value()}; }

void write(const plugin::NriResources& resources, NriResources& message) {
  if (resources.cpu_shares) message.mutable_cpu()->mutable_shares()->set_value(*resources.cpu_shares);
  if (resources.cpu_quota) message.mutable_cpu()->mutable_quota()->set_value(*resources.cpu_quota);
  if (resources.cpu_period) message.mutable_cpu()->mutable_period()->set_value(*resources.cpu_period);
  if (resources.memory_nodes) message.mutable_cpu()->set_mems(*resources.memory_nodes);
  if (resources.memory_limit) message.mutable_memory()->mutable_limit()->set_value(*resources.memory_limit);
  for (const auto& [size, limit] : resources.hugepage_limits) {
    NriResources::HugePages& pages = *message.add_hugepage_limits();
    pages.set_page_size(size);
    pages.set_limit(limit);
  }
}

void read(const NriResources& message, plugin::NriResources& resources) {
  const auto& cpu = message.cpu();
  if (cpu.has_shares()) resources.cpu_shares = cpu.shares().value();
  if (cpu.has_quota()) resources.cpu_quota = cpu.quota().value();
  if (cpu.has_period()) resources.cpu_period = cpu.period().value();
  if (!cpu.mems().empty()) resources.memory_nodes = cpu.mems();
  if (message.memory().has_limit()) resources.memory_limit = message.memory().limit().value();
  for (const auto& pages : message.hugepage_limits()) resources.hugepage_limits[pages.page_size()] = pages.limit();
}

void write(const plugin::NriMount& mount, NriMount& message) {
  message.set_destination(mount.destination);
  message.set_type(mount.type);
  message.set_source(mount.source);
  write(mount.options, *message.mutable_options());
}

void read(const NriMount& message, plugin::NriMount& mount) {
  mount = {message.destination(), message.type(), message.source(), {}};
  read(message.options(), mount.options);
}

void write(const plugin::NriPod& pod, NriPod& message) {
  message.set_id(pod.sandbox_id);
  message.set_uid(pod.pod_uid);
  message.set_ns(pod.pod_namespace);
  message.set_name(pod.pod_name);
  write(pod.pod_labels, *message.mutable_labels());
  write(pod.pod_annotations, *message.mutable_annotations());
  write(pod.pod_ips, *message.mutable_ips());
  auto& on_linux = *message.mutable_on_linux();
  on_linux.set_cgroup_parent(pod.cgroup_parent);
  write(pod.pod_resources, *on_linux.mutable_resources());
  if (pod.network_namespace.empty()) return;
  Pair& network = *on_linux.add_namespaces();
  network.set_key(kNetworkNamespace);
  network.set_value(pod.network_namespace);
}

void read(const NriPod& message, plugin::NriPod& pod) {
  pod = {.sandbox_id = message.id(),
         .pod_namespace = message.ns(),
         .pod_name = message.name(),
         .pod_uid = message.uid(),
         .cgroup_parent = message.on_linux().cgroup_parent()};
  read(message.labels(), pod.pod_labels);
  read(message.annotations(), pod.pod_annotations);
  read(message.ips(), pod.pod_ips);
  read(message.on_linux().resources(), pod.pod_resources);
  for (const Pair& each : message.on_linux().namespaces()) {
    if (each.key() == kNetworkNamespace) pod.network_namespace = each.value();
  }
}

void write(const plugin::NriContainer& container, NriContainer& message) {
  message.set_id(container.id);
  message.set_pod_id(container.sandbox_id);
  message.set_name(container.name);
  const auto live = container.starting ? NriContainer::CREATED : NriContainer::RUNNING;
  message.set_state(container.stopped ? NriContainer::STOPPED : live);
  message.set_exit_code(container.exit_code);
  write(container.labels, *message.mutable_labels());
  write(container.annotations, *message.mutable_annotations());
  write(container.args, *message.mutable_args());
  for (const auto& [name, value] : container.env) message.add_env(name + "=" + value);
  write(container.mounts, *message.mutable_mounts());
  write(container.cdi_devices, *message.mutable_cdi_devices());
  auto& on_linux = *message.mutable_on_linux();
  write(container.device_nodes, *on_linux.mutable_devices());
  write(container.resources, *on_linux.mutable_resources());
  on_linux.mutable_resources()->mutable_cpu()->set_cpus(container.cpuset);
  on_linux.mutable_oom_score()->set_value(container.oom_score_adjustment);
  on_linux.set_cgroups_path(container.cgroups_path);
}

plugin::NriContainer container_of(const NriPod& pod, const NriContainer& container) {
  const auto& on_linux = container.on_linux();
  plugin::NriContainer whole;
  read(pod, whole);
  whole.id = container.id();
  whole.name = container.name();
  whole.stopped = container.state() == NriContainer::STOPPED;
  whole.starting = container.state() == NriContainer::CREATED;
  whole.exit_code = container.exit_code();
  whole.cpuset = on_linux.resources().cpu().cpus();
  whole.oom_score_adjustment = static_cast<int>(on_linux.oom_score().value());
  whole.cgroups_path = on_linux.cgroups_path();
  for (const std::string& entry : container.env()) {
    const std::size_t equals = entry.find('=');
    whole.env[entry.substr(0, equals)] = equals == std::string::npos ? "" : entry.substr(equals + 1);
  }
  read(container.labels(), whole.labels);
  read(container.annotations(), whole.annotations);
  read(container.args(), whole.args);
  read(container.mounts(), whole.mounts);
  read(container.cdi_devices(), whole.cdi_devices);
  read(on_linux.devices(), whole.device_nodes);
  read(on_linux.resources(), whole.resources);
  return whole;
}

void write(const plugin::NriContainer& container, NriSubject& message) {
  write(container, *message.mutable_pod());
  write(container, *message.mutable_container());
  // Only a creation is about one container that has not stopped, and that one has no state yet.
  if (!container.stopped && !container.starting) message.mutable_container()->clear_state();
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
  message.set_ignore_failure(update.ignore_failure);
  NriResources& resources = *message.mutable_on_linux()->mutable_resources();
  write(update.resources, resources);
  resources.mutable_cpu()->set_cpus(update.cpuset);
}

void read(const NriUpdate& message, plugin::ContainerUpdate& update) {
  const NriResources& resources = message.on_linux().resources();
  update = {message.container_id(), resources.cpu().cpus(), {}, message.ignore_failure()};
  read(resources, update.resources);
}

void write(const plugin::ContainerAdjustment& adjustment, NriCreation& message) {
  auto& own = *message.mutable_adjustment();
  auto& on_linux = *own.mutable_on_linux();
  for (const std::string& name : adjustment.removed.env) own.add_env()->set_key(kRemovalMark + name);
  for (const std::string& name : adjustment.removed.annotations) own.add_annotations()->set_key(kRemovalMark + name);
  for (const std::string& path : adjustment.removed.mounts) own.add_mounts()->set_destination(kRemovalMark + path);
  for (const std::string& path : adjustment.removed.device_nodes)
    on_linux.add_devices()->set_value(kRemovalMark + path);
  write(adjustment.env, *own.mutable_env());
  write(adjustment.annotations, *own.mutable_annotations());
  write(adjustment.mounts, *own.mutable_mounts());
  write(adjustment.device_nodes, *on_linux.mutable_devices());
  write(adjustment.cdi_devices, *own.mutable_cdi_devices());
  write(adjustment.args, *own.mutable_args());
  write(adjustment.resources, *on_linux.mutable_resources());
  on_linux.mutable_resources()->mutable_cpu()->set_cpus(adjustment.cpuset);
  write(adjustment.updates, *message.mutable_updates());
}

void read(const NriCreation& message, plugin::ContainerAdjustment& adjustment) {
  const auto& own = message.adjustment();
  adjustment.cpuset = own.on_linux().resources().cpu().cpus();
  read(own.env(), adjustment.env);
  read(own.annotations(), adjustment.annotations);
  read(own.mounts(), adjustment.mounts);
  read(own.on_linux().devices(), adjustment.device_nodes);
  read(own.cdi_devices(), adjustment.cdi_devices);
  read(own.args(), adjustment.args);
  read(own.on_linux().resources(), adjustment.resources);
  read(message.updates(), adjustment.updates);
  take_removals(adjustment.env, adjustment.removed.env);
  take_removals(adjustment.annotations, adjustment.removed.annotations);
  take_removals(adjustment.mounts, &plugin::NriMount::destination, adjustment.removed.mounts);
  take_removals(adjustment.device_nodes, std::identity(), adjustment.removed.device_nodes);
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
                  {"hooks", own.hooks()},
                  {"rlimits", own.rlimits()},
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
  return names;
}

}  // namespace fauxlet::wire::proto
