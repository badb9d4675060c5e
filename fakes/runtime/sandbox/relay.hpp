#pragma once

#include <array>
#include <functional>
#include <optional>

#include "src/wire/io/stream.hpp"

namespace fauxlet::fakes::runtime::sandbox {

/// Passes bytes both ways between two sockets, no faster than each takes them.
class Relay {
 public:
  /// `on_done` is to destroy it: both sides have ended and all is sent, or one has failed.
  Relay(wire::Reactor& reactor, wire::Descriptor one, wire::Descriptor other, std::function<void()> on_done);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay() = default;

 private:
  struct Side {
    std::optional<wire::Stream> stream;
    bool ended = false;
  };

  wire::Stream::Handlers handlers_for(Side& side, Side& other);
  void finish_if_over(bool failed);

  std::array<Side, 2> sides_;
  std::function<void()> on_done_;
};

}  // namespace fauxlet::fakes::runtime::sandbox
