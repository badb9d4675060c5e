#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/host/host.hpp"
#include "fakes/platform/container_streams.hpp"
#include "fakes/runtime/image_user.hpp"
#include "fakes/runtime/outside_program.hpp"
#include "fakes/runtime/state.hpp"
#include "fauxlet/core/ports.hpp"
#include "fauxlet/core/process.hpp"
#include "fauxlet/kube/pod.hpp"
#include "src/wire/io/descriptor.hpp"

namespace fauxlet::fakes::runtime {

namespace sandbox {
class SandboxManager;
}

/// How an inert container ends by itself.
struct InertExit {
  Duration after{};
  int code = 0;
  /// Otherwise it spares init containers and sidecars.
  bool of_all = true;
};

/// What stands behind an image: at most one of these, and for an inert one neither.
struct ImageProgram {
  Program builtin;
  /// Must outlive the runtime, as must the sandbox manager where it runs.
  const OutsideProgram* outside = nullptr;
  sandbox::SandboxManager* sandboxes = nullptr;
  /// Without it, an inert container runs until it is stopped.
  std::optional<InertExit> inert_exit;
  /// As `Builtin::stand_in`.
  bool stand_in = false;
};
using ProgramLookup = std::function<ImageProgram(std::string_view image, const kube::Pod& pod)>;

/// A node's container runtime. It outlives kubelets, and follows its host's power: at power-off every container
/// exits 255 and every sandbox stops being ready.
///
/// Tasks are awaited on `caller`, and take transit time. Errors have no "rpc error" prefix, and read as the
/// kubelet puts them into a container's status.
class Runtime {
 public:
  virtual ~Runtime() = default;

  /// The pod gives the sandbox its identity, host name, network, service account and declared ports.
  virtual Task<Result<std::string>> run_sandbox(Executor& caller, kube::Pod pod, int attempt) = 0;
  /// Containers that still run in it exit 137. Stopping or removing what is not there does nothing.
  virtual Task<> stop_sandbox(Executor& caller, std::string id) = 0;
  /// With its containers. A pod is forgotten with its last sandbox.
  virtual void remove_sandbox(const std::string& id) = 0;

  /// Pulled images survive a reboot.
  virtual bool has_image(std::string_view image) const = 0;
  virtual Task<Result<>> pull_image(Executor& caller, std::string image) = 0;
  /// None if it is not known.
  virtual std::optional<ImageUser> image_user(std::string_view image) const = 0;

  /// Applies CDI's edits, then NRI's, and gives the container's ID.
  virtual Task<Result<std::string>> create_container(Executor& caller, std::string sandbox_id,
                                                     ContainerConfig config) = 0;
  virtual Task<Result<>> start_container(Executor& caller, std::string id) = 0;
  /// SIGTERM, then SIGKILL (137) after `grace`, even if the caller has gone. Ends when the container has exited.
  virtual Task<> stop_container(Executor& caller, std::string id, Duration grace) = 0;
  virtual void remove_container(const std::string& id) = 0;

  /// The error is the probe's output.
  virtual Task<Result<>> probe(Executor& caller, std::string container_id, ProbeRequest request) = 0;

  /// Null if there is nothing of this pod. Good until the next await or change.
  virtual const PodState* pod(std::string_view uid) const = 0;
  /// Sorted by UID.
  virtual std::vector<const PodState*> pods() const = 0;
  /// Told, in a later turn of `executor`, when a sandbox or container of a pod is made, starts or ends.
  virtual Subscription on_change(Executor& executor, std::function<void(const std::string& pod_uid)> handler) = 0;

  /// Records that the kubelet is about to kill a running container's program because a probe has failed.
  virtual void blame(const std::string& id, std::string how, const Error& last_probe) = 0;
  /// The names of the NRI plugins that are connected.
  virtual std::set<std::string> nri_plugins() const = 0;
  /// Closes their connections, as a restart of the runtime does.
  virtual void hang_up_on_nri_plugins() = 0;

  /// Ends a running container's process with this code; false if it does not run.
  virtual bool end_container(const std::string& id, int code) = 0;
  /// Its lines, each with a newline; empty for an inert or unknown container.
  virtual std::string log(const std::string& container_id) const = 0;
  /// Gives the lines so far before it returns. To follow, it gives later ones too while the subscription lives, which
  /// is inactive if none will come.
  virtual Result<Subscription> read_log(const std::string& container_id, bool follow, LogReader reader) = 0;
  /// Runs a command in the running container of an outside program.
  virtual Result<std::unique_ptr<ExecSession>> exec(const std::string& container_id, ExecRequest request) = 0;
  /// Joins the streams of a running container's own program. The request's command is not used, and the code that it
  /// is told is always 0.
  virtual Result<std::unique_ptr<ExecSession>> attach(const std::string& container_id, ExecRequest request) = 0;
  /// Whether an outside program has run in the network of this pod's ready sandbox. Its ports are then real, and
  /// are reached through `connect`, unless a built-in program holds them.
  virtual bool has_real_port(std::string_view pod_uid, int port) const = 0;
  /// A non-blocking socket that has begun to connect to such a port.
  virtual Result<wire::Descriptor> connect(std::string_view pod_uid, int port) = 0;
  /// The same from inside the pod, to its loopback.
  virtual Result<wire::Descriptor> connect_inside(std::string_view pod_uid, int port) = 0;
  /// That of the node while it has power, or of a ready pod; null for any other address.
  virtual std::shared_ptr<host::Network> network_at(std::string_view address) const = 0;
  /// What a container sees; null for an unknown one. Good until it is removed.
  virtual const host::FileView* files(const std::string& container_id) = 0;
  /// A request from outside to a port of a pod's ready sandbox.
  virtual Task<Result<HttpResponse>> http(Executor& caller, std::string pod_uid, int port, HttpRequest request,
                                          Duration timeout) = 0;
};

/// The host and the users must outlive the runtime.
std::unique_ptr<Runtime> make_runtime(host::Host& host, ProgramLookup programs,
                                      std::span<const DeclaredUser> users = {});

}  // namespace fauxlet::fakes::runtime
