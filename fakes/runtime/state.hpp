#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "fakes/host/file_view.hpp"
#include "fakes/platform/records.hpp"
#include "fauxlet/cdi/spec.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::runtime {

/// What the kubelet asks for, before CDI's and NRI's edits.
struct ContainerConfig {
  std::string name;
  std::string image;
  /// Its restart count.
  int attempt = 0;
  std::vector<std::string> command;
  std::vector<std::string> args;
  std::map<std::string, std::string> env;
  /// The runtime adds these to `env` for a program or an NRI plugin.
  ServiceLinks service_links;
  std::vector<host::Mount> mounts;
  /// Paths in the container.
  std::vector<std::string> device_nodes;
  /// May repeat an ID.
  std::vector<std::string> cdi_devices;
  /// A device plugin's annotations for the runtime. Those under cdi.k8s.io/ name more CDI devices.
  std::map<std::string, std::string> plugin_annotations;
  /// The devices of the node that device plugins have named.
  std::vector<std::string> host_devices;
  /// Set by the runtime: CDI's mounts and hooks, and the kinds of its edits that have no effect.
  std::vector<cdi::Mount> cdi_mounts;
  std::vector<Json> cdi_hooks;
  std::set<std::string> cdi_passed_over;
  /// An init container or a sidecar.
  bool init = false;
  /// An init container that is no sidecar; an inert one exits 0 as soon as it starts.
  bool plain_init = false;
  /// These are for outside programs; empty is the image's own.
  std::string working_directory;
  std::int64_t user = 0;
  std::int64_t group = 0;
  bool read_only_root = false;
  bool keeps_input = false;
  /// Its input ends when the first attached client's does.
  bool input_once = false;
  bool terminal = false;
  bool privileged = false;
  /// Those that it adds, without "CAP_".
  std::set<std::string, std::less<>> capabilities;
  /// Beside `group`.
  std::vector<std::int64_t> other_groups;
  /// In bytes; 0 for none.
  std::int64_t memory_limit = 0;
  /// The kubelet's own notes, which come back in the status.
  Json annotations;

  /// Whether its program has a capability that containers lack by default, such as "SYS_MODULE".
  bool can(std::string_view capability) const {
    return user == 0 && (privileged || capabilities.contains(capability) || capabilities.contains("ALL"));
  }
  /// With /sys, which comes first.
  std::vector<host::Mount> all_mounts() const {
    std::vector<host::Mount> all{{"/sys", "/sys", !privileged}};
    for (const host::Mount& mount : mounts) all.push_back(mount);
    return all;
  }
};

enum class ContainerState : std::uint8_t { Created, Running, Exited };

struct ContainerStatus {
  std::string id;
  std::string sandbox_id;
  std::string name;
  std::string image;
  int attempt = 0;
  Json annotations;
  /// No program stands behind its image, so every probe of it passes.
  bool inert = true;
  /// An outside program does.
  bool outside = false;
  /// The NRI plugins that were away when it was created, and have not been told of it since.
  std::set<std::string> missed_nri_plugins;

  ContainerState state = ContainerState::Created;
  Time created;
  Time started;
  Time finished;
  int exit_code = 0;
  /// "Completed", "Error", "OOMKilled" or "StartError", once it has exited.
  std::string reason;
  /// Why it could not start.
  std::string message;
};

struct SandboxStatus {
  std::string id;
  int attempt = 0;
  bool ready = true;
  /// The node's, on the host network.
  std::string ip;
  Time created;
};

/// All that the runtime holds of one pod, oldest first.
struct PodState {
  kube::Key key;
  std::string uid;
  std::vector<SandboxStatus> sandboxes;
  std::vector<ContainerStatus> containers;
};

struct ProbeRequest {
  enum class Kind : std::uint8_t { Http, Tcp, Grpc, Exec };

  Kind kind = Kind::Tcp;
  int port = 0;
  /// HTTP's path, or gRPC's service.
  std::string path;
  Duration timeout = 1s;
  /// Empty for the pod's own address.
  std::string host;
  bool https = false;
  std::vector<std::pair<std::string, std::string>> headers;
  std::vector<std::string> command;
  /// A lifecycle hook, which any HTTP status satisfies and whose failures are worded otherwise.
  bool hook = false;
};

}  // namespace fauxlet::fakes::runtime
