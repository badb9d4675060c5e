#include "src/wire/http/websocket.hpp"

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "src/wire/tls/secrets.hpp"

namespace fauxlet::wire::http::websocket {

namespace {

constexpr unsigned kHighBit = 0x80;
/// Lengths that say that the real one follows, in two or in eight bytes.
constexpr unsigned kShortLength = 126;
constexpr unsigned kLongLength = 127;
constexpr std::size_t kMaskBytes = 4;

struct Fragment {
  Frame frame;
  bool last = false;
};

Result<std::optional<Fragment>> take_fragment(std::string& bytes, std::size_t most) {
  if (bytes.size() < 2) return std::nullopt;
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  if ((byte(1) & kHighBit) == 0) return Error{"a frame is not masked"};
  std::uint64_t length = byte(1) & ~kHighBit;
  std::size_t mask_at = 2;
  if (length >= kShortLength) mask_at += length == kShortLength ? 2 : 8;
  if (bytes.size() < mask_at + kMaskBytes) return std::nullopt;
  if (mask_at > 2) length = 0;
  for (std::size_t at = 2; at < mask_at; ++at) length = (length << 8U) | byte(at);
  if (length > most) return Error{"a message is too large"};
  if (bytes.size() < mask_at + kMaskBytes + length) return std::nullopt;

  // The reserved bits stay in the opcode, and so make it an unknown one.
  Fragment fragment{.frame = {static_cast<Opcode>(byte(0) & ~kHighBit), bytes.substr(mask_at + kMaskBytes, length)},
                    .last = (byte(0) & kHighBit) != 0};
  for (std::size_t at = 0; at < length; ++at) {
    fragment.frame.payload[at] = static_cast<char>(byte(mask_at + kMaskBytes + at) ^ byte(mask_at + (at % kMaskBytes)));
  }
  bytes.erase(0, mask_at + kMaskBytes + length);
  return fragment;
}

bool lists(const Headers& headers, std::string_view name, std::string_view item) {
  return std::ranges::any_of(headers.items(name), [item](const std::string& each) { return to_lower(each) == item; });
}

}  // namespace

bool is_asked_for(const Request& request) {
  return request.method == "GET" && lists(request.headers, "Upgrade", "websocket") &&
         lists(request.headers, "Connection", "upgrade") && request.headers.has("Sec-WebSocket-Key") &&
         request.headers.get("Sec-WebSocket-Version") == "13";
}

Headers acceptance(const Request& request, std::string protocol) {
  const std::string proof =
      std::string(request.headers.get("Sec-WebSocket-Key")) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  Headers headers{
      {"Upgrade", "websocket"}, {"Connection", "Upgrade"}, {"Sec-WebSocket-Accept", encode_base64(tls::sha1(proof))}};
  if (!protocol.empty()) headers.add("Sec-WebSocket-Protocol", std::move(protocol));
  return headers;
}

std::string encode(Opcode opcode, std::string_view payload) {
  std::string frame(1, static_cast<char>(kHighBit | static_cast<unsigned>(opcode)));
  unsigned length_bytes = 1;
  if (payload.size() >= kShortLength) {
    length_bytes = payload.size() <= 0xffff ? 2 : 8;
    frame += static_cast<char>(length_bytes == 2 ? kShortLength : kLongLength);
  }
  for (unsigned left = length_bytes; left > 0; --left) frame += static_cast<char>(payload.size() >> (8 * (left - 1)));
  frame += payload;
  return frame;
}

Result<std::optional<Frame>> Reader::next(std::string& bytes) {
  while (true) {
    auto taken = take_fragment(bytes, message_bytes_ - (begun_ ? begun_->payload.size() : 0));
    if (!taken) return taken.error();
    std::optional<Fragment>& fragment = *taken;
    if (!fragment) return std::nullopt;
    const Opcode opcode = fragment->frame.opcode;
    if ((opcode == Opcode::Close || opcode == Opcode::Ping || opcode == Opcode::Pong) && fragment->last) {
      return std::move(fragment->frame);
    }
    if (opcode == Opcode::Continuation && begun_) {
      begun_->payload += fragment->frame.payload;
    } else if ((opcode == Opcode::Text || opcode == Opcode::Binary) && !begun_) {
      begun_ = std::move(fragment->frame);
    } else {
      return Error{"a frame is of an unknown kind, or out of order"};
    }
    if (fragment->last) return std::exchange(begun_, std::nullopt);
  }
}

}  // namespace fauxlet::wire::http::websocket
