#include "src/wire/ttrpc/frames.hpp"

#include <fmt/format.h>

namespace fauxlet::wire {

namespace {

/// Lane and length.
constexpr std::size_t kPieceHeader = 8;
/// Length, call, type and flags.
constexpr std::size_t kFrameHeader = 10;
/// Go's end fails on a piece that is larger than the read that meets it. It begins a frame with a read of this size,
/// and then asks for all the rest.
constexpr std::size_t kFirstPiece = 4096;

void append_big_endian(std::string& bytes, std::size_t number) {
  for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(number >> shift);
}

std::uint32_t big_endian_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t number = 0;
  for (const char byte : bytes.substr(offset, 4)) number = number << 8U | static_cast<unsigned char>(byte);
  return number;
}

void append_piece(std::string& bytes, Lane lane, std::string_view piece) {
  append_big_endian(bytes, static_cast<std::size_t>(lane));
  append_big_endian(bytes, piece.size());
  bytes += piece;
}

Error oversized(std::size_t length) {
  return {fmt::format("a ttrpc message of {} bytes is over the limit of {}", length, kLargestFrameBody)};
}

}  // namespace

std::string write_frame(const TtrpcFrame& frame) {
  std::string whole;
  append_big_endian(whole, frame.body.size());
  append_big_endian(whole, frame.call);
  whole += static_cast<char>(frame.type);
  whole += '\0';
  whole += frame.body;

  std::string bytes;
  append_piece(bytes, frame.lane, std::string_view(whole).substr(0, kFirstPiece));
  if (whole.size() > kFirstPiece) append_piece(bytes, frame.lane, std::string_view(whole).substr(kFirstPiece));
  return bytes;
}

Result<std::vector<TtrpcFrame>> FrameReader::feed(std::string_view bytes) {
  trunk_ += bytes;
  std::vector<TtrpcFrame> frames;
  std::string_view rest = trunk_;
  while (rest.size() >= kPieceHeader) {
    const std::uint32_t number = big_endian_at(rest, 0);
    const std::size_t length = big_endian_at(rest, 4);
    if (number != 1 && number != 2) return Error{fmt::format("this is not NRI, which has no connection {}", number)};
    if (length > kFrameHeader + kLargestFrameBody) return oversized(length);
    if (rest.size() < kPieceHeader + length) break;
    const auto lane = static_cast<Lane>(number);
    unread_of(lane) += rest.substr(kPieceHeader, length);
    rest.remove_prefix(kPieceHeader + length);
    if (const auto taken = take_frames(lane, frames); !taken) return taken.error();
  }
  trunk_.erase(0, trunk_.size() - rest.size());
  return frames;
}

Result<> FrameReader::take_frames(Lane lane, std::vector<TtrpcFrame>& frames) {
  std::string& unread = unread_of(lane);
  std::string_view rest = unread;
  while (rest.size() >= kFrameHeader) {
    const std::size_t length = big_endian_at(rest, 0);
    const auto type = static_cast<FrameType>(rest[8]);
    if (length > kLargestFrameBody) return oversized(length);
    if (type != FrameType::Request && type != FrameType::Response) {
      return Error{fmt::format("NRI has no ttrpc message of type {}", static_cast<int>(type))};
    }
    if (rest.size() < kFrameHeader + length) break;
    frames.push_back({lane, big_endian_at(rest, 4), type, std::string(rest.substr(kFrameHeader, length))});
    rest.remove_prefix(kFrameHeader + length);
  }
  unread.erase(0, unread.size() - rest.size());
  return {};
}

}  // namespace fauxlet::wire
