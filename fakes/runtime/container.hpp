#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fakes/host/host.hpp"
#include "fakes/host/network.hpp"
#include "fakes/host/process.hpp"
#include "fakes/runtime/container_log.hpp"
#include "fakes/runtime/runtime.hpp"
#include "fakes/runtime/spec_cache.hpp"
#include "fakes/runtime/state.hpp"
#include "fauxlet/core/future.hpp"
#include "fauxlet/kube/pod.hpp"
#include "fauxlet/plugin/nri.hpp"

namespace fauxlet::fakes::runtime {

namespace sandbox {
class RealNetwork;
}

struct Sandbox {
  kube::Pod pod;
  std::shared_ptr<host::Network> network;
  /// Null until an outside program runs in it, and once it is stopped.
  std::shared_ptr<sandbox::RealNetwork> real_network;
};

/// What the runtime keeps of a container beside its status.
struct Container {
  ContainerRef ref;
  std::string sandbox_id;
  bool host_pid = false;
  /// With CDI's and NRI's edits.
  ContainerConfig config;
  std::string cpuset;
  /// What NRI plugins have set. It is recorded for them, and not enforced.
  plugin::NriResources adjusted_resources;
  ImageProgram program;

  /// Made when first needed.
  std::unique_ptr<host::FileView> files;
  ContainerLog log;
  std::unique_ptr<host::RunningProgram> process;
  /// For whoever has started an outside program.
  std::optional<Promise<Result<>>> starting;
  Subscription open_devices;
  Timer inert_exit;
  Timer kill_timer;
  Time kill_time;
  std::vector<Promise<bool>> awaiting_exit;

  host::FileView& view(host::Host& host);
  void add_service_links();
  ContainerCreated creation_record() const;
};

/// The config with its devices' edits, and each ID once.
Result<ContainerConfig> inject_cdi_devices(ContainerConfig config, SpecCache& specs, const Files& node);

/// The container's program as a process, but for what happens when it ends.
host::ProcessSpec process_of(Container& container, const Sandbox& sandbox, host::Host& host);

}  // namespace fauxlet::fakes::runtime
