#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"
#include "src/wire/http/message.hpp"

// A server's side of SPDY 3.1, as bytes and as Kubernetes's clients speak it: they open every stream, and know no
// windows, so only the connection itself holds a sender back.
namespace fauxlet::wire::http::spdy {

inline constexpr std::string_view kUpgrade = "SPDY/3.1";

using StreamId = std::uint32_t;

class Session {
 public:
  /// None may destroy the session.
  struct Handlers {
    std::function<void(std::string_view bytes)> send;
    /// The stream has been accepted.
    std::function<void(StreamId stream, const Headers& headers)> on_stream;
    std::function<void(StreamId stream, std::string_view bytes)> on_data;
    /// The client sends no more on it, and after a reset reads no more either.
    std::function<void(StreamId stream, bool reset)> on_end;
  };

  explicit Session(Handlers handlers);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// After a failure the connection is of no more use.
  Result<> receive(std::string_view bytes);
  void write(StreamId stream, std::string_view bytes) const;
  void finish(StreamId stream) const;

 private:
  class Compression;

  Result<> take_frame(std::uint32_t kind, bool last, std::string_view payload);

  Handlers handlers_;
  std::unique_ptr<Compression> compression_;
  std::string incoming_;
};

}  // namespace fauxlet::wire::http::spdy
