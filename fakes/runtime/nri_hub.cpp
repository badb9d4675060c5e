#include "fakes/runtime/nri_hub.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>

#include "fauxlet/core/cpu_set.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime {

namespace {

using plugin::ContainerUpdates;
using plugin::NriContainer;
using plugin::RpcResult;

constexpr Duration kNriRequestTimeout = 2s;

const Probe kNriRefused("runtime/nri-refuses-container", "An NRI plugin refuses to let a container be created");
const Probe kNriResynchronized("runtime/nri-updates-on-connect",
                               "An NRI plugin that connects changes containers that already exist");

/// The plugins' answers to one creation. Two plugins may not both set the cpuset.
struct Adjustments {
  NriContainer container;
  ContainerUpdates updates;
  std::string cpuset_owner;

  Result<> add(const std::string& plugin, const plugin::ContainerAdjustment& adjustment) {
    if (!adjustment.cpuset.empty()) {
      if (!cpuset_owner.empty()) {
        return Error{
            fmt::format("plugins {} and {} both tried to set CPU pinning", quote(cpuset_owner), quote(plugin))};
      }
      if (const auto cpus = CpuSet::parse(adjustment.cpuset); !cpus) return cpus.error();
      cpuset_owner = plugin;
      container.cpuset = adjustment.cpuset;
    }
    for (const auto& [name, value] : adjustment.env) container.env[name] = value;
    updates.insert(updates.end(), adjustment.updates.begin(), adjustment.updates.end());
    return {};
  }
};

}  // namespace

NriHub::NriHub(host::Host& host, Hooks hooks)
    : host_(host), executor_(host.platform().executor()), hooks_(std::move(hooks)), turn_(executor_) {}

void NriHub::listen() {
  if (!host_.spec().runtime.nri) return;
  listening_ = Subscription::open();
  host::Listener listener{.peer = std::make_shared<host::Peer>(executor_, listening_.token()), .of_node = true};
  listener.accept_nri = [this](host::NriConnection connection) { executor_.spawn(admit(std::move(connection))); };
  listener.update_containers = [this](ContainerUpdates updates) { return update_unasked(std::move(updates)); };
  std::ignore = host_.disk().make_directories(parent_path(plugin::kNriSocket));
  const Result<> opened = host_.sockets().listen(plugin::kNriSocket, std::move(listener));
  if (!opened) executor_.log("cannot listen for NRI plugins: " + opened.error().message);
}

ContainerUpdates NriHub::update_unasked(ContainerUpdates updates) const {
  apply(updates);
  const std::vector<NriContainer> containers = hooks_.containers();
  std::erase_if(updates, [&](const plugin::ContainerUpdate& update) {
    return std::ranges::count(containers, update.container_id, &NriContainer::id) > 0 && CpuSet::parse(update.cpuset);
  });
  return updates;
}

void NriHub::create(NriContainer container, Commit commit) {
  if (in_use()) {
    executor_.spawn(run_create(std::move(container), std::move(commit)));
  } else {
    commit(std::move(container));
  }
}

void NriHub::stopped(NriContainer container) { executor_.spawn(run_stop(std::move(container))); }

void NriHub::removed(NriContainer container) { executor_.spawn(run_remove(std::move(container))); }

template <class T>
Task<RpcResult<T>> NriHub::call(host::NriConnection connection, host::Method<T> method) {
  Platform& platform = host_.platform();
  auto far_side = host::ask<T>(platform, connection.peer, host::deferred<T>(std::move(method)));
  auto result = co_await host::round_trip<T>(platform, executor_, kNriRequestTimeout, std::move(far_side));
  if (!result && result.error().code != plugin::RpcCode::Unknown) drop(connection, result.error().str());
  co_return result;
}

void NriHub::drop(const host::NriConnection& connection, const std::string& reason) {
  connection.peer->close();
  connection.ended.set(Error{"the runtime closed the NRI connection: " + reason});
  std::erase_if(plugins_, [&](const host::NriConnection& other) { return other.peer == connection.peer; });
}

void NriHub::apply(const ContainerUpdates& updates) const {
  for (const plugin::ContainerUpdate& update : updates) {
    if (!update.cpuset.empty() && CpuSet::parse(update.cpuset)) hooks_.update(update);
  }
}

Task<> NriHub::admit(host::NriConnection connection) {
  if (const auto valid = plugin::check_identity(connection.identity); !valid) {
    drop(connection, valid.error().message);
    co_return;
  }
  co_await turn_.lock();
  const host::Method<ContainerUpdates> synchronize = [plugin = connection.plugin, containers = hooks_.containers()] {
    return plugin->synchronize(containers);
  };
  const auto updates = co_await call(connection, synchronize);
  if (updates) {
    if (!updates->empty()) executor_.reach(kNriResynchronized);
    apply(*updates);
    plugins_.push_back(connection);
    std::ranges::stable_sort(plugins_, {}, [](const auto& each) { return each.identity.index + each.identity.name; });
  } else {
    drop(connection, "failed to synchronize plugin: " + updates.error().str());
  }
  turn_.unlock();
}

Task<> NriHub::run_create(NriContainer container, Commit commit) {
  co_await turn_.lock();
  Adjustments adjusted{std::move(container), {}, ""};
  Result<> verdict;
  const std::vector<host::NriConnection> plugins = plugins_;
  for (const host::NriConnection& connection : plugins) {
    const host::Method<plugin::ContainerAdjustment> create = [plugin = connection.plugin, asked = adjusted.container] {
      return plugin->create_container(asked);
    };
    const auto adjustment = co_await call(connection, create);
    if (adjustment) {
      verdict = adjusted.add(connection.identity.index + "-" + connection.identity.name, *adjustment);
    } else if (adjustment.error().code == plugin::RpcCode::Unknown) {
      verdict = Error{adjustment.error().str()};
    }
    if (!verdict) break;
  }

  if (verdict) {
    apply(adjusted.updates);
  } else {
    executor_.reach(kNriRefused);
  }
  const bool created = commit(verdict ? Result<NriContainer>(adjusted.container) : verdict.error());
  turn_.unlock();
  if (created) co_return;
  // Plugins that agreed learn that the container never came to be.
  co_await run_stop(adjusted.container);
  co_await run_remove(adjusted.container);
}

Task<> NriHub::run_stop(NriContainer container) {
  co_await turn_.lock();
  container.stopped = true;
  const std::vector<host::NriConnection> plugins = plugins_;
  for (const host::NriConnection& connection : plugins) {
    const host::Method<ContainerUpdates> stop = [plugin = connection.plugin, container] {
      return plugin->stop_container(container);
    };
    const auto updates = co_await call(connection, stop);
    if (updates) apply(*updates);
  }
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
    std::ignore = co_await call(connection, remove);
  }
  turn_.unlock();
}

}  // namespace fauxlet::fakes::runtime
