#include "fakes/host/process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fakes/host/commands.hpp"
#include "fakes/host/network.hpp"
#include "fakes/host/sockets.hpp"

namespace fauxlet::fakes::host {

namespace {

constexpr std::size_t kLongestSocketPath = 107;
constexpr int kHighestPort = 65535;
constexpr Duration kRegisterDeadline = 10s;

/// A process, and the seams that it has to its host. Its main task shares it, so that it outlives every frame.
class Life final : public plugin::Links, public Ports, public Commands {
 public:
  Life(Host& host, ProcessSpec spec)
      : host_(host),
        spec_(std::move(spec)),
        component_(host.platform().launch(spec_.component)),
        executor_(component_->executor()),
        stopping_(executor_),
        process_{executor_, component_->api(), *this,      *spec_.files,         *this,         *this,
                 stopping_, spec_.command,     spec_.args, std::move(spec_.env), spec_.hostname},
        power_(host.on_power([this](bool /*powered*/) { kill(); })) {}

  static void begin(const std::shared_ptr<Life>& life) { life->executor_.spawn(run_main(life)); }

  void terminate() {
    if (component_) stopping_.open();
  }

  void kill() {
    if (!component_) return;
    component_.reset();
    power_.cancel();
    for (const auto& [socket, peer] : std::exchange(peers_, {})) {
      peer->close();
      if (spec_.removes_socket_files && !socket.empty()) host_.sockets().unlink(socket, *peer);
    }
  }

  Result<Subscription> serve(std::string_view socket, plugin::Services services) override {
    const auto failure = [&](std::string_view reason) {
      return Error{fmt::format("listen unix {}: bind: {}", socket, reason)};
    };
    if (socket.size() > kLongestSocketPath) return failure("invalid argument");
    if (spec_.files->read_only(socket)) return failure("read-only file system");
    if (spec_.files->type(socket) == FileType::Directory) return failure("address already in use");

    auto serving = Subscription::open();
    const auto on_node = spec_.files->host_path(socket);
    const auto bound = on_node ? host_.sockets().listen(*on_node, {add_peer(serving, *on_node), services, nullptr})
                               : spec_.files->private_files().make_special(socket, FileType::Socket);
    if (!bound) return failure("no such file or directory");
    return serving;
  }

  Task<plugin::RpcResult<>> register_device_plugin(std::string kubelet_socket,
                                                   plugin::RegisterRequest request) override {
    const auto on_node = spec_.files->host_path(kubelet_socket);
    if (!on_node) co_return plugin::RpcError{plugin::RpcCode::Unavailable, unreachable(kubelet_socket).message};
    const auto channel = host_.dial(executor_, {*on_node, request.resource_name, kRegisterDeadline});
    auto result = co_await channel->registrar().register_plugin(std::move(request));
    co_return result;
  }

  Task<Error> run_nri(std::string socket, plugin::NriIdentity identity, plugin::NriPlugin& plugin) override {
    co_await sleep(executor_, host_.platform().transit_time(), Wait::Transit);
    const auto on_node = spec_.files->host_path(socket);
    if (!on_node) co_return unreachable(socket);
    const auto runtime = host_.sockets().connect(*on_node);
    if (!runtime) co_return runtime.error();
    if (!runtime->accept_nri) co_return Error{"ttrpc: closed"};

    const auto connected = Subscription::open();
    const Promise<Error> ended(executor_);
    runtime->accept_nri({std::move(identity), &plugin, add_peer(connected, ""), ended});
    auto reason = co_await ended.future();
    co_return reason;
  }

  Result<Subscription> listen(int port, PortService service) override {
    if (port < 0 || port > kHighestPort) return Error{fmt::format("listen tcp: address {}: invalid port", port)};
    auto serving = Subscription::open();
    if (port == 0) return serving;  // Any free port, which nobody else knows of.

    const std::string& name = spec_.component.name.str();
    const PortBinding* holder = spec_.network->holder(port);
    if (spec_.network == host_.network()) {
      const bool declared = std::ranges::find(spec_.declared_ports, port) != spec_.declared_ports.end();
      host_.platform().record(
          HostPortBound{host_.name(), port, name, holder != nullptr ? holder->program : "", declared});
    }
    if (holder != nullptr) return Error{fmt::format("listen tcp :{}: bind: address already in use", port)};
    spec_.network->bind(port, {name, add_peer(serving, ""), std::move(service)});
    return serving;
  }

  Task<CommandResult> run(std::vector<std::string> arguments) override {
    co_await sleep(executor_, host_.platform().transit_time(), Wait::Work);
    co_return run_command(host_, *spec_.files, std::move(arguments));
  }

 private:
  static Task<> run_main(std::shared_ptr<Life> life) {
    const int code = co_await life->spec_.program(life->process_);
    life->kill();
    if (life->spec_.on_exit) life->spec_.on_exit(code);
  }

  static Error unreachable(std::string_view socket) {
    return {fmt::format("dial unix {}: connect: no such file or directory", socket)};
  }

  std::shared_ptr<Peer> add_peer(const Subscription& serving, std::string socket) {
    return peers_.emplace_back(std::move(socket), std::make_shared<Peer>(executor_, serving.token())).second;
  }

  Host& host_;
  ProcessSpec spec_;
  std::unique_ptr<Component> component_;
  Executor& executor_;
  Latch stopping_;
  Process process_;
  Subscription power_;
  /// Each with its socket file on the node, if it has one.
  std::vector<std::pair<std::string, std::shared_ptr<Peer>>> peers_;
};

class LifeHandle final : public RunningProgram {
 public:
  explicit LifeHandle(std::shared_ptr<Life> life) : life_(std::move(life)) {}
  LifeHandle(const LifeHandle&) = delete;
  LifeHandle& operator=(const LifeHandle&) = delete;
  ~LifeHandle() override { life_->kill(); }

  void terminate() override { life_->terminate(); }

 private:
  std::shared_ptr<Life> life_;
};

}  // namespace

std::unique_ptr<RunningProgram> start_process(Host& host, ProcessSpec spec) {
  auto life = std::make_shared<Life>(host, std::move(spec));
  if (host.powered()) {
    Life::begin(life);
  } else {
    life->kill();
  }
  return std::make_unique<LifeHandle>(std::move(life));
}

}  // namespace fauxlet::fakes::host
