#include "fakes/runtime/nri_description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fakes/runtime/nri_replies.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime {
namespace {

using Labels = std::map<std::string, std::string>;

constexpr std::int64_t kCpuPeriod = 100'000;
constexpr std::int64_t kSmallestCpuQuota = 1000;
constexpr std::int64_t kSharesPerCpu = 1024;
constexpr std::int64_t kFewestShares = 2;
constexpr std::int64_t kMostShares = 262'144;
constexpr int kGuaranteedOomScore = -997;
constexpr int kBestEffortOomScore = 1000;

kube::Quantity amount_in(const kube::ResourceList& amounts, std::string_view name) {
  const auto found = amounts.find(name);
  return found != amounts.end() ? found->second : kube::Quantity();
}

plugin::NriResources cgroup_for(const kube::ResourceList& requests, const kube::ResourceList& limits) {
  const auto per_cpu = [](const kube::Quantity& cpus, std::int64_t unit) {
    return static_cast<std::int64_t>(cpus.nanos() * unit / 1'000'000'000);
  };
  plugin::NriResources resources{
      .cpu_shares = std::clamp(per_cpu(amount_in(requests, "cpu"), kSharesPerCpu), kFewestShares, kMostShares),
      .cpu_period = kCpuPeriod,
      .hugepage_limits = {{"2MB", amount_in(limits, "hugepages-2Mi").value()},
                          {"1GB", amount_in(limits, "hugepages-1Gi").value()}}};
  if (const kube::Quantity cpus = amount_in(limits, "cpu"); !cpus.is_zero())
    resources.cpu_quota = std::max(per_cpu(cpus, kCpuPeriod), kSmallestCpuQuota);
  if (const kube::Quantity memory = amount_in(limits, "memory"); !memory.is_zero())
    resources.memory_limit = memory.value();
  return resources;
}

kube::ResourceList summed_limits(const kube::Pod& pod) {
  kube::ResourceList limits;
  for (const Json& container : pod.containers()) {
    for (const auto& [name, amount] : kube::to_resource_list(container["resources"]["limits"])) limits[name] += amount;
  }
  return limits;
}

int oom_score_of(const kube::Pod& pod, const Json& container, const host::NodeSpec& node) {
  const Json& service_class = pod.status()["qosClass"];
  if (service_class == "Guaranteed" || pod.spec()["priorityClassName"] == "system-node-critical")
    return kGuaranteedOomScore;
  if (service_class != "Burstable") return kBestEffortOomScore;
  const auto share = kube::Quantity::of(container["resources"]["requests"]["memory"]).nanos() * kBestEffortOomScore /
                     kube::Quantity::of(node.memory).nanos();
  return static_cast<int>(std::clamp<std::int64_t>(kBestEffortOomScore - static_cast<std::int64_t>(share),
                                                   kBestEffortOomScore + kGuaranteedOomScore, kBestEffortOomScore - 1));
}

std::string cgroup_parent_of(const kube::Pod& pod) {
  const std::string service_class = to_lower(pod.status()["qosClass"].str());
  const std::string uid = replace_all(pod.uid(), "-", "_");
  if (service_class == "guaranteed") return fmt::format("/kubepods.slice/kubepods-pod{}.slice", uid);
  return fmt::format("/kubepods.slice/kubepods-{0}.slice/kubepods-{0}-pod{1}.slice", service_class, uid);
}

Labels runtime_labels(const kube::Pod& pod, const char* kind) {
  return {{"io.cri-containerd.kind", kind},
          {"io.kubernetes.pod.name", pod.name()},
          {"io.kubernetes.pod.namespace", pod.ns()},
          {"io.kubernetes.pod.uid", pod.uid()}};
}

Labels runtime_annotations(const std::string& sandbox_id, const kube::Pod& pod, const char* kind) {
  return {{"io.kubernetes.cri.container-type", kind},
          {"io.kubernetes.cri.sandbox-id", sandbox_id},
          {"io.kubernetes.cri.sandbox-name", pod.name()},
          {"io.kubernetes.cri.sandbox-namespace", pod.ns()},
          {"io.kubernetes.cri.sandbox-uid", pod.uid()}};
}

std::vector<plugin::NriMount> mounts_of(const ContainerConfig& config) {
  std::vector<plugin::NriMount> mounts{{"/proc", "proc", "proc", {"nosuid", "noexec", "nodev"}},
                                       {"/dev", "tmpfs", "tmpfs", {"nosuid", "strictatime", "mode=755"}},
                                       {"/sys", "sysfs", "sysfs", {"nosuid", "noexec", "nodev", "ro"}}};
  for (const host::Mount& mount : config.mounts) {
    std::erase_if(mounts, [&](const plugin::NriMount& usual) { return usual.destination == mount.container_path; });
    mounts.push_back(
        {mount.container_path, "bind", mount.host_path, {"rbind", "rprivate", mount.read_only ? "ro" : "rw"}});
  }
  return mounts;
}

Json spec_of(const Container& container, const kube::Pod& pod) {
  for (const char* list : {"containers", "initContainers", "ephemeralContainers"}) {
    const Json& spec = pod.spec()[list].item_with("name", container.ref.name);
    if (!spec.is_null()) return spec;
  }
  return {};
}

void adjust_mounts(ContainerConfig& config, const plugin::NriContainer& before, const plugin::NriContainer& after) {
  for (const plugin::NriMount& mount : before.mounts) {
    if (std::ranges::count(after.mounts, mount) > 0) continue;
    std::erase_if(config.mounts, [&](const host::Mount& own) { return own.container_path == mount.destination; });
    std::erase_if(config.cdi_mounts, [&](const cdi::Mount& own) { return own.container_path == mount.destination; });
  }
  for (const plugin::NriMount& mount : after.mounts) {
    if (std::ranges::count(before.mounts, mount) > 0) continue;
    config.mounts.push_back({mount.destination, mount.source, std::ranges::count(mount.options, "ro") > 0});
    // The runtime is as strict with it as with one of CDI's.
    config.cdi_mounts.push_back({mount.source, mount.destination, mount.options, mount.type});
  }
}

}  // namespace

plugin::NriPod describe_pod(const std::string& sandbox_id, const Sandbox& sandbox) {
  const kube::Pod& pod = sandbox.pod;
  plugin::NriPod described{.sandbox_id = sandbox_id,
                           .pod_namespace = pod.ns(),
                           .pod_name = pod.name(),
                           .pod_uid = pod.uid(),
                           .pod_labels = runtime_labels(pod, "sandbox"),
                           .pod_annotations = runtime_annotations(sandbox_id, pod, "sandbox"),
                           .cgroup_parent = cgroup_parent_of(pod),
                           .pod_resources = cgroup_for(pod.requests(), summed_limits(pod))};
  for (const auto& [key, value] : pod.labels().members()) described.pod_labels.emplace(key, value.str());
  for (const auto& [key, value] : pod.annotations().members()) described.pod_annotations.emplace(key, value.str());
  described.pod_annotations["kubernetes.io/config.source"] = "api";
  if (!pod.host_network()) {
    described.pod_ips = {sandbox.network->address()};
    described.network_namespace = "/var/run/netns/cni-" + pod.uid();
  }
  return described;
}

plugin::NriContainer describe_container(const Container& container, const Sandbox& sandbox,
                                        const host::NodeSpec& node) {
  const kube::Pod& pod = sandbox.pod;
  const ContainerConfig& config = container.config;
  const Json spec = spec_of(container, pod);
  plugin::NriContainer described{describe_pod(container.sandbox_id, sandbox)};
  described.id = container.ref.id;
  described.name = config.name;
  described.env = config.env;
  described.cpuset = container.cpuset;
  described.args = config.command;
  described.args.insert(described.args.end(), config.args.begin(), config.args.end());
  described.cdi_devices = config.cdi_devices;
  described.mounts = mounts_of(config);
  described.device_nodes = config.device_nodes;

  described.labels = runtime_labels(pod, "container");
  described.labels["io.kubernetes.container.name"] = config.name;
  described.annotations = runtime_annotations(container.sandbox_id, pod, "container");
  described.annotations.insert(
      {{"io.kubernetes.cri.container-name", config.name},
       {"io.kubernetes.cri.image-name", config.image},
       {"io.kubernetes.container.restartCount", std::to_string(config.attempt)},
       {"io.kubernetes.container.terminationMessagePath", spec["terminationMessagePath"].str()},
       {"io.kubernetes.container.terminationMessagePolicy", spec["terminationMessagePolicy"].str()},
       {"io.kubernetes.pod.terminationGracePeriod", pod.spec()["terminationGracePeriodSeconds"].dump()}});
  described.annotations.insert(config.plugin_annotations.begin(), config.plugin_annotations.end());

  described.resources = cgroup_for(kube::to_resource_list(spec["resources"]["requests"]),
                                   kube::to_resource_list(spec["resources"]["limits"]));
  change_resources(described.resources, container.adjusted_resources);
  described.oom_score_adjustment = oom_score_of(pod, spec, node);
  described.cgroups_path = fmt::format("{}:cri-containerd:{}", base_name(described.cgroup_parent), described.id);
  return described;
}

Result<> apply_adjustments(Container& container, const plugin::NriContainer& before, const plugin::NriContainer& after,
                           SpecCache& specs, const Files& node) {
  ContainerConfig& config = container.config;
  container.cpuset = after.cpuset;
  container.adjusted_resources = after.resources;
  config.env = after.env;
  config.device_nodes = after.device_nodes;
  config.plugin_annotations = after.annotations;
  adjust_mounts(config, before, after);
  if (after.args != before.args) {
    config.command = after.args;
    config.args.clear();
  }
  if (after.cdi_devices == before.cdi_devices) return {};

  ContainerConfig with_more = config;
  with_more.plugin_annotations.clear();
  with_more.cdi_devices.assign(after.cdi_devices.begin() + std::ssize(before.cdi_devices), after.cdi_devices.end());
  auto injected = inject_cdi_devices(std::move(with_more), specs, node);
  if (!injected) return Error{"failed to NRI-adjust container Spec: " + injected.error().message};
  injected->cdi_devices.insert(injected->cdi_devices.begin(), before.cdi_devices.begin(), before.cdi_devices.end());
  injected->plugin_annotations = after.annotations;
  config = std::move(*injected);
  return {};
}

}  // namespace fauxlet::fakes::runtime
