#include "fakes/host/peer.hpp"

#include "fakes/platform/outside.hpp"

namespace fauxlet::fakes::host {

Subscription Peer::keep_busy() const { return outside_ != nullptr ? outside_->keep_busy() : Subscription(); }

void Peer::close() {
  serving_.finish();
  for (const auto& [ticket, callback] : std::exchange(on_close_, {})) callback();
}

std::uint64_t Peer::on_close(Callback callback) {
  on_close_.emplace(++tickets_, std::move(callback));
  return tickets_;
}

plugin::RpcError connection_lost() { return {plugin::RpcCode::Unavailable, "error reading from server: EOF"}; }

plugin::RpcError deadline_exceeded() { return {plugin::RpcCode::DeadlineExceeded, "context deadline exceeded"}; }

}  // namespace fauxlet::fakes::host
