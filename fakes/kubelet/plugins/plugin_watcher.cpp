#include "fakes/kubelet/plugins/plugin_watcher.hpp"

#include <fmt/format.h>

#include <memory>

#include "fakes/host/sockets.hpp"
#include "fakes/kubelet/delays.hpp"
#include "fauxlet/core/waiting.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

constexpr Duration kGetInfoDeadline = 1s;
constexpr Duration kHandshakeDeadline = 5s;

}  // namespace

PluginWatcher::PluginWatcher(Context& context, DraDrivers& drivers, DevicePlugins& device_plugins,
                             CsiPlugins& csi_plugins)
    : context_(context),
      drivers_(drivers),
      device_plugins_(device_plugins),
      csi_plugins_(csi_plugins),
      handshake_ended_(context.executor) {
  watch_ = context.host.watch_sockets(context.executor, plugin::kRegistryDirectory,
                                      [this](const std::string& path, bool present) { on_socket(path, present); });
}

Task<> PluginWatcher::finish_handshakes() {
  const Time limit = context_.executor.now() + kHandshakeDeadline;
  while (handshakes_ > 0 && context_.executor.now() < limit) {
    co_await handshake_ended_.wait_for(limit - context_.executor.now(), Wait::Deadline);
  }
}

void PluginWatcher::on_socket(const std::string& path, bool present) {
  if (const auto known = sockets_.find(path); known != sockets_.end()) {
    withdraw(known->second);
    sockets_.erase(known);
  }
  if (present && !base_name(path).starts_with('.')) {
    context_.executor.spawn(keep_trying(path, sockets_[path].present.token()));
  }
}

Task<> PluginWatcher::keep_trying(std::string path, Subscription::Token present) {
  co_await sleep(context_.executor, kPluginDiscoveryTime, Wait::Work);
  for (int failures = 1; present.active(); ++failures) {
    ++handshakes_;
    const Result<> registered = co_await shake_hands(path, present);
    --handshakes_;
    handshake_ended_.notify();
    if (registered || !present.active()) break;
    context_.executor.log(fmt::format("cannot register the plugin at {}: {}", path, registered.error().message));
    context_.platform.record(PluginRefused{context_.host.name(), path, registered.error().message});
    // An outside program makes its file a moment before it listens.
    Signal listening(context_.executor);
    const Subscription watch =
        context_.host.sockets().watch_listener(context_.executor, path, [&listening](bool there) {
          if (there) listening.notify();
        });
    co_await listening.wait_for(kOperationBackOff.after(failures), Wait::Retry);
  }
}

Task<Result<>> PluginWatcher::shake_hands(std::string path, Subscription::Token present) {
  const auto hasty = context_.host.dial(context_.executor, {.path = path, .plugin = "", .deadline = kGetInfoDeadline});
  auto info = co_await hasty->registration().get_info();
  if (!info) co_return Error{"failed to get plugin info using RPC GetInfo: " + info.error().str()};
  if (!present.active()) co_return Result<>();
  if (info->endpoint.empty()) info->endpoint = path;

  const Result<> added = co_await add(*info);
  if (!present.active()) {
    if (added) remove(*info);
    co_return Result<>();
  }
  if (added) sockets_.at(path).registered = *info;
  const auto channel =
      context_.host.dial(context_.executor, {.path = path, .plugin = "", .deadline = kHandshakeDeadline});
  const plugin::RegistrationStatus status{added.ok(), added ? "" : "RegisterPlugin error -- " + added.error().message};
  const auto notified = co_await channel->registration().notify_registration_status(status);
  if (!added || notified) co_return added;
  if (present.active()) withdraw(sockets_.at(path));
  co_return Error{notified.error().str()};
}

Task<Result<>> PluginWatcher::add(plugin::PluginInfo info) {
  const CallFault fault = context_.platform.faults().on_call(context_.host.name(), info.name, "Register");
  if (fault.error) co_return Error{*fault.error};
  if (info.type == plugin::kDraPluginType) co_return drivers_.add(info);
  if (info.type == plugin::kDevicePluginType) co_return co_await device_plugins_.add(info);
  if (info.type == plugin::kCsiPluginType) co_return co_await csi_plugins_.add(info);
  co_return Error{"no handler registered for plugin type: " + info.type};
}

void PluginWatcher::remove(const plugin::PluginInfo& info) {
  if (info.type == plugin::kDraPluginType) drivers_.remove(info);
  if (info.type == plugin::kDevicePluginType) device_plugins_.remove(info);
  if (info.type == plugin::kCsiPluginType) csi_plugins_.remove(info);
}

void PluginWatcher::withdraw(Socket& socket) {
  if (const auto registered = std::exchange(socket.registered, std::nullopt)) remove(*registered);
}

}  // namespace fauxlet::fakes::kubelet
