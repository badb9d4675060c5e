#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/task.hpp"
#include "fauxlet/plugin/rpc.hpp"

namespace fauxlet::plugin {

inline constexpr std::string_view kNriSocket = "/var/run/nri/nri.sock";

/// What a cgroup may use. In a change, what is not set stays as it is.
struct NriResources {
  std::optional<std::int64_t> cpu_shares;
  /// In microseconds, as is the period.
  std::optional<std::int64_t> cpu_quota;
  std::optional<std::int64_t> cpu_period;
  /// In bytes.
  std::optional<std::int64_t> memory_limit;
  /// The NUMA nodes, such as "0-1".
  std::optional<std::string> memory_nodes;
  /// From a page size such as "2MB" to bytes.
  std::map<std::string, std::int64_t> hugepage_limits;

  bool operator==(const NriResources&) const = default;
};

struct NriMount {
  std::string destination;
  std::string type;
  std::string source;
  std::vector<std::string> options;

  bool operator==(const NriMount&) const = default;
};

/// A pod's sandbox, as the runtime describes it.
struct NriPod {
  std::string sandbox_id;
  std::string pod_namespace;
  std::string pod_name;
  std::string pod_uid;
  std::map<std::string, std::string> pod_labels;
  std::map<std::string, std::string> pod_annotations;
  /// It tells the pod's class of service, as in "/kubepods.slice/kubepods-burstable.slice/...".
  std::string cgroup_parent;
  /// Both are empty on the host's network.
  std::vector<std::string> pod_ips;
  std::string network_namespace;
  NriResources pod_resources;

  bool operator==(const NriPod&) const = default;
};

/// A container and its pod, after CDI's edits and those of earlier plugins.
struct NriContainer : NriPod {
  std::string id;
  std::string name;
  std::map<std::string, std::string> env;
  /// Such as "0-3,8"; empty if nothing restricts it.
  std::string cpuset;
  bool stopped = false;
  /// It has been created, and does not run yet.
  bool starting = false;
  int exit_code = 0;
  /// The command and its arguments.
  std::vector<std::string> args;
  std::vector<std::string> cdi_devices;
  std::map<std::string, std::string> labels;
  std::map<std::string, std::string> annotations;
  std::vector<NriMount> mounts;
  /// Paths in the container.
  std::vector<std::string> device_nodes;
  NriResources resources;
  int oom_score_adjustment = 0;
  std::string cgroups_path;

  bool operator==(const NriContainer&) const = default;
};

struct ContainerUpdate {
  std::string container_id;
  /// Empty means "no change".
  std::string cpuset;
  NriResources resources;
  /// A clash with another update does not fail the event.
  bool ignore_failure = false;

  bool operator==(const ContainerUpdate&) const = default;
};
using ContainerUpdates = std::vector<ContainerUpdate>;

/// Changes to a container that is being created, and to others on that occasion. The creation fails if two plugins set
/// the same thing, unless the later one also removes it, or if an update names the container itself.
struct ContainerAdjustment {
  /// Empty means "no change".
  std::string cpuset;
  std::map<std::string, std::string> env;
  ContainerUpdates updates;
  std::map<std::string, std::string> annotations;
  std::vector<NriMount> mounts;
  std::vector<std::string> device_nodes;
  std::vector<std::string> cdi_devices;
  /// The new command and arguments. An empty first word replaces what an earlier plugin has set.
  std::vector<std::string> args;
  NriResources resources;

  /// What is taken away before anything is added.
  struct Removals {
    std::set<std::string> env;
    std::set<std::string> annotations;
    /// By destination.
    std::set<std::string> mounts;
    std::set<std::string> device_nodes;

    bool operator==(const Removals&) const = default;
  } removed;

  bool operator==(const ContainerAdjustment&) const = default;
};

/// The events that a plugin hears of only if it wants them. They have NRI's numbers.
enum class NriEvent : std::uint8_t {
  RunPodSandbox = 1,
  StopPodSandbox = 2,
  RemovePodSandbox = 3,
  PostCreateContainer = 5,
  StartContainer = 6,
  PostStartContainer = 7,
};

inline constexpr std::array kOptionalNriEvents{NriEvent::RunPodSandbox,    NriEvent::StopPodSandbox,
                                               NriEvent::RemovePodSandbox, NriEvent::PostCreateContainer,
                                               NriEvent::StartContainer,   NriEvent::PostStartContainer};

/// A plugin of the Node Resource Interface. The runtime makes one call at a time.
class NriPlugin {
 public:
  virtual ~NriPlugin() = default;

  /// The first call of each connection. An error ends the connection.
  virtual Task<RpcResult<ContainerUpdates>> synchronize(std::vector<NriContainer> containers) = 0;
  /// For a plugin that also needs the pods without a container. By default it calls `synchronize`.
  virtual Task<RpcResult<ContainerUpdates>> synchronize_with_pods(std::vector<NriPod> pods,
                                                                  std::vector<NriContainer> containers);
  /// An error fails the container's creation.
  virtual Task<RpcResult<ContainerAdjustment>> create_container(NriContainer container) = 0;
  virtual Task<RpcResult<ContainerUpdates>> stop_container(NriContainer container) = 0;
  virtual Task<RpcResult<>> remove_container(NriContainer container) = 0;

  virtual bool wants(NriEvent /*event*/) const { return false; }
  /// For an event of a pod, `subject` has only the pod's part. An error fails RunPodSandbox and StartContainer.
  virtual Task<RpcResult<>> on_event(NriEvent event, NriContainer subject);
};

struct NriIdentity {
  std::string name;
  /// Two digits; plugins are called in this order.
  std::string index;
};

/// Why a runtime would turn the plugin away.
Result<> check_identity(const NriIdentity& identity);

}  // namespace fauxlet::plugin
