#pragma once

#include <concepts>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

#include "fauxlet/plugin/rpc.hpp"

namespace fauxlet::plugin {

/// Takes the lists that a streaming method sends, and then its end.
template <class Item>
class StreamSink {
 public:
  using Send = std::function<void(std::vector<Item>)>;
  using End = std::function<void(const RpcResult<>& status)>;

  StreamSink() = default;
  /// For a receiver that does not care when the stream ends.
  template <class Function>
    requires(!std::same_as<Function, StreamSink> && std::convertible_to<Function, Send>)
  StreamSink(Function send) : send_(std::move(send)) {}
  StreamSink(Send send, End end) : send_(std::move(send)), end_(std::move(end)) {}

  explicit operator bool() const { return static_cast<bool>(send_); }
  void operator()(std::vector<Item> items) const { send_(std::move(items)); }
  /// This is the return of a gRPC handler. Nothing may be sent after it.
  void end(const RpcResult<>& status = {}) const {
    if (end_) end_(status);
  }

 private:
  Send send_;
  End end_;
};

}  // namespace fauxlet::plugin
