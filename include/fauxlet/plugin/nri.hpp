#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/task.hpp"
#include "fauxlet/plugin/rpc.hpp"

namespace fauxlet::plugin {

inline constexpr std::string_view kNriSocket = "/var/run/nri/nri.sock";

/// A container and its pod, as the runtime describes them.
struct NriContainer {
  std::string id;
  std::string name;
  std::string pod_namespace;
  std::string pod_name;
  std::string pod_uid;
  /// After CDI's edits.
  std::map<std::string, std::string> env;
  /// Such as "0-3,8"; empty if nothing restricts it.
  std::string cpuset;
  bool stopped = false;
  std::map<std::string, std::string> pod_labels;
  std::map<std::string, std::string> pod_annotations;
  /// The command and its arguments.
  std::vector<std::string> args;
  std::vector<std::string> cdi_devices;

  bool operator==(const NriContainer&) const = default;
};

struct ContainerUpdate {
  std::string container_id;
  /// Empty means "no change".
  std::string cpuset;

  bool operator==(const ContainerUpdate&) const = default;
};
using ContainerUpdates = std::vector<ContainerUpdate>;

/// Changes to a container that is being created, and to others on that occasion.
struct ContainerAdjustment {
  /// Empty means "no change".
  std::string cpuset;
  std::map<std::string, std::string> env;
  ContainerUpdates updates;
};

/// The container hooks of the Node Resource Interface. The runtime makes one call at a time.
class NriPlugin {
 public:
  virtual ~NriPlugin() = default;

  /// The first call of each connection. An error ends the connection.
  virtual Task<RpcResult<ContainerUpdates>> synchronize(std::vector<NriContainer> containers) = 0;
  /// An error fails the container's creation.
  virtual Task<RpcResult<ContainerAdjustment>> create_container(NriContainer container) = 0;
  virtual Task<RpcResult<ContainerUpdates>> stop_container(NriContainer container) = 0;
  virtual Task<RpcResult<>> remove_container(NriContainer container) = 0;
};

struct NriIdentity {
  std::string name;
  /// Two digits; plugins are called in this order.
  std::string index;
};

/// Why a runtime would turn the plugin away.
Result<> check_identity(const NriIdentity& identity);

}  // namespace fauxlet::plugin
