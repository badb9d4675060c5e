#pragma once

#include <map>
#include <string>
#include <vector>

#include "fakes/host/host.hpp"
#include "fakes/runtime/outside_program.hpp"
#include "fakes/runtime/sandbox/layout.hpp"
#include "fakes/runtime/state.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::runtime::sandbox {

/// Where the cluster's names are looked up.
inline constexpr const char* kNameServer = "10.96.0.10";

/// A container, in this machine's terms.
struct Blueprint {
  std::vector<std::string> command;
  std::map<std::string, std::string> env;
  std::string hostname;
  std::string directory;
  /// Such as "0-3,8". The first is empty if nothing restricts it, and both are for a hook, which has no cgroup.
  std::string cpuset;
  std::string all_cpus;
  std::int64_t user = 0;
  std::int64_t group = 0;
  bool read_only_root = false;
  bool keeps_input = false;
  bool terminal = false;
  /// It may make namespaces and mounts of its own, as hooks do to run `ldconfig` in a container's root.
  bool may_mount = false;
  /// It can write to something that outlasts the run, such as its coverage counters.
  bool leaves_results = false;
  Layout layout;
  /// The node's files in /proc that cannot be mounted.
  std::vector<std::string> unmounted_proc_files;
};

/// Makes what is missing of the container's hostPath volumes, as runtimes do.
Result<Blueprint> make_blueprint(const OutsideProgram& program, const ContainerConfig& config, const kube::Pod& pod,
                                 const std::string& hostname, host::Host& host);

}  // namespace fauxlet::fakes::runtime::sandbox
