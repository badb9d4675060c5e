#include "fakes/runtime/sandbox/blueprint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "fakes/platform/outside.hpp"
#include "fakes/runtime/sandbox/calls/node_commands.hpp"
#include "fakes/runtime/sandbox/command.hpp"
#include "fakes/runtime/sandbox/node_mounts.hpp"
#include "fauxlet/core/cpu_set.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

constexpr const char* kUsualPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
constexpr std::size_t kLongestHostname = 63;
constexpr const char* kCoverageFolder = "/.fauxlet/coverage";

/// Whether a word of a command line may be the path that an executable has in its real image.
bool looks_like_a_program(const std::string& path) {
  const std::string folder = base_name(parent_path(path));
  return path.starts_with('/') &&
         (folder == "bin" || folder == "sbin" || folder == "libexec" || contains(base_name(path), "."));
}

/// Nothing tells where the real image has them, so they get the usual places and those that the container names.
void link_executables(const OutsideProgram& program, Blueprint& blueprint) {
  std::vector<std::string> places;
  for (const auto& [name, source] : program.executables) {
    if (!program.stands_in) places.insert(places.end(), {"/usr/bin/" + name, "/bin/" + name, "/usr/local/bin/" + name});
  }
  std::string words = join(blueprint.command, " ");
  std::ranges::replace_if(words, [](char letter) { return contains("\t\n;&|()<>='\"`", {&letter, 1}); }, ' ');
  for (const std::string& word : split(words, ' ')) {
    if (!word.empty() && program.executables.contains(base_name(word)) && looks_like_a_program(word))
      places.push_back(word);
  }
  for (const std::string& place : places) blueprint.layout.links[place] = join_path(kImageFolder, base_name(place));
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
  link_executables(program, blueprint);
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
                      .all_cpus = CpuSet::range(0, host.spec().cpu_count() - 1).str(),
                      .user = config.user,
                      .group = config.group,
                      .read_only_root = config.read_only_root,
                      .keeps_input = config.keeps_input,
                      .terminal = config.terminal};
  blueprint.env.insert(program.env.begin(), program.env.end());
  blueprint.env.insert({{"HOSTNAME", hostname}, {"HOME", config.user == 0 ? "/root" : "/"}, {"PATH", kUsualPath}});
  std::string& search_path = blueprint.env["PATH"];
  auto command = command_line(program, config, search_path);
  if (!command) return command.error();
  blueprint.command = std::move(*command);
  if (!program.executables.empty()) search_path = fmt::format("{}:{}", kImageFolder, search_path);
  search_path += fmt::format(":{}", kNodeCommandFolder);
  if (config.terminal) blueprint.env.emplace("TERM", "xterm");

  blueprint.layout.image_root = program.root;
  blueprint.layout.files = own_files(pod, hostname);
  const Result<std::string> folder = host.platform().outside()->folder();
  if (!folder) return folder.error();
  const bool acts_on_node = config.can("SYS_MODULE") || config.can("SYS_ADMIN");
  if (const Result<> added = add_node_commands(*folder, acts_on_node, blueprint.layout); !added) return added.error();
  auto unmounted = add_proc_files(host, blueprint.layout);
  if (!unmounted) return unmounted.error();
  blueprint.unmounted_proc_files = std::move(*unmounted);
  add_image(program, blueprint);
  if (const Result<> added = add_coverage(blueprint); !added) return added.error();
  if (const Result<> added = add_node_mounts(config, host, blueprint.layout); !added) return added.error();
  return blueprint;
}

}  // namespace fauxlet::fakes::runtime::sandbox
