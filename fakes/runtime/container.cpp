#include "fakes/runtime/container.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "fakes/platform/pod_hostname.hpp"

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
  return pod.host_network() ? node : kernel_hostname(pod);
}

}  // namespace

host::FileView& Container::view(host::Host& host) {
  if (!files) {
    std::vector<host::Mount> mounts = config.all_mounts();
    mounts.insert(mounts.begin(), {"/proc/swaps", "/proc/swaps", true});
    if (host_pid) mounts.insert(mounts.begin(), {"/proc/1", "/proc/1", true});
    host::Credentials credentials{config.user, {config.other_groups.begin(), config.other_groups.end()}};
    credentials.groups.insert(config.group);
    files = std::make_unique<host::FileView>(host.platform(), host.name(), host.disk(), std::move(mounts),
                                             std::move(credentials));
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

void Container::add_service_links() {
  if (config.service_links) config.env.merge(std::exchange(config.service_links, nullptr)());
}

ContainerCreated Container::creation_record() const {
  ContainerCreated record{ref, config.cdi_devices, config.env, {}, config.device_nodes, cpuset, config.service_links};
  for (const host::Mount& mount : config.mounts) record.mounts[mount.container_path] = mount.host_path;
  return record;
}

Result<ContainerConfig> inject_cdi_devices(ContainerConfig config, SpecCache& specs, const Files& node) {
  if (!specs.enabled()) {
    config.cdi_devices.clear();
    return config;
  }
  const auto annotated = cdi::annotated_devices(config.plugin_annotations);
  if (!annotated) return Error{"failed to parse CDI device annotations: " + annotated.error().message};
  config.cdi_devices.insert(config.cdi_devices.end(), annotated->begin(), annotated->end());
  if (config.cdi_devices.empty()) return config;
  config.cdi_devices = distinct(config.cdi_devices);
  auto edited =
      specs.current().inject({std::move(config.env), {}, std::move(config.device_nodes)}, config.cdi_devices, node);
  if (!edited) return Error{"CDI device injection failed: " + edited.error().message};

  config.env = std::move(edited->env);
  config.device_nodes = std::move(edited->device_nodes);
  config.cdi_passed_over = std::move(edited->passed_over);
  config.cdi_hooks = std::move(edited->hooks);
  config.cdi_mounts = std::move(edited->mounts);
  for (const cdi::Mount& mount : config.cdi_mounts) {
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
