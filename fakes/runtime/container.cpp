#include "fakes/runtime/container.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace fauxlet::fakes::runtime {

namespace {

std::vector<std::string> distinct(const std::vector<std::string>& ids) {
  std::vector<std::string> once;
  for (const std::string& id : ids) {
    if (std::ranges::find(once, id) == once.end()) once.push_back(id);
  }
  return once;
}

/// As a token that is bound to the pod.
kube::User user_of(const kube::Pod& pod, const std::string& node) {
  const Json& account = pod.spec()["serviceAccountName"];
  kube::User user = kube::User::service_account(pod.ns(), account.empty() ? "default" : account.str());
  user.extra.set("authentication.kubernetes.io/node-name", Json::list({node}));
  user.extra.set("authentication.kubernetes.io/pod-name", Json::list({pod.name()}));
  user.extra.set("authentication.kubernetes.io/pod-uid", Json::list({pod.uid()}));
  return user;
}

std::string hostname_of(const kube::Pod& pod, const std::string& node) {
  if (pod.host_network()) return node;
  return pod.spec()["hostname"].empty() ? pod.name() : pod.spec()["hostname"].str();
}

}  // namespace

host::FileView& Container::view(host::Host& host) {
  if (!files) {
    std::vector<host::Mount> mounts{{"/sys", "/sys", true}};
    mounts.insert(mounts.end(), config.mounts.begin(), config.mounts.end());
    files = std::make_unique<host::FileView>(host.platform(), host.name(), host.disk(), std::move(mounts));
    for (const char* directory : {"/dev", "/etc", "/run", "/tmp", "/var"}) {
      std::ignore = files->private_files().make_directories(directory);
    }
    std::ignore = files->private_files().put("/proc/sys/kernel/random/boot_id", host.boot_id() + "\n");
    for (const std::string& device : config.device_nodes) {
      std::ignore = files->private_files().make_directories(parent_path(device));
      std::ignore = files->private_files().make_special(device, FileType::CharDevice);
    }
  }
  return *files;
}

plugin::NriContainer Container::describe_for_nri() const {
  plugin::NriContainer described{ref.id, ref.name, ref.pod.ns, ref.pod.name, ref.pod_uid, config.env, cpuset};
  for (const auto& [key, value] : pod_metadata["labels"].members()) described.pod_labels[key] = value.str();
  for (const auto& [key, value] : pod_metadata["annotations"].members()) described.pod_annotations[key] = value.str();
  described.args = config.command;
  described.args.insert(described.args.end(), config.args.begin(), config.args.end());
  described.cdi_devices = config.cdi_devices;
  return described;
}

ContainerCreated Container::creation_record() const {
  ContainerCreated record{ref, config.cdi_devices, config.env, {}, config.device_nodes, cpuset};
  for (const host::Mount& mount : config.mounts) record.mounts[mount.container_path] = mount.host_path;
  return record;
}

Result<ContainerConfig> inject_cdi_devices(ContainerConfig config, SpecCache& specs, const Files& node) {
  if (!specs.enabled()) config.cdi_devices.clear();
  if (config.cdi_devices.empty()) return config;
  config.cdi_devices = distinct(config.cdi_devices);
  auto edited =
      specs.current().inject({std::move(config.env), {}, std::move(config.device_nodes)}, config.cdi_devices, node);
  if (!edited) return Error{"CDI device injection failed: " + edited.error().message};

  config.env = std::move(edited->env);
  config.device_nodes = std::move(edited->device_nodes);
  config.cdi_passed_over = std::move(edited->passed_over);
  for (const cdi::Mount& mount : edited->mounts) {
    // Other sources, such as "tmpfs", name a kind of file system.
    if (mount.host_path.starts_with('/')) config.cdi_mounts.insert(mount.container_path);
    std::erase_if(config.mounts, [&](const host::Mount& own) { return own.container_path == mount.container_path; });
    config.mounts.push_back({mount.container_path, mount.host_path, mount.read_only()});
  }
  return config;
}

host::ProcessSpec process_of(Container& container, const Sandbox& sandbox, host::Host& host) {
  const ContainerRef& ref = container.ref;
  host::ProcessSpec process;
  process.component.name = ref.component();
  process.component.user = user_of(sandbox.pod, ref.node);
  process.component.agent = ref.name;
  process.program = container.program.builtin;
  process.command = container.config.command;
  process.args = container.config.args;
  process.hostname = hostname_of(sandbox.pod, ref.node);
  process.env.insert(container.config.env.begin(), container.config.env.end());
  process.env.emplace("HOSTNAME", process.hostname);
  process.files = &container.view(host);
  process.network = sandbox.network;
  for (const kube::HostPort& declared : sandbox.pod.host_ports()) {
    if (declared.protocol == "TCP") process.declared_ports.push_back(static_cast<int>(declared.port));
  }
  return process;
}

}  // namespace fauxlet::fakes::runtime
