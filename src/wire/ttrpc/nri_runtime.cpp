#include "src/wire/ttrpc/nri_runtime.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "fauxlet/core/future.hpp"
#include "fauxlet/core/text.hpp"
#include "src/wire/io/sockets.hpp"
#include "src/wire/proto/nri.hpp"
#include "src/wire/ttrpc/session.hpp"

namespace fauxlet::wire {

namespace {

using plugin::ContainerUpdates;
using plugin::RpcResult;

/// What containerd allows, and tells its plugins.
constexpr std::chrono::milliseconds kToldRegistrationTimeout = 5s;
constexpr std::chrono::milliseconds kToldRequestTimeout = 2s;

/// What a plugin's calls need, since they may outlive it.
struct PluginLine {
  void warn_of(const std::set<std::string>& names, std::string_view doing) const {
    if (names.empty() || !warn) return;
    warn(fmt::format("NRI plugin {} {} what is not modelled: {}", name, doing, join(names, ", ")));
  }

  ContainerUpdates read_updates(const proto::Repeated<proto::NriUpdate>& message) const {
    warn_of(proto::unread_changes(message), "changes");
    ContainerUpdates updates;
    proto::read(message, updates);
    return updates;
  }

  RpcCaller caller;
  std::string name;
  std::function<void(std::string)> warn;
};

std::vector<proto::NriSynchronization> in_parts(const std::vector<plugin::NriPod>& pods,
                                                const std::vector<plugin::NriContainer>& containers) {
  std::vector<proto::NriSynchronization> parts(1);
  std::size_t bytes = 0;
  const auto add = [&](const proto::NriSynchronization& one) {
    if (bytes > 0 && bytes + one.ByteSizeLong() > kLargestFrameBody / 2) {
      parts.back().set_more(true);
      parts.emplace_back();
      bytes = 0;
    }
    bytes += one.ByteSizeLong();
    parts.back().MergeFrom(one);
  };
  std::set<std::string_view> sent;
  const auto add_pod = [&](const plugin::NriPod& pod) {
    if (!sent.insert(pod.sandbox_id).second) return;
    proto::NriSynchronization one;
    proto::write(pod, *one.add_pods());
    add(one);
  };
  std::ranges::for_each(pods, add_pod);
  for (const plugin::NriContainer& container : containers) {
    add_pod(container);
    proto::NriSynchronization one;
    proto::write(container, *one.add_containers());
    add(one);
  }
  return parts;
}

Task<RpcResult<ContainerUpdates>> send_parts(PluginLine line, std::vector<proto::NriSynchronization> parts) {
  ContainerUpdates updates;
  for (const proto::NriSynchronization& part : parts) {
    auto call = proto::kSynchronize.call(line.caller, part);
    const auto reply = co_await call;
    if (!reply) co_return reply.error();
    if (part.more() && !reply->more()) {
      co_return plugin::RpcError{plugin::RpcCode::Unknown, "the plugin cannot be synchronized in parts"};
    }
    updates = line.read_updates(reply->updates());
  }
  co_return updates;
}

Task<RpcResult<plugin::ContainerAdjustment>> send_creation(PluginLine line, plugin::NriContainer container) {
  auto call = proto::kCreateContainer.call(line.caller, container);
  const auto reply = co_await call;
  if (!reply) co_return reply.error();
  line.warn_of(proto::unread_changes(*reply), "changes");
  plugin::ContainerAdjustment adjustment;
  proto::read(*reply, adjustment);
  co_return adjustment;
}

Task<RpcResult<ContainerUpdates>> send_stop(PluginLine line, plugin::NriContainer container) {
  auto call = proto::kStopContainer.call(line.caller, container);
  const auto reply = co_await call;
  if (!reply) co_return reply.error();
  co_return line.read_updates(reply->updates());
}

class ConnectedPlugin final : public RemoteNriPlugin {
 public:
  ConnectedPlugin(Reactor& reactor, Executor& executor, Descriptor socket, const NriRuntimeHooks& hooks)
      : executor_(executor),
        update_(hooks.update),
        registration_(executor),
        session_(reactor, executor, std::move(socket),
                 {Lane::Runtime, handlers(), [this](Error reason) { lose(std::move(reason)); }}),
        line_{session_.caller(hooks.time_limit), "", hooks.warn},
        patience_(
            reactor.after(hooks.time_limit, [this] { registration_.set(Error{"it did not register in time"}); })) {}
  ConnectedPlugin(const ConnectedPlugin&) = delete;
  ConnectedPlugin& operator=(const ConnectedPlugin&) = delete;
  ~ConnectedPlugin() override { registration_.set(Error{"the runtime has stopped"}); }

