#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fauxlet/cdi/spec.hpp"
#include "fauxlet/core/files.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::fakes::host {

/// Counted as lscpu does. CPUs are numbered through the first threads of all cores, then the second ones.
struct Topology {
  int sockets = 1;
  /// In the whole machine; 0 for one a socket.
  int numa_nodes = 0;
  /// In each socket.
  int cores = 4;
  /// In each core.
  int threads = 1;

  int cpus() const { return sockets * cores * threads; }
  /// Refuses counts that make no machine.
  Result<> validate() const;
};

/// A disk besides the one that the system is on.
struct DiskSpec {
  /// Beneath /dev.
  std::string name;
  std::int64_t bytes = 0;
  /// Empty for a blank disk.
  std::string filesystem;
  bool read_only = false;
  /// It looks sound, but every write to it fails.
  bool failing = false;
};

/// How the node's container runtime is configured. The defaults are those of containerd 2.
struct RuntimeSettings {
  /// Without CDI, the runtime passes over a container's CDI devices in silence.
  bool cdi = true;
  /// In rising priority.
  std::vector<std::string> cdi_spec_dirs{std::string(cdi::kStaticDirectory), std::string(cdi::kDynamicDirectory)};
  /// The newest version of the spec that it knows.
  std::string cdi_version{cdi::kLatestVersion};
  /// Without NRI, the runtime has no socket for plugins.
  bool nri = true;

  bool operator==(const RuntimeSettings&) const = default;
};

/// Something that is on a node's disk at the first boot.
struct NodeFile {
  std::string path;
  FileType type = FileType::Regular;
  std::string content;
  /// If set, it is a link.
  std::string link_target;
  int mode = 0;
};

/// What `uname -v` prints on every node.
inline constexpr const char* kKernelBuild = "#1 SMP PREEMPT_DYNAMIC";

struct NodeSpec {
  std::string name;
  /// From 1; gives the node's and its pods' addresses.
  int number = 1;
  /// A map and a list, as in a Node.
  Json labels;
  Json taints;
  int cpus = 8;
  /// A quantity.
  std::string memory = "32Gi";
  int max_pods = 110;
  std::string kernel = "6.1.0";
  /// Must be valid. Without one, the node has a single socket of `cpus` cores.
  std::optional<Topology> topology;
  /// From path to text. They are on the disk at the first boot, and override sysfs.
  std::map<std::string, std::string> files;
  std::vector<DiskSpec> disks;
  /// Null for none. Each comes after its directory, and `files` override them.
  std::shared_ptr<const std::vector<NodeFile>> copied_files;
  RuntimeSettings runtime;

  int cpu_count() const { return topology ? topology->cpus() : cpus; }
};

}  // namespace fauxlet::fakes::host
