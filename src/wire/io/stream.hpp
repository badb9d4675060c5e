#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"
#include "src/wire/io/descriptor.hpp"
#include "src/wire/io/reactor.hpp"

namespace fauxlet::wire {

/// How bytes cross a non-blocking descriptor: as they are, or through TLS.
class Transport {
 public:
  enum class State : std::uint8_t { Moved, WantsRead, WantsWrite, Ended, Failed };
  struct Step {
    State state = State::Moved;
    std::size_t bytes = 0;
    std::string failure;
  };

  virtual ~Transport() = default;
  virtual Step read(std::span<char> into) = 0;
  /// After `WantsRead` or `WantsWrite`, the next call begins with the same bytes.
  virtual Step write(std::string_view bytes) = 0;
  /// Tells the peer that no more will be written.
  virtual void end() = 0;
};

/// A buffered byte stream over a socket or one end of a pipe. It may be destroyed inside its own callbacks, which
/// closes the descriptor at once and drops what is unsent.
class Stream {
 public:
  struct Handlers {
    /// Leave it empty for a descriptor that cannot be read.
    std::function<void(std::string_view bytes)> on_data;
    /// Once: the peer has ended its side (writing may go on), or reading or writing has failed.
    std::function<void(Result<> how)> on_end;
    /// Each time that all that was written has gone to the system.
    std::function<void()> on_drained;
  };

  /// The socket may still be connecting. Without a transport, bytes cross as they are.
  Stream(Reactor& reactor, Descriptor descriptor, Handlers handlers, std::unique_ptr<Transport> transport = nullptr);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  /// Never blocks. What is written before the next poll goes out together.
  void write(std::string_view bytes);
  /// Sends now what the system will take. Calls no handler.
  void flush();
  /// Bytes written that the system has not yet taken.
  std::size_t unsent() const;
  /// Once all is sent, shuts a socket's writing side or closes a pipe.
  void end();
  /// While paused nothing is read, so the peer is held back.
  void pause();
  void resume();

 private:
  class Pump;
  std::shared_ptr<Pump> pump_;
};

}  // namespace fauxlet::wire