  Future<Result<>> registration() const { return registration_.future(); }

  Task<RpcResult<proto::NriSubscription>> configure() const {
    proto::NriConfiguration configuration;
    configuration.set_runtime_name("fauxlet");
    configuration.set_runtime_version("v1");
    configuration.set_registration_timeout_milliseconds(kToldRegistrationTimeout.count());
    configuration.set_request_timeout_milliseconds(kToldRequestTimeout.count());
    return proto::kConfigure.call(line_.caller, configuration);
  }

  void subscribe(std::int32_t events) {
    if (events != 0) events_ = events;
    // Nothing is ever resized here, so the events of updates are not missed.
    if ((events & proto::bit_of(proto::VALIDATE_CONTAINER_ADJUSTMENT)) != 0)
      line_.warn_of({"the validation of adjustments"}, "subscribes to");
  }

  const plugin::NriIdentity& identity() const override { return identity_; }

  void on_lost(Callback callback) override {
    on_lost_ = std::move(callback);
    if (lost_) late_notice_ = executor_.after(0s, Wait::Transit, std::exchange(on_lost_, nullptr));
  }

  Task<RpcResult<ContainerUpdates>> synchronize(std::vector<plugin::NriContainer> containers) override {
    return synchronize_with_pods({}, std::move(containers));
  }

  Task<RpcResult<ContainerUpdates>> synchronize_with_pods(std::vector<plugin::NriPod> pods,
                                                          std::vector<plugin::NriContainer> containers) override {
    return send_parts(line_, in_parts(pods, containers));
  }

  Task<RpcResult<plugin::ContainerAdjustment>> create_container(plugin::NriContainer container) override {
    if (!hears(proto::CREATE_CONTAINER))
      return proto::ready<plugin::ContainerAdjustment>(plugin::ContainerAdjustment());
    return send_creation(line_, std::move(container));
  }

  Task<RpcResult<ContainerUpdates>> stop_container(plugin::NriContainer container) override {
    if (!hears(proto::STOP_CONTAINER)) return proto::ready<ContainerUpdates>(ContainerUpdates());
    return send_stop(line_, std::move(container));
  }

  Task<RpcResult<>> remove_container(plugin::NriContainer container) override {
    return tell(proto::REMOVE_CONTAINER, container);
  }

  bool wants(plugin::NriEvent event) const override { return (events_ & proto::bit_of(event)) != 0; }

  Task<RpcResult<>> on_event(plugin::NriEvent event, plugin::NriContainer subject) override {
    return tell(static_cast<proto::NriEvent>(event), subject);
  }

 private:
  bool hears(proto::NriEvent event) const { return (events_ & proto::bit_of(event)) != 0; }

  Task<RpcResult<>> tell(proto::NriEvent event, const plugin::NriContainer& subject) const {
    if (!hears(event)) return proto::ready<void>({});
    proto::NriStateChange change;
    change.set_event(event);
    proto::write(subject, *change.mutable_pod());
    if (!subject.id.empty()) proto::write(subject, *change.mutable_container());
    return proto::kStateChange.call(line_.caller, change);
  }

  RpcHandlers handlers() {
    RpcHandlers served;
    proto::kRegisterPlugin.serve(
        served, [this](plugin::NriIdentity identity) { return proto::ready<void>(enrol(std::move(identity))); });
    proto::kUpdateContainers.serve(served, [this](const proto::NriUpdateRequest& request) {
      return proto::ready<proto::NriUpdates>(update(request));
    });
    return served;
  }

