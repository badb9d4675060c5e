#include "fakes/runtime/sandbox/blueprint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "fakes/runtime/sandbox/command.hpp"
#include "fauxlet/core/cpu_set.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

constexpr const char* kUsualPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
constexpr std::size_t kLongestHostname = 63;
constexpr const char* kCoverageFolder = "/.fauxlet/coverage";

/// A device that takes all and gives nothing stands in for each but those that every container has.
void add_device(const std::string& target, Layout& layout) {
  constexpr std::array<std::string_view, 7> kStandard{"/dev/null",    "/dev/zero", "/dev/full", "/dev/random",
                                                      "/dev/urandom", "/dev/tty",  "/dev/ptmx"};
  if (std::ranges::find(kStandard, clean_path(target)) == kStandard.end())
    layout.binds.push_back({"/dev/null", target, Bind::Access::Device});
}

Result<> add_node_mount(const host::Mount& mount, host::Host& host, Layout& layout) {
  host::Disk& disk = host.disk();
  const FileType type = disk.type(mount.host_path);
  if (type == FileType::CharDevice || type == FileType::BlockDevice) {
    add_device(mount.container_path, layout);
    return {};
  }
  if (clean_path(mount.container_path) == "/dev" && type == FileType::Directory) {
    // Entry by entry, since the node's /dev lacks working standard devices.
    for (const std::string& name : disk.list(mount.host_path).value_or({})) {
      const host::Mount entry{join_path("/dev", name), join_path(mount.host_path, name), mount.read_only};
      if (const Result<> added = add_node_mount(entry, host, layout); !added) return added;
    }
    return {};
  }
  if (type == FileType::Missing) {
    if (const Result<> made = disk.make_directories(mount.host_path); !made) return made;
  }
  const Result<std::string> source = host.share(mount.host_path);
  if (!source) return source.error();
  layout.binds.push_back({*source, mount.container_path, mount.read_only ? Bind::Access::Read : Bind::Access::Write});
  return {};
}

Result<> check_mount(const host::Mount& mount, const ContainerConfig& config, const host::Disk& disk) {
  if (clean_path(mount.container_path) == "/") return Error{"it is the container's root"};
  // A runtime makes what is missing only for the kubelet's mounts.
  if (config.cdi_mounts.contains(mount.container_path) && disk.type(mount.host_path) == FileType::Missing)
    return Error{"no such file or directory"};
  return {};
}

Result<> add_node_mounts(const ContainerConfig& config, host::Host& host, Layout& layout) {
  if (const Result<> made = host.disk().make_directories("/sys/fs/cgroup"); !made) return made;
  std::vector<host::Mount> mounts{{"/sys", "/sys", true}};
  mounts.insert(mounts.end(), config.mounts.begin(), config.mounts.end());
  for (const host::Mount& mount : mounts) {
    Result<> added = check_mount(mount, config, host.disk());
    if (added) added = add_node_mount(mount, host, layout);
    if (added) continue;
    return Error{fmt::format("error mounting {} to rootfs at {}: {}", quote(mount.host_path),
                             quote(mount.container_path), added.error().message)};
  }
  for (const std::string& device : config.device_nodes) add_device(device, layout);
  return {};
}

void add_image(const OutsideProgram& program, Blueprint& blueprint) {
  std::map<std::string, std::string> executables = program.executables;
  if (const std::string& command = blueprint.command.front(); program.stands_in && is_within(command, kImageFolder))
    executables.emplace(base_name(command), executables.begin()->second);
  for (const auto& [name, source] : executables) {
    blueprint.layout.binds.push_back({source, join_path(kImageFolder, name)});
    // Small images keep their programs in the root, where scripts and probes name them.
    blueprint.layout.links["/" + name] = join_path(kImageFolder, name);
  }
  for (const MachineMount& mount : program.mounts) {
    blueprint.layout.binds.push_back(
        {mount.machine_path, mount.container_path, mount.read_only ? Bind::Access::Read : Bind::Access::Write});
    blueprint.leaves_results = blueprint.leaves_results || !mount.read_only;
  }
}

Result<> add_coverage(Blueprint& blueprint) {
  const char* folder = std::getenv("GOCOVERDIR");  // NOLINT(concurrency-mt-unsafe)
  if (folder == nullptr || *folder == '\0') return {};
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return Error{fmt::format("GOCOVERDIR: {}: {}", folder, to_lower(error.message()))};
  blueprint.layout.binds.push_back({std::filesystem::absolute(folder), kCoverageFolder, Bind::Access::Write});
  blueprint.env["GOCOVERDIR"] = kCoverageFolder;
  blueprint.leaves_results = true;
  return {};
}

std::string resolver_file(const kube::Pod& pod) {
  const Json& policy = pod.spec()["dnsPolicy"];
  const bool in_cluster = policy == "ClusterFirstWithHostNet" || (policy == "ClusterFirst" && !pod.host_network());
  std::vector<std::string> servers = pod.spec()["dnsConfig"]["nameservers"].strings();
  std::vector<std::string> domains = pod.spec()["dnsConfig"]["searches"].strings();
  if (in_cluster) {
    servers.insert(servers.begin(), kNameServer);
    domains.insert(domains.begin(), {pod.ns() + ".svc.cluster.local", "svc.cluster.local", "cluster.local"});
  }
  std::string text = domains.empty() ? "" : "search " + join(domains, " ") + "\n";
  for (const std::string& server : servers) text += "nameserver " + server + "\n";
  return in_cluster ? text + "options ndots:5\n" : text;
}

std::map<std::string, std::string> own_files(const kube::Pod& pod, const std::string& hostname) {
  return {{"/etc/hostname", hostname + "\n"},
          {"/etc/resolv.conf", resolver_file(pod)},
          {"/etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files dns\n"},
          {"/etc/passwd",
           "root:x:0:0:root:/root:/bin/sh\nnonroot:x:65532:65532:nonroot:/home:/bin/false\n"
           "nobody:x:65534:65534:nobody:/nonexistent:/bin/false\n"},
          {"/etc/group", "root:x:0:\nnonroot:x:65532:\nnogroup:x:65534:\n"}};
}

}  // namespace

Result<Blueprint> make_blueprint(const OutsideProgram& program, const ContainerConfig& config, const kube::Pod& pod,
                                 const std::string& hostname, host::Host& host) {
  Blueprint blueprint{.env = config.env,
                      .hostname = hostname.substr(0, kLongestHostname),
                      .directory = clean_path(config.working_directory),
                      .boot_id = host.boot_id(),
                      .all_cpus = CpuSet::range(0, host.spec().cpu_count() - 1).str(),
                      .user = config.user,
                      .group = config.group,
                      .read_only_root = config.read_only_root,
                      .keeps_input = config.keeps_input};
  blueprint.env.insert(program.env.begin(), program.env.end());
  blueprint.env.insert({{"HOSTNAME", hostname}, {"HOME", config.user == 0 ? "/root" : "/"}, {"PATH", kUsualPath}});
  std::string& search_path = blueprint.env["PATH"];
  auto command = command_line(program, config, search_path);
  if (!command) return command.error();
  blueprint.command = std::move(*command);
  if (!program.executables.empty()) search_path = fmt::format("{}:{}", kImageFolder, search_path);

  blueprint.layout.files = own_files(pod, hostname);
  add_image(program, blueprint);
  if (const Result<> added = add_coverage(blueprint); !added) return added.error();
  if (const Result<> added = add_node_mounts(config, host, blueprint.layout); !added) return added.error();
  return blueprint;
}

}  // namespace fauxlet::fakes::runtime::sandbox
