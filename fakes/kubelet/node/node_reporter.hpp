#pragma once

#include <memory>
#include <optional>

#include "fakes/kubelet/context.hpp"
#include "fakes/kubelet/node/node_status.hpp"
#include "fakes/kubelet/status_writer.hpp"
#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/node.hpp"

namespace fauxlet::fakes::kubelet {

/// Registers the Node, holds its Lease and keeps its status true.
class NodeReporter {
 public:
  explicit NodeReporter(Context& context);

  /// Tries until it succeeds. True if an earlier kubelet had registered the node.
  Task<bool> register_node();

  void set_devices(DeviceCounts devices);
  void set_volumes_in_use(std::vector<std::string> names);
  /// For one handler, which is told whenever the watch shows a new version of the Node.
  void on_change(Callback handler) { on_change_ = std::move(handler); }

  // These need a registered node.
  /// As last seen, which may be stale.
  kube::Node node() const { return writer_->object(); }
  Task<> refresh();

 private:
  kube::Object new_node() const;
  Task<kube::ApiResult<kube::Object>> take_over();
  void announce(const kube::Node& node, bool existed);
  void on_node_change(const kube::Node& before, const kube::Node& after);
  void report();
  /// The labels for the operating system and the architecture, which the kubelet keeps true.
  Json platform_labels() const;
  void review_labels();
  Task<> restore_labels();

  Context& context_;
  NodeFacts facts_;
  Callback on_change_;
  std::shared_ptr<StatusWriter> writer_;
  std::optional<kube::Informer> informer_;
  Timer label_repair_;
};

}  // namespace fauxlet::fakes::kubelet