  RpcResult<> enrol(plugin::NriIdentity identity) {
    const Result<> valid =
        registration_.is_set() ? Error{"the plugin is already registered"} : plugin::check_identity(identity);
    registration_.set(valid);
    if (!valid) return plugin::RpcError{plugin::RpcCode::Unknown, valid.error().message};
    line_.name = identity.index + "-" + identity.name;
    identity_ = std::move(identity);
    return {};
  }

  proto::NriUpdates update(const proto::NriUpdateRequest& request) const {
    if (!request.evictions().empty()) line_.warn_of({"evictions"}, "asks for");
    const ContainerUpdates updates = line_.read_updates(request.updates());
    proto::NriUpdates failed;
    proto::write(update_ ? update_(updates) : updates, *failed.mutable_updates());
    return failed;
  }

  void lose(Error reason) {
    lost_ = true;
    registration_.set(std::move(reason));
    if (on_lost_) std::exchange(on_lost_, nullptr)();
  }

  Executor& executor_;
  std::function<ContainerUpdates(ContainerUpdates)> update_;
  Promise<Result<>> registration_;
  TtrpcSession session_;
  PluginLine line_;
  Handle patience_;
  plugin::NriIdentity identity_;
  /// A plugin that names no event hears of all.
  std::int32_t events_ = ~0;
  bool lost_ = false;
  Callback on_lost_;
  Timer late_notice_;
};

/// Holds plugins until they are configured.
struct Lobby {
  NriRuntimeHooks hooks;
  std::map<std::uint64_t, std::unique_ptr<ConnectedPlugin>> waiting;
  std::uint64_t last_id = 0;
};

void turn_away(Lobby& lobby, std::uint64_t id, const std::string& reason) {
  lobby.waiting.erase(id);
  if (lobby.hooks.warn) lobby.hooks.warn("an NRI plugin was turned away: " + reason);
}

Task<> admit(std::weak_ptr<Lobby> weak, std::uint64_t id, Future<Result<>> registration) {
  const auto registered = co_await registration;
  if (weak.expired()) co_return;
  if (!registered) co_return turn_away(*weak.lock(), id, registered.error().message);

  auto configuring = weak.lock()->waiting.at(id)->configure();
  const auto subscription = co_await configuring;
  const auto lobby = weak.lock();
  if (!lobby) co_return;
  if (!subscription) co_return turn_away(*lobby, id, "failed to configure plugin: " + subscription.error().str());
  auto plugin = std::move(lobby->waiting.extract(id).mapped());
  plugin->subscribe(subscription->events());
  lobby->hooks.accept(std::move(plugin));
}

class NriListener final : public NriServer {
 public:
  NriListener(Reactor& reactor, Executor& executor, Descriptor listening, NriRuntimeHooks hooks)
      : lobby_(std::make_shared<Lobby>(Lobby{std::move(hooks)})),
        accepting_(accept_connections(reactor, std::move(listening), [this, &reactor, &executor](Descriptor socket) {
          auto& plugin = lobby_->waiting[++lobby_->last_id];
          plugin = std::make_unique<ConnectedPlugin>(reactor, executor, std::move(socket), lobby_->hooks);
          executor.spawn(admit(lobby_, lobby_->last_id, plugin->registration()));
        })) {}

 private:
  std::shared_ptr<Lobby> lobby_;
  Handle accepting_;
};

}  // namespace

Result<std::unique_ptr<NriServer>> serve_nri(Reactor& reactor, Executor& executor, const std::string& path,
                                             NriRuntimeHooks hooks) {
  auto listening = replace_unix_listener(path);
  if (!listening) return listening.error();
  return std::unique_ptr<NriServer>(
      std::make_unique<NriListener>(reactor, executor, std::move(*listening), std::move(hooks)));
}

}  // namespace fauxlet::wire
