#include "fakes/runtime/nri_hub.hpp"

#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>

#include "fakes/runtime/nri_replies.hpp"
#include "fauxlet/core/cpu_set.hpp"

namespace fauxlet::fakes::runtime {

namespace {

using plugin::ContainerUpdates;
using plugin::NriContainer;
using plugin::RpcResult;

constexpr Duration kNriRequestTimeout = 2s;

const Probe kNriRefused("runtime/nri-refuses-container", "An NRI plugin refuses to let a container be created");
const Probe kNriResynchronized("runtime/nri-updates-on-connect",
                               "An NRI plugin that connects changes containers that already exist");

std::string name_of(const host::NriConnection& connection) {
  return connection.identity.index + "-" + connection.identity.name;
}

/// Any other error means that the plugin has gone, which fails no event.
bool is_refusal(const plugin::RpcError& error) { return error.code == plugin::RpcCode::Unknown; }

}  // namespace

NriHub::NriHub(host::Host& host, Hooks hooks)
    : host_(host), executor_(host.platform().executor()), hooks_(std::move(hooks)), turn_(executor_) {}

void NriHub::listen() {
  if (!host_.spec().runtime.nri) return;
  listening_ = Subscription::open();
  host::Listener listener{.peer = std::make_shared<host::Peer>(executor_, listening_.token()), .of_node = true};
  listener.accept_nri = [this](host::NriConnection connection) { executor_.spawn(admit(std::move(connection))); };
  listener.update_containers = [this](ContainerUpdates updates) { return apply(std::move(updates)); };
  std::ignore = host_.disk().make_directories(parent_path(plugin::kNriSocket));
  const Result<> opened = host_.sockets().listen(plugin::kNriSocket, std::move(listener));
  if (!opened) executor_.log("cannot listen for NRI plugins: " + opened.error().message);
}

void NriHub::hang_up() {
  for (const host::NriConnection& connection : std::vector(plugins_)) drop(connection, "it restarts");
}

bool NriHub::wants(plugin::NriEvent event) const {
  // A plugin that waits for its turn to be admitted may want it.
  return turn_.locked() || std::ranges::any_of(plugins_, [event](const host::NriConnection& connection) {
           return connection.peer->alive() && connection.plugin->wants(event);
         });
}

std::set<std::string> NriHub::connected() const {
  std::set<std::string> names;
  for (const host::NriConnection& connection : plugins_) {
    if (connection.peer->alive()) names.insert(connection.identity.name);
  }
  return names;
}

std::set<std::string> NriHub::absent() const {
  std::set<std::string> names = ever_connected_;
  for (const std::string& name : connected()) names.erase(name);
  return names;
}

void NriHub::create(NriContainer container, Commit commit) {
  executor_.spawn(run_create(std::move(container), std::move(commit)));
}

Future<Result<>> NriHub::tell(Executor& waiter, plugin::NriEvent event, NriContainer subject) {
  const Promise<Result<>> done(waiter);
  executor_.spawn(run_event(event, std::move(subject), done));
  return done.future();
}

void NriHub::stopped(NriContainer container) { executor_.spawn(run_stop(std::move(container))); }

void NriHub::removed(NriContainer container) { executor_.spawn(run_remove(std::move(container))); }

template <class T>
Task<RpcResult<T>> NriHub::call(host::NriConnection connection, host::Method<T> method) {
  Platform& platform = host_.platform();
  auto far_side = host::ask<T>(platform, connection.peer, host::deferred<T>(std::move(method)));
  auto result = co_await host::round_trip<T>(platform, executor_, kNriRequestTimeout, std::move(far_side));
  if (!result && !is_refusal(result.error())) drop(connection, result.error().str());
  co_return result;
}

void NriHub::drop(const host::NriConnection& connection, const std::string& reason) {
  connection.peer->close();
  connection.ended.set(Error{"the runtime closed the NRI connection: " + reason});
  std::erase_if(plugins_, [&](const host::NriConnection& other) { return other.peer == connection.peer; });
}

ContainerUpdates NriHub::apply(ContainerUpdates updates) const {
  std::erase_if(updates, [this](const plugin::ContainerUpdate& update) {
    if (!update.cpuset.empty() && !CpuSet::parse(update.cpuset)) return update.ignore_failure;
    hooks_.update(update);
    return true;
  });
  return updates;
}

Task<> NriHub::admit(host::NriConnection connection) {
  if (const auto valid = plugin::check_identity(connection.identity); !valid) {
    drop(connection, valid.error().message);
    co_return;
  }
  co_await turn_.lock();
  const host::Method<ContainerUpdates> synchronize = [plugin = connection.plugin, pods = hooks_.pods(),
                                                      containers = hooks_.containers()] {
    return plugin->synchronize_with_pods(pods, containers);
  };
  const auto updates = co_await call(connection, synchronize);
  if (updates) {
    if (!updates->empty()) executor_.reach(kNriResynchronized);
    apply(*updates);
    plugins_.push_back(connection);
    ever_connected_.insert(connection.identity.name);
    hooks_.synchronized(connection.identity.name);
    std::ranges::stable_sort(plugins_, {}, [](const auto& each) { return each.identity.index + each.identity.name; });
  } else {
    drop(connection, "failed to synchronize plugin: " + updates.error().str());
  }
  turn_.unlock();
}

Task<> NriHub::run_create(NriContainer container, Commit commit) {
  co_await turn_.lock();
  NriReplies adjusted(std::move(container));
  Result<> verdict;
  const std::vector<host::NriConnection> plugins = plugins_;
  for (const host::NriConnection& connection : plugins) {
    const host::Method<plugin::ContainerAdjustment> create =
        [plugin = connection.plugin, asked = adjusted.container()] { return plugin->create_container(asked); };
    const auto adjustment = co_await call(connection, create);
    if (adjustment) {
      verdict = adjusted.add(name_of(connection), *adjustment);
    } else if (is_refusal(adjustment.error())) {
      verdict = Error{adjustment.error().str()};
    }
    if (!verdict) break;
  }

  if (verdict) {
    apply(adjusted.updates());
  } else {
    executor_.reach(kNriRefused);
  }
  const bool created = commit(verdict ? Result<NriContainer>(adjusted.container()) : verdict.error());
  turn_.unlock();
  if (created) co_return;
  // Plugins that agreed learn that the container never came to be.
  co_await run_stop(adjusted.container());
  co_await run_remove(adjusted.container());
}

Task<> NriHub::run_stop(NriContainer container) {
  co_await turn_.lock();
  container.stopped = true;
  NriReplies replies;
  bool agreed = true;
  const std::vector<host::NriConnection> plugins = plugins_;
  for (const host::NriConnection& connection : plugins) {
    const host::Method<ContainerUpdates> stop = [plugin = connection.plugin, container] {
      return plugin->stop_container(container);
    };
    const auto updates = co_await call(connection, stop);
    agreed = updates ? replies.add(name_of(connection), *updates).ok() : !is_refusal(updates.error());
    if (!agreed) break;
  }
  // The container stops in any case, but one plugin's error costs all plugins their updates.
  if (agreed) apply(replies.updates());
  turn_.unlock();
}

Task<> NriHub::run_remove(NriContainer container) {
  co_await turn_.lock();
  container.stopped = true;
  const std::vector<host::NriConnection> plugins = plugins_;
  for (const host::NriConnection& connection : plugins) {
    const host::Method<void> remove = [plugin = connection.plugin, container] {
      return plugin->remove_container(container);
    };
    const auto told = co_await call(connection, remove);
    if (!told && is_refusal(told.error())) break;
  }
  turn_.unlock();
}

Task<> NriHub::run_event(plugin::NriEvent event, NriContainer subject, Promise<Result<>> done) {
  co_await turn_.lock();
  Result<> verdict;
  const std::vector<host::NriConnection> plugins = plugins_;
  for (const host::NriConnection& connection : plugins) {
    if (!verdict || !connection.peer->alive() || !connection.plugin->wants(event)) continue;
    const host::Method<void> announce = [plugin = connection.plugin, event, subject] {
      return plugin->on_event(event, subject);
    };
    const auto told = co_await call(connection, announce);
    if (!told && is_refusal(told.error())) verdict = Error{told.error().str()};
  }
  done.set(verdict);
  turn_.unlock();
}

}  // namespace fauxlet::fakes::runtime
