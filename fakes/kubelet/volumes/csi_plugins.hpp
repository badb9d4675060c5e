#pragma once

#include <map>
#include <memory>
#include <string>

#include "fakes/kubelet/context.hpp"
#include "fauxlet/core/mutex.hpp"
#include "fauxlet/plugin/registration.hpp"

namespace fauxlet::fakes::kubelet {

/// The CSI plugins that are registered, and what the Node and its CSINode say of them.
class CsiPlugins {
 public:
  explicit CsiPlugins(Context& context) : context_(context), writing_(context.executor) {}

  /// Makes the CSINode of this Node, and tries until it succeeds.
  Task<> introduce(kube::Object node);
  Task<Result<>> add(plugin::PluginInfo info);
  void remove(const plugin::PluginInfo& info);
  /// Fails in Kubernetes's words if the driver is not registered.
  Result<std::shared_ptr<host::Channel>> channel(const std::string& driver) const;

 private:
  struct Plugin {
    std::string endpoint;
    std::shared_ptr<host::Channel> channel;
  };

  Task<> withdraw(std::string driver);
  // In these, null `info` takes the driver out.
  Task<Result<>> write_driver(std::string driver, const plugin::CsiNodeInfo* info);
  Task<kube::ApiResult<kube::Object>> write_node(std::string driver, const plugin::CsiNodeInfo* info);
  Task<kube::ApiResult<kube::Object>> write_csi_node(kube::Object node, std::string driver,
                                                     const plugin::CsiNodeInfo* info);

  Context& context_;
  std::map<std::string, Plugin> plugins_;
  Mutex writing_;
};

}  // namespace fauxlet::fakes::kubelet
