#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"
#include "src/wire/http/message.hpp"

// A server's side of RFC 6455, as bytes.
namespace fauxlet::wire::http::websocket {

enum class Opcode : std::uint8_t { Continuation = 0, Text = 1, Binary = 2, Close = 8, Ping = 9, Pong = 10 };

struct Frame {
  Opcode opcode = Opcode::Binary;
  std::string payload;
};

bool is_asked_for(const Request& request);
/// The headers of the 101 response.
Headers acceptance(const Request& request, std::string protocol);

std::string encode(Opcode opcode, std::string_view payload);

/// Puts a client's fragments together.
class Reader {
 public:
  explicit Reader(std::size_t message_bytes) : message_bytes_(message_bytes) {}

  /// Takes the next whole message or control frame from the front of `bytes`; none if more bytes are needed.
  Result<std::optional<Frame>> next(std::string& bytes);

 private:
  std::size_t message_bytes_;
  std::optional<Frame> begun_;
};

}  // namespace fauxlet::wire::http::websocket
