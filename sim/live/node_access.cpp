#include "sim/live/node_access.hpp"

#include <fmt/format.h>

#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

namespace front = fakes::apiserver::http;

class RelayedSession final : public front::ExecSession {
 public:
  explicit RelayedSession(std::unique_ptr<fakes::runtime::ExecSession> session) : session_(std::move(session)) {}

  void write_input(std::string_view bytes) override { session_->write_input(bytes); }
  void close_input() override { session_->close_input(); }

 private:
  std::unique_ptr<fakes::runtime::ExecSession> session_;
};

/// The way there leads through the node's kubelet.
Result<fakes::runtime::Runtime*> runtime_on(Cluster& cluster, const std::string& node) {
  Machine* machine = cluster.machine(node);
  if (machine != nullptr && machine->kubelet().running()) return &machine->runtime();
  return Error{fmt::format("dial tcp {}:10250: connect: connection refused", node)};
}

}  // namespace

front::Nodes node_access(Cluster& cluster) {
  front::Nodes nodes;
  nodes.logs = [&cluster](const front::ContainerAddress& container, bool follow,
                          front::LogReader reader) -> Result<Subscription> {
    const auto runtime = runtime_on(cluster, container.node);
    if (!runtime) return runtime.error();
    return (*runtime)->read_log(container.id, follow, {std::move(reader.on_line), std::move(reader.on_end)});
  };
  nodes.exec = [&cluster](const front::ContainerAddress& container,
                          front::ExecRequest request) -> Result<std::unique_ptr<front::ExecSession>> {
    const auto runtime = runtime_on(cluster, container.node);
    if (!runtime) return runtime.error();
    auto session = (*runtime)->exec(container.id, {.command = std::move(request.command),
                                                   .wants_input = request.wants_input,
                                                   .tty = request.tty,
                                                   .on_output = std::move(request.on_output),
                                                   .on_error_output = std::move(request.on_error_output),
                                                   .on_exit = std::move(request.on_exit)});
    if (!session) return session.error();
    return std::make_unique<RelayedSession>(*std::move(session));
  };
  return nodes;
}

}  // namespace fauxlet::sim
