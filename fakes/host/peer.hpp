#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <utility>

#include "fakes/platform/platform.hpp"
#include "fauxlet/core/future.hpp"
#include "fauxlet/core/waiting.hpp"
#include "fauxlet/plugin/rpc.hpp"

namespace fauxlet::fakes::host {

/// The serving end of a socket or a port, which may go at any time.
class Peer {
 public:
  /// `outside` is given if it stands for an outside program.
  Peer(Executor& executor, Subscription::Token serving, Outside* outside = nullptr)
      : executor_(executor), serving_(std::move(serving)), outside_(outside) {}

  bool alive() const { return serving_.active(); }
  /// Good only while it is alive.
  Executor& executor() const { return executor_; }

  /// Held while a call waits for it, since no timer tells that an outside program is at work.
  Subscription keep_busy() const;

  /// Ends it, and the calls that it has not answered.
  void close();
  /// The callback is made from within `close`, unless its ticket was given to `forget`.
  std::uint64_t on_close(Callback callback);
  void forget(std::uint64_t ticket) { on_close_.erase(ticket); }

 private:
  Executor& executor_;
  Subscription::Token serving_;
  Outside* outside_;
  std::map<std::uint64_t, Callback> on_close_;
  std::uint64_t tickets_ = 0;
};

plugin::RpcError connection_lost();
plugin::RpcError deadline_exceeded();

namespace detail {

template <class T>
Task<> answer(std::shared_ptr<Peer> peer, Task<plugin::RpcResult<T>> work, Promise<plugin::RpcResult<T>> reply) {
  if (!peer->alive()) {
    reply.set(connection_lost());
    co_return;
  }
  auto result = co_await work;
  reply.set(std::move(result));
}

template <class T>
Task<> carry(Platform& platform, Task<plugin::RpcResult<T>> far_side, Promise<plugin::RpcResult<T>> reply) {
  co_await sleep(platform.executor(), platform.transit_time(), Wait::Transit);
  auto result = co_await far_side;
  co_await sleep(platform.executor(), platform.transit_time(), Wait::Transit);
  reply.set(std::move(result));
}

}  // namespace detail

template <class T>
using Method = std::function<Task<plugin::RpcResult<T>>()>;

/// A service's method need not be a coroutine, so even calling it must wait for the peer's turn.
template <class T>
Task<plugin::RpcResult<T>> deferred(Method<T> method) {
  auto result = co_await method();
  co_return result;
}

/// Runs `work` on the peer's executor, for a task of the platform's.
template <class T>
Task<plugin::RpcResult<T>> ask(Platform& platform, std::shared_ptr<Peer> peer, Task<plugin::RpcResult<T>> work) {
  if (!peer->alive()) co_return connection_lost();
  const Promise<plugin::RpcResult<T>> reply(platform.executor());
  const Subscription busy = peer->keep_busy();
  const std::uint64_t ticket = peer->on_close([reply] { reply.set(connection_lost()); });
  peer->executor().spawn(detail::answer<T>(peer, std::move(work), reply));
  auto result = co_await reply.future();
  peer->forget(ticket);
  co_return result;
}

/// A round trip. `far_side` runs on the platform's executor, and to its end, whatever becomes of the caller.
template <class T>
Task<plugin::RpcResult<T>> round_trip(Platform& platform, Executor& caller, Duration deadline,
                                      Task<plugin::RpcResult<T>> far_side) {
  const Promise<plugin::RpcResult<T>> reply(caller);
  const Timer timer = caller.after(deadline, Wait::Deadline, [reply] { reply.set(deadline_exceeded()); });
  platform.executor().spawn(detail::carry<T>(platform, std::move(far_side), reply));
  auto result = co_await reply.future();
  co_return result;
}

}  // namespace fauxlet::fakes::host
